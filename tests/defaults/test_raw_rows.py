"""A model takes raw rows, in any spelling of their labels, and what it prints is what runs."""

import re
import sqlite3
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.sklearn import DecompositionClassifier
from tests.defaults.tables import drawn, inputs

GROW = {
    "tree": lambda data: dc.grow_tree(data, "y", max_depth=4),
    "decomposition": lambda data: dc.decompose(data, "y", max_splits=12),
    "rules": lambda data: dc.find_rules(data, "y", goal="yes"),
    "range rules": lambda data: dc.find_rules(data, "y", goal="yes", method="ranges"),
    "forest": lambda data: dc.grow_forest(data, "y", goal="yes"),
    "polarize": lambda data: dc.grow_forest(data, "y", goal="yes", method="polarize"),
}


def table(seed, gaps=False):
    rng = np.random.default_rng(seed)
    frame = inputs(rng, 800)
    frame["age"] = (18 + 60 * frame.age).round(1)
    frame["region"] = rng.choice(["North", "East", "South", "West", "Évora"], 800)
    inside = (frame.age > 40) & frame.region.isin(["North", "Évora", "West"])
    frame["y"] = np.where(drawn(rng, inside, 0.95, 0.05), "yes", "no")
    if gaps:
        frame.loc[::9, "age"] = frame.loc[::11, "region"] = None
    return frame


def assert_sql_predicts(model, frame):
    query, expected = f"SELECT {model.to_sql()} FROM frame", model.predict(frame).tolist()
    lite = sqlite3.connect(":memory:")
    frame.to_sql("frame", lite)
    for database in (lite, duckdb.connect()):
        assert [row[0] for row in database.execute(query).fetchall()] == expected
        database.close()


PREPARE = {
    "bins": lambda frame: dc.find_cuts(frame, "y", method="mdlp").apply,
    "quantiles": lambda frame: dc.find_cuts(frame, method="quantile", bins=9).apply,
    "labels": lambda frame: partial(dc.find_cuts(frame, "y", method="mdlp").apply, labels=True),
    "groups": lambda frame: dc.group_values(frame, "y", tolerance=0.4).apply,
}


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("prepare", PREPARE)
@pytest.mark.parametrize("name", GROW)
def test_a_model_of_prepared_rows_takes_raw_ones_too(name, prepare, gaps):
    train, new = table(0, gaps), table(1, gaps=True)
    apply = PREPARE[prepare](train)
    model = GROW[name](apply(train))
    expected = model.predict(apply(new)).tolist()
    assert np.mean(expected == new.y) > 0.6
    assert model.predict(new).tolist() == expected
    assert dc.from_json(model.to_json()).predict(new).tolist() == expected
    assert [model.predict(new[at : at + 1])[0] for at in range(20)] == expected[:20]
    if prepare != "labels":
        assert model.predict(apply(new).to_pandas()).tolist() == expected
    assert_sql_predicts(model, new)
    assert "{{" not in str(model)


@pytest.mark.parametrize("name", GROW)
def test_the_thresholds_of_a_model_of_bins_are_the_cuts(name):
    train = table(0)
    cuts = dc.find_cuts(train, method="quantile", bins=9)
    text = GROW[name](cuts.apply(train)).to_text()
    printed = {float(own) for own in re.findall(r"age (?:<=|>) ([\d.]*\d)", text)}
    assert printed
    assert printed <= set(cuts["age"])


@pytest.mark.parametrize("name", GROW)
def test_the_bins_of_other_cuts_are_refused(name):
    train = table(0)
    cuts, others = (dc.find_cuts(train, method="quantile", bins=bins) for bins in (9, 4))
    for model in (GROW[name](cuts.apply(train)), GROW[name](train)):
        with pytest.raises(ValueError, match="pass the raw rows"):
            model.predict(others.apply(train))


def test_bytes_that_could_be_counts_or_bins_are_refused():
    data = {"calls": np.arange(90) % 9, "y": np.arange(90) % 9 > 4}
    cuts = dc.find_cuts(data, "y")
    tree = dc.grow_tree(cuts.apply(data), "y")
    assert tree.predict({"calls": [1, 0]}).tolist() == [False, False]
    with pytest.raises(ValueError, match="raw values or bin numbers"):
        tree.predict({"calls": np.array([1, 0], np.int8)})


