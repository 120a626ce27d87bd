"""Inputs that break other discretizers."""

import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.cuts.find import METHODS

CONSISTENT = ["discernibility", "minimum", "local"]
SUPERVISED = [*CONSISTENT, "mdlp", "gini", "chimerge", "oner"]
HALVES = np.arange(100) >= 50


@pytest.mark.parametrize("method", SUPERVISED)
@pytest.mark.parametrize(
    "x",
    [
        np.arange(70_000.0),
        1.7e9 + np.arange(100),
        1 + 1e-12 * np.arange(100),
        np.where(HALVES, np.nextafter(0.3, 1), 0.3),
        2**62 + np.arange(100),
        np.datetime64("2024-01-01T00:00:00.000000001") + np.timedelta64(1, "ns") * np.arange(100),
        np.where(HALVES, np.inf, -np.inf),
    ],
    ids=["long", "offset", "tiny steps", "adjacent", "int64", "nanoseconds", "infinite"],
)
def test_one_perfect_cut_is_found(method, x):
    upper = np.arange(len(x)) >= len(x) // 2
    cuts = dc.find_cuts({"x": x}, upper, method=method)
    assert cuts.count == 1
    assert (cuts.apply({"x": x})["x"] == upper).all()


@pytest.mark.parametrize("method", CONSISTENT)
def test_three_rows_that_need_two_cuts(method):
    cuts = dc.find_cuts({"a": [1, 1, 2], "b": [1, 2, 1]}, [0, 1, 1], method=method)
    assert (cuts["a"].tolist(), cuts["b"].tolist()) == ([1.5], [1.5])


@pytest.mark.parametrize("method", METHODS)
def test_every_kind_of_column_gets_sorted_cuts_and_distinct_labels(method):
    ramp = np.arange(100)
    data = {
        "constant": [7.5] * 100,
        "gone": [np.nan] * 100,
        "wild": [-np.inf, -1.7e308, *ramp[2:-3], 1.7e308, np.inf, np.nan],
        "close": 0.01 + 1e-15 * ramp,
        "single": ramp.astype("f4") / 7,
        "bytes": (ramp * 2 - 99).astype("i1"),
        "huge": ramp.astype("u8") + np.uint64(2**64 - 101),
        "day": np.datetime64("2024-01-01") + np.timedelta64(1, "D") * ramp,
        "grade": pd.Categorical.from_codes(ramp // 25, list("DCBA"), ordered=True),
    }
    for name, values in data.items():
        cuts = dc.find_cuts({name: values}, ramp // 25 % 2, method=method)
        bins, labels = cuts.apply({name: values})[name], cuts.labels(name)
        assert len(set(labels)) == len(labels) == len(cuts[name]) + 1
        assert (np.diff(bins[bins >= 0].astype(int)) >= 0).all()
        assert cuts.table(name).counts.sum() == 100
        if name in ("constant", "gone"):
            assert cuts.count == 0
        else:
            assert len(set(bins)) > 1


@pytest.mark.parametrize("method", METHODS)
def test_no_ordered_column_and_one_class(method):
    assert dc.find_cuts({"word": ["a", "b"]}, [0, 1], method=method).count == 0
    assert dc.find_cuts({"x": [1.5]}, [0], method=method).count == 0
