from functools import partial

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.sklearn import RuleClassifier
from discerna.table.spread import blocks, survey
from tests.spread.frames import of_pieces

FRAME = pd.DataFrame(np.random.default_rng(0).integers(0, 6, (3000, 7))).add_prefix("c")
FRAME["y"] = FRAME.pop("c6") % 2
SPREAD = dd.from_pandas(FRAME, npartitions=3)
GAPPED = dd.from_pandas(FRAME.assign(y=FRAME["y"][2000:]), npartitions=3)


@pytest.mark.parametrize(
    "call",
    [
        *(partial(dc.find_cuts, method=m) for m in ("minimum", "local", "chimerge", "oner")),
        partial(dc.find_cuts, method="natural"),
        partial(dc.find_reduct, exact=True),
        partial(dc.grow_forest, goal=1, method="polarize"),
        partial(dc.check_cuts, cuts={}),
        partial(dc.approximate, goal=1),
        *(dc.grow_tree, dc.group_values, dc.all_reducts, dc.all_minimal_cuts, dc.find_core),
        *(dc.candidate_cuts, dc.discernibility_table),
        dc.Rule.parse("c0 > 2").evaluate,
        lambda data, _: dc.decompose(FRAME, "y", max_splits=2).derived(data),
        lambda data, y: dc.search_tuples(FRAME, data[y]),
        lambda data, _: dc.histogram({"c0": data["c0"]}),
        lambda data, y: RuleClassifier().fit(data, FRAME[y]),
    ],
)
def test_what_needs_rows_says_so_and_computes_nothing(call):
    def refuse(*_, **__):
        raise AssertionError("the rows were computed")

    with dask.config.set(scheduler=refuse), pytest.raises(TypeError, match="an in-memory table"):
        call(SPREAD, "y")


def test_a_prepared_table_keeps_its_rows_to_itself():
    table = dc.Table(SPREAD)
    assert (len(table), table.columns) == (3000, tuple(FRAME))
    assert str(table) == "Table of 3,000 rows in 3 Dask partitions: c0, c1, c2, c3, c4, c5, y"
    for call in (
        table.to_numpy,
        table.to_pandas,
        lambda: table["y"],
        lambda: dc.grow_tree(table, "y"),
    ):
        with pytest.raises(TypeError, match="an in-memory table"):
            call()


@pytest.mark.parametrize(
    ("search", "option"),
    [
        (dc.find_cuts, {"max_cuts": 4}),
        (dc.decompose, {"max_splits": 5}),
        (dc.find_reduct, {"tolerance": 0.1}),
    ],
)
def test_too_many_live_blocks_name_the_option_that_helps(search, option, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_LIVE_BLOCKS", 100)
    with pytest.raises(ValueError, match=f"at most 100.*{next(iter(option))}="):
        search(SPREAD, "y")
    assert str(search(SPREAD, "y", **option)) == str(search(FRAME, "y", **option))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda: dc.decompose(GAPPED, "y"),
            "missing in 2,000 rows",
        ),
        (
            lambda: dc.grow_forest(GAPPED, minimize="y"),
            "missing in 2,000 rows",
        ),
        (
            lambda: dc.column_information(SPREAD.assign(x=SPREAD["c0"] / 7), "y"),
            "'x' holds fractional",
        ),
        (
            lambda: dc.decompose(SPREAD.assign(y=SPREAD["c0"] * 100 + SPREAD["c1"]), "y"),
            "'y' holds over 20",
        ),
        (lambda: dc.decompose(SPREAD[SPREAD["y"] > 5], "y"), "no rows"),
        (lambda: dc.decompose(SPREAD, "z"), "no column 'z'"),
        (lambda: dc.decompose(SPREAD, FRAME["y"]), "the target is a column name"),
        (lambda: dc.histogram(da.zeros((4, 2))), "only a DataFrame"),
        (lambda: dc.Table(SPREAD.assign(w=0.5), weights="w"), "whole numbers"),
        (lambda: dc.Table(SPREAD, weights=[1] * 3000), "the name of a column"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()


def test_a_column_of_too_many_values_is_refused_only_where_it_is_counted(monkeypatch):
    monkeypatch.setattr(survey, "MOST_STATES", 1500)
    monkeypatch.setattr(survey, "MOST_LISTED_NUMBERS", 100)
    table = dc.Table(SPREAD.assign(n=SPREAD.index, name=SPREAD.index.astype(str)))
    assert dc.histogram(table, "c0") == dc.histogram(FRAME, "c0")
    for name, most, way_out in (("n", "100", "bin it"), ("name", "1,500", "map its values")):
        with pytest.raises(ValueError, match=f"'{name}' has over {most} distinct .* or {way_out}"):
            dc.histogram(table, name)


def test_categories_in_different_orders():
    pieces = [
        pd.DataFrame({"x": pd.Categorical(["a", "b"], order, ordered=True)})
        for order in (["a", "b"], ["b", "a"])
    ]
    with pytest.raises(ValueError, match="ordered categories of column 'x' differ"):
        dc.histogram(of_pieces(pieces))