def test_the_decomposition_classifiers_sql_reads_raw_rows():
    train, new = table(0), table(1, gaps=True)
    fitted = DecompositionClassifier().fit(train.drop(columns="y"), train.y)
    assert (fitted.model_.predict(new) == fitted.predict(new.drop(columns="y"))).all()
    assert_sql_predicts(fitted.model_, new)


@pytest.mark.parametrize(
    "search", [dc.search_tuples, dc.select_columns, dc.find_reduct, dc.decompose]
)
def test_counting_searches_bin_measurements_say_so_and_keep_the_bins(search):
    train = table(0).assign(price=np.random.default_rng(0).integers(100, 10**6, 800))
    model = search(train, "y")
    assert set(model.cuts) == {"age", "dose", "price"}
    assert {"age", "region"} <= set(model.columns)
    assert "3 columns of measurements counted in bins" in str(model)
    assert dc.from_json(model.to_json()).cuts == model.cuts
    assert search(model.cuts.apply(train), "y").columns == model.columns


def test_a_decomposition_of_format_version_1_still_reads_bin_numbers():
    tree = dc.load(Path(__file__).parents[1] / "models/saved/binned_decomposition.json")
    assert tree.predict({"x": [0, 1]}).tolist() == tree.predict({"x": [3.5, 70]}).tolist()
    assert tree.predict({"x": [0, 1]}).tolist() == ["a", "b"]


@pytest.mark.parametrize("respell", [str.upper, str.lower, " {}".format, "{}  ".format])
@pytest.mark.parametrize("name", GROW)
def test_case_and_padding_do_not_matter(name, respell):
    model, new = GROW[name](table(0)), table(1)
    messy = new.assign(region=new.region.map(respell), plan=new.plan.map(respell))
    assert (model.predict(messy) == model.predict(new)).all()
    assert model.predict(messy[:3].to_dict("list")).tolist() == model.predict(new[:3]).tolist()
    assert_sql_predicts(model, messy)


def test_labels_that_differ_only_by_case_stay_apart():
    data = pd.DataFrame({"gene": ["AA", "Aa", "aa", "bb"] * 20, "y": [0, 0, 1, 1] * 20})
    new = pd.DataFrame({"gene": ["AA", "Aa", "aa", "BB", "aA"]})
    for model in (dc.find_rules(data, "y", goal=1), dc.decompose(data, "y")):
        assert model.predict(new).tolist() == [0, 0, 1, 1, 0]
        assert_sql_predicts(model, new)


@pytest.mark.parametrize("name", GROW)
def test_a_batch_of_many_labels_all_new_is_refused(name):
    model, new = GROW[name](table(0)), table(1)
    with pytest.raises(ValueError, match="none of the 5 labels of column 'region'"):
        model.predict(new.assign(region=new.region + " district"))
    assert len(model.predict(new.assign(region="Mars"))) == len(new)


@pytest.mark.parametrize("name", GROW)
def test_missing_is_said_once_where_training_had_none(name):
    model = GROW[name](table(0))
    assert model.to_text().count("missing") == 1
    assert_sql_predicts(model, table(1, gaps=True))


def test_a_missing_value_passes_no_condition_and_takes_a_trees_larger_side():
    data, gap = {"x": range(10), "y": [0] * 3 + [1] * 7}, {"x": [np.nan]}
    assert dc.grow_tree(data, "y").predict(gap).tolist() == [1]
    assert dc.find_rules(data, "y", goal=1)[0].matches(gap).tolist() == [False]
    tree = dc.grow_forest(data, "y", goal=1).best
    assert (tree.apply(gap).tolist(), tree.predict(gap).tolist()) == ([1], [1])


def test_sets_are_named_the_short_way():
    data = {"kind": list("aaaaaaaabcde"), "sex": list("mf") * 6}
    by_kind, by_sex = np.array(data["kind"]) == "a", np.array(data["sex"]) == "m"
    assert str(dc.grow_tree(data, by_kind)).splitlines()[1:3] == [
        "  kind != a -> False (4)",
        "  kind = a -> True (8)",
    ]
    assert "!=" not in str(dc.grow_tree(data, by_sex)) + str(
        dc.grow_forest(data, by_sex, goal=True)
    )
    assert [str(dc.find_rules(data, by_sex, goal=own)[0]) for own in (True, False)] == [
        "sex = m",
        "sex = f",
    ]
