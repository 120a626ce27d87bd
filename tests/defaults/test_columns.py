"""Columns that only name rows are left out, and a number is no class."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna import sklearn as estimators
from tests.defaults.tables import CLASSIFIERS, drawn, inputs

SEARCHES = {
    **{f.__name__: f for f in (dc.search_tuples, dc.select_columns, dc.decompose, dc.grow_tree)},
    **{f.__name__: f for f in (dc.find_reduct, dc.find_cuts, dc.group_values)},
    **{f.__name__: partial(f, goal=True) for f in (dc.find_rules, dc.find_ranges, dc.grow_forest)},
}


def sorted_by_class():
    rng = np.random.default_rng(0)
    frame = inputs(rng, 300)
    frame = frame.assign(y=drawn(rng, frame.age > 0.5, 0.9, 0.1)).sort_values("y")
    return frame.assign(Id=np.arange(300) + 1, key=[f"k{n}" for n in rng.permutation(300)])


@pytest.mark.parametrize("name", SEARCHES)
def test_ids_are_left_out_and_listed(name):
    frame, search = sorted_by_class(), SEARCHES[name]
    model, plain = search(frame, "y"), search(frame.drop(columns=["Id", "key"]), "y")
    assert model.left_out == dc.from_json(model.to_json()).left_out == ("Id", "key")
    assert "only naming rows: Id, key" in model.to_text()
    assert "only naming rows: Id, key" in model._repr_html_()
    assert (plain.left_out, model.to_sql()) == ((), plain.to_sql())


def test_an_id_stays_if_it_is_listed_or_alone():
    frame = sorted_by_class()
    assert dc.grow_tree(frame, "y", columns=["Id", "age"]).columns == ("Id",)
    assert dc.grow_tree(frame[["Id", "y"]], "y").columns == ("Id",)
    assert dc.find_cuts(frame, "y", fixed={"Id": [9.5]})["Id"][0] == 9.5
    with pytest.raises(KeyError, match="list it in columns="):
        dc.find_cuts(frame, "y")["Id"]
    fitted = estimators.FrugalTreeClassifier(columns=["Id"]).fit(frame.drop(columns="y"), frame.y)
    assert fitted.model_.best.columns == ("Id",)


@pytest.mark.parametrize(
    ("make", "is_id"),
    [
        (lambda rng: rng.permutation(1000)[:700] + 10**9, True),
        (lambda rng: np.arange(700.0) * 10, True),
        (lambda rng: np.where(np.arange(700) % 50 == 0, np.nan, np.arange(700)), True),
        (lambda rng: pd.array([None, None, *range(698)], "Int64"), True),
        (lambda rng: rng.choice(10**7, 700, replace=False), False),
        (lambda rng: np.append(np.arange(699), [5]), False),
        (lambda rng: np.append(np.arange(699), [5.5]), False),
        (lambda rng: np.append(np.arange(699), [np.inf]), False),
        (lambda rng: np.datetime64("2020-01-01") + np.arange(700).astype("m8[D]"), False),
    ],
)
@pytest.mark.parametrize("on_dask", [False, True])
def test_which_numbers_only_name_rows(make, is_id, on_dask):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"n": make(rng), "x": rng.random(700), "y": rng.random(700) < 0.5})
    if on_dask:
        frame = pytest.importorskip("dask.dataframe").from_pandas(frame, 3)
    assert dc.find_cuts(frame, "y", method="mdlp").left_out == ("n",) * is_id


def test_many_row_numbers_on_dask():
    rows = np.arange(200_000)
    frame = pd.DataFrame({"n": rows, "twice": rows // 2 * 2, "y": rows % 2})
    spread = pytest.importorskip("dask.dataframe").from_pandas(frame, 2)
    assert dc.find_cuts(spread, "y", method="width").left_out == ("n",)


@pytest.mark.parametrize("name", SEARCHES)
def test_an_amount_is_no_class(name):
    frame = inputs(np.random.default_rng(0), 300).assign(price=np.arange(300) % 21 * 50)
    with pytest.raises(ValueError, match=r"'price' holds over 20 .* grow_forest.*nominal="):
        SEARCHES[name](frame, "price")


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_an_estimators_way_out_of_an_amount_can_be_followed(kind):
    target = np.arange(420) % 21 * 50
    with pytest.raises(ValueError, match=r"y\.astype\(str\)"):
        kind().fit(target[:, None], target)
    assert len(kind().fit(target[:, None], target.astype(str)).classes_) == 21


@pytest.mark.parametrize("labels", [range(26), range(1, 27), range(0, 200, 10)])
def test_numbered_classes_are_classes(labels):
    target = np.array(labels).repeat(3)
    assert len(dc.grow_tree({"x": target}, target).classes) == len(labels)
