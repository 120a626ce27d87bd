import datetime
import decimal
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import discerna as dc

DAY = datetime.date(2024, 1, 1)
DATA = {
    "whole": [3, None, 1, 8, 3, 1],
    "real": [0.5, 1.5, None, -2.0, 0.25, 7.0],
    "text": ["b", "a", None, "é", "a", "b"],
    "flag": [True, False, None, True, False, False],
    "day": [None if n is None else DAY + datetime.timedelta(n) for n in (0, 5, 9, None, 2, 1)],
    "y": ["no", "yes", "no", "yes", "yes", "no"],
}


def arrow_in_chunks():
    table = pa.table(DATA)
    table = pa.concat_tables([table.slice(0, 2), table.slice(2)])
    return table.set_column(2, "text", table["text"].dictionary_encode())


CONTAINERS = {
    "pandas": lambda: pd.DataFrame(DATA, index=[5, 3, 1, 0, 2, 4]),
    "pandas objects": lambda: pd.DataFrame(DATA, dtype=object),
    "pandas nullable": lambda: pd.DataFrame(DATA).convert_dtypes().astype({"day": "M8[ns]"}),
    "pandas arrow": lambda: pa.table(DATA).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas categories": lambda: pd.DataFrame(DATA).astype(
        {"text": pd.CategoricalDtype(["é", "unused", "b", "a"])}
    ),
    "polars": lambda: pl.DataFrame(DATA),
    "polars categories": lambda: pl.DataFrame(DATA).cast(
        {"text": pl.Categorical, "day": pl.Datetime}
    ),
    "arrow": lambda: pa.table(DATA),
    "arrow chunks": arrow_in_chunks,
    "arrow batch": lambda: pa.record_batch(DATA),
    "arrow views": lambda: DATA | {"text": pa.array(DATA["text"], pa.string_view())},
    "arrays": lambda: {name: np.array(values, object) for name, values in DATA.items()},
    "table": lambda: pickle.loads(pickle.dumps(dc.Table(DATA))),
    "round trip": lambda: dc.Table(DATA).to_pandas(),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_gives_the_same_answers(container):
    data = CONTAINERS[container]()
    countable = ["whole", "text", "flag", "day"]
    assert dc.histogram(data, countable) == dc.histogram(DATA, countable)
    for name in ("whole", "real", "day"):
        assert str(dc.find_cuts(data, "y", columns=name)) == str(
            dc.find_cuts(DATA, "y", columns=name)
        )
    assert str(dc.find_ranges(data, "y", goal="yes")) == str(dc.find_ranges(DATA, "y", goal="yes"))
    tree = dc.decompose(DATA, "y", columns=countable)
    assert str(dc.decompose(data, "y", columns=countable)) == str(tree)
    assert tree.predict(data).tolist() == DATA["y"]


ORDER = ["low", "mid", "top"]
LEVELS = ["top", "low", None, "mid"]


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical(LEVELS, ORDER, ordered=True),
        pl.Series(LEVELS, dtype=pl.Enum(ORDER)),
        pa.DictionaryArray.from_arrays([2, 0, None, 1], ORDER, ordered=True),
    ],
)
def test_ordered_categories_keep_their_order(column):
    assert dc.find_cuts({"x": column}, [1, 0, 0, 0])["x"].tolist() == ["mid"]
    assert dc.Table({"x": column})["x"].tolist() == LEVELS


@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "i2", ">i4", "i8", "u8", "f2", "f4", ">f8", "?", "U3"]
)
@pytest.mark.parametrize("layout", ["C", "F", "strided"])
def test_arrays_of_any_type_and_layout(dtype, layout):
    plain = np.random.default_rng(0).integers(0, 2, (700, 6)) * (1 if dtype == "?" else 100)
    matrix = plain.astype(dtype, order="F" if layout == "F" else "C")
    if layout == "strided":
        matrix, plain = matrix[::-2, ::2], plain[::-2, ::2]
    matrix.flags.writeable = False
    assert (dc.histogram(matrix).to_numpy() == dc.histogram(plain.tolist()).to_numpy()).all()
    assert (dc.Table(matrix).to_numpy() == matrix).all()


@pytest.mark.parametrize(
    ("values", "domain"),
    [
        (np.array([127, -128, 0], "i1"), [-128, 0, 127]),
        (np.array([2**64 - 1, 2**64 - 2], "u8"), [2**64 - 2, 2**64 - 1]),
        ([2**62 + 1, None, 2**62], [2**62, 2**62 + 1, None]),
        ([0.0, -0.0, np.inf, np.nan], [0, np.inf, None]),
        (np.ma.array([1, 2, 3], mask=[0, 1, 0]), [1, 3, None]),
        (["b", 2, None, "a", 1.0, pd.NA, pd.NaT], [1, 2, "a", "b", None]),
        ([decimal.Decimal(2), decimal.Decimal(1)], [1, 2]),
        (np.array(["b", "a"], np.dtypes.StringDType()), ["a", "b"]),
        (pd.Series(pd.to_timedelta(["2h", None])), [datetime.timedelta(hours=2), None]),
        (pd.Series(pd.to_datetime(["2024-01-01 01:00+01:00"])), [DAY]),
        ([None, None], [None]),
    ],
)
def test_domains(values, domain):
    assert dc.histogram({"x": values}).domain("x") == domain


def test_a_text_that_comes_late_in_a_polars_column_is_kept():
    frame = pl.DataFrame({"x": ["early", None] * 10_000 + ["late"]})
    assert dc.histogram(frame).to_dict() == {("early",): 10_000, ("late",): 1, (None,): 10_000}


def test_a_table_owns_its_data():
    matrix = np.zeros((4, 2), np.uint8, order="F")
    table = dc.Table(matrix)
    matrix[:] = 200
    assert dc.histogram(table).to_dict() == {(0, 0): 4}
    with pytest.raises(ValueError, match="read-only"):
        table["x0"][0] = 1


def test_weights_can_name_a_column():
    table = dc.Table({"x": ["a", "b"], "n": [2, 5]}, weights="n")
    assert dc.histogram(table).to_dict() == {("a",): 2, ("b",): 5}


def test_a_series_as_the_target_does_not_explain_itself():
    frame = pd.DataFrame({"x": [0, 0, 1], "y": [0, 1, 1]})
    assert [t.columns for t in dc.search_tuples(frame, frame["y"])] == [("x",)]
