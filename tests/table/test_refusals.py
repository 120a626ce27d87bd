import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import discerna as dc


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": [1, 2], "b": [1]}, "'b' has 1 rows, but 'a' has 2"),
        ({"a": 1}, "'a' must hold one value per row"),
        ({"a": [[1], [2]]}, "more than one value in a cell"),
        ({"a": np.array([1j])}, "'a' has the type complex"),
        ({"a": [2**70, 2**70 + 1]}, "equal as 64-bit floats"),
        ({"a": [10**400]}, "too large for a float"),
        ({"a": [datetime.timedelta.max]}, "too long to count"),
        ({"a": [datetime.date.min, pd.Timestamp(1)]}, "too far apart"),
        ({"a": [np.datetime64(1, "ps"), np.datetime64(1, "D")]}, "use days to nanoseconds"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "more than one column is named 'a'"),
        (np.zeros(3), r"shape \(3,\)"),
        ("cars.csv", "not str"),
    ],
)
def test_bad_data(data, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dc.Table(data)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("code", [-2, 2, 100])
def test_codes_outside_their_categories(code, ordered):
    codes = np.array([0, code], np.int8)
    for column in (
        pd.Categorical.from_codes(codes, ["a", "b"], ordered=ordered, validate=False),
        pa.DictionaryArray.from_arrays(codes, ["a", "b"], ordered=ordered, safe=False),
    ):
        with pytest.raises(ValueError, match="codes outside its 2 categories"):
            dc.Table({"a": column})


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1], "1 weights for 2 rows"),
        ([1, -1], "row 1 has -1"),
        ([1, np.inf], "finite"),
        ([1, None], "missing weight"),
        (["a", "b"], "must be numbers"),
        ([1e200, 1], "rescale"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dc.Table({"a": [1, 2]}, weights=weights)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("Lable", "no column 'Lable'; did you mean 'label'"),
        ([1, None, None], "missing in 2 rows"),
        ([1, 2], "2 values for 3 rows"),
        ([0.5, 1, 2], "fractional numbers such as 0.5"),
        (None, "target is needed"),
    ],
)
def test_bad_targets(target, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dc.find_cuts({"x": [1, 2, 3], "label": [0, 1, 1]}, target)


def test_counting_refuses_fractions_until_they_are_declared_nominal():
    data = {"x": [1.0] * 300 + [2.5], "y": [0] * 300 + [1]}
    for count in (
        dc.histogram,
        lambda d: dc.column_information(d, "y"),
        lambda d: dc.entropy(d, "x"),
    ):
        with pytest.raises(ValueError, match=r"'x' holds fractional .* find_cuts.*nominal="):
            count(data)
    assert dc.conditional_entropy(dc.Table(data, nominal=["x"]), "y", "x") == 0


def test_a_count_that_cannot_bin_refuses_a_column_that_would_shatter_the_rows():
    def table(rows):
        return {"price": np.arange(rows) * 997, "kind": [0] * rows, "y": np.arange(rows) % 2}

    assert dc.column_information(table(49), "y")["price"] > 0.69
    assert dc.column_information(table(50), "y", columns=["price"])["price"] > 0.69
    with pytest.raises(ValueError, match="'price' has 50 distinct values in 50 rows"):
        dc.column_information(table(50), "y")


def test_numbers_with_a_placeholder_are_refused():
    data = {"hp": ["130", " ?", "95.5"], "y": [0, 1, 1]}
    with pytest.raises(ValueError, match=r"'hp' is text because it holds ' \?'"):
        dc.find_cuts(data, "y")
    assert dc.search_tuples(data, "y", columns=["hp"])[0].entropy == 0


def test_no_rows_and_no_candidates():
    with pytest.raises(ValueError, match="no rows"):
        dc.decompose({"x": [], "y": []}, "y")
    with pytest.raises(ValueError, match="no column to search"):
        dc.decompose({"x": [1], "y": [1]}, "y", exclude="x")
