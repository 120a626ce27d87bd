import datetime

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import discerna as dc
from tests.spread.frames import measurements, scattered

FRAME = measurements(400).set_axis(np.arange(400) * 3)
SPREAD = scattered(FRAME, 2)
ROWS = SPREAD.compute(scheduler="synchronous")


def without_computing(make):
    def refuse(*_, **__):
        raise AssertionError("a lazy result was computed")

    with dask.config.set(scheduler=refuse):
        return make()


@pytest.mark.parametrize(
    ("model", "verbs"),
    [
        (dc.grow_tree(FRAME, "y", max_depth=4), "predict apply predict_proba"),
        (dc.grow_tree(FRAME, "word", max_depth=0), "predict"),
        (dc.decompose(FRAME, "word", columns=["y"]), "predict apply"),
        (dc.grow_forest(FRAME, "word", goal="red"), "predict apply predict_proba"),
        (dc.grow_forest(FRAME, minimize="normal"), "predict"),
        (dc.find_rules(FRAME, "y", goal=1), "predict"),
        (dc.find_rules(FRAME, "y", goal=1)[0], "predict matches"),
        (dc.Rule.parse("word = red").conditions[0], "matches"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_result_for_each_row_is_lazy_and_keeps_the_index(model, verbs):
    for use in (getattr(model, verb) for verb in verbs.split()):
        lazy, expected = without_computing(lambda use=use: use(SPREAD)), use(ROWS)
        assert isinstance(lazy, dd.Series if expected.ndim == 1 else dd.DataFrame)
        found = lazy.compute()
        assert found.index.equals(ROWS.index)
        np.testing.assert_array_equal(found.to_numpy(), expected)


@pytest.mark.parametrize("labels", [False, True])
def test_binned_columns_are_lazy_and_the_others_unchanged(labels):
    cuts = dc.find_cuts(FRAME, "y", method="quantile", exclude="time")
    lazy = without_computing(lambda: cuts.apply(SPREAD, labels=labels))
    found, expected = lazy.compute(), cuts.apply(ROWS, labels=labels).to_pandas()
    assert found.dtypes.equals(lazy.dtypes)
    kept, binned = ["time", "word", "y"], list(cuts)
    pd.testing.assert_frame_equal(found[kept], ROWS[kept])
    pd.testing.assert_frame_equal(found[binned].reset_index(drop=True), expected[binned])
    assert list(dc.search_tuples(lazy, "y", exclude="time")) == list(
        dc.search_tuples(expected, "y", exclude="time")
    )


def test_groups_and_reducts_apply_lazily():
    groups = dc.group_values(FRAME, "y")
    assert groups.apply(SPREAD)["word"].compute().tolist() == groups.apply(ROWS)["word"].tolist()
    reduct = dc.find_reduct(FRAME.assign(flat=0), "y", columns=["word", "flat"])
    assert list(reduct.apply(SPREAD.assign(flat=0)).compute()) == list(FRAME)


def test_an_absent_column_is_named_at_once():
    with pytest.raises(KeyError, match="no column 'size'"):
        without_computing(lambda: dc.Rule.parse("size > 3").matches(SPREAD))


def _through_parquet(lazy, path):
    lazy.to_parquet(path)
    return pd.read_parquet(path).sort_index()


def test_predicted_intervals_are_categories():
    tree = dc.grow_tree(FRAME, pd.cut(FRAME["y"], 2), exclude="y", max_depth=2)
    lazy = tree.predict(SPREAD).to_frame("p")
    assert lazy["p"].dtype == "category"
    assert lazy.compute()["p"].tolist() == tree.predict(ROWS).tolist()


@pytest.mark.parametrize("labels", [("no", "yes"), (datetime.time(8), datetime.time(9))], ids=str)
def test_predicted_labels_can_be_written_to_parquet(labels, tmp_path):
    target = [labels[int(own == 1)] for own in FRAME["y"]]
    rules = dc.find_rules(FRAME, target, goal=labels[1])
    forest = dc.grow_forest(FRAME, target, goal=labels[1])
    for at, model in enumerate([dc.grow_tree(FRAME, target), forest, rules, rules[0]]):
        found = _through_parquet(model.predict(SPREAD).to_frame("p"), tmp_path / str(at))
        assert found["p"].tolist() == model.predict(ROWS.sort_index()).tolist()


def test_joint_written_and_grouped_results_can_be_written_to_parquet(tmp_path):
    rows = ROWS.sort_index()
    joint = dc.grow_tree(FRAME.dropna(subset="word"), ["word", "y"], max_depth=2)
    found = _through_parquet(joint.predict(SPREAD).rename(columns=str), tmp_path / "joint")
    assert found.to_numpy().tolist() == joint.predict(rows).tolist()
    written = dc.FrugalTree.parse("if word = red then 5; else 2")
    found = _through_parquet(written.predict(SPREAD).to_frame("p"), tmp_path / "written")
    assert found["p"].tolist() == written.predict(rows).tolist()
    groups = dc.group_values(FRAME, "y")
    found = _through_parquet(groups.apply(SPREAD), tmp_path / "groups")
    assert found["word"].tolist() == groups.apply(rows)["word"].tolist()
