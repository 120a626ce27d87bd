import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import discerna as dc
from discerna.sklearn import ReductSelector

# The labels repeat, as they do between partitions, so they do not look like row numbers.
LABELS = np.tile(np.arange(30), 4)
Y = (LABELS >= 15).astype(int)
FRAME = pd.DataFrame({"x": Y ^ (np.arange(120) % 7 == 0), "y": Y}, index=LABELS)

READERS = {
    "arrow": pq.read_table,
    "polars": pl.read_parquet,
    "duckdb": lambda path: duckdb.read_parquet(str(path)),
    "pandas": lambda path: pq.read_table(path).to_pandas(ignore_metadata=True),
    "dask": lambda path: dd.from_pandas(READERS["pandas"](path), npartitions=2),
    "dask's own": dd.read_parquet,
    "dask without an index": lambda path: dd.read_parquet(path, index=False),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize("writer", ["dask", "pandas"])
def test_stored_row_labels_are_no_input(writer, read, tmp_path):
    path = tmp_path / "part.0.parquet"
    if writer == "dask":
        dd.from_pandas(FRAME, npartitions=1, sort=False).to_parquet(tmp_path)
    else:
        FRAME.to_parquet(path)
    assert len(pq.read_schema(path)) == 3
    for data in (read(path), dc.Table(read(path))):
        assert str(dc.find_rules(data, "y", goal=1)) == str(dc.find_rules(FRAME, "y", goal=1))


def test_they_are_an_input_if_listed():
    cuts = dc.find_cuts(pa.table(FRAME), "y", columns=["__index_level_0__"])
    assert cuts["__index_level_0__"].tolist() == [14.5]


@pytest.mark.parametrize("weights", [None, np.full(120, 2)])
def test_an_estimator_does_not_choose_them(weights):
    frame = pd.DataFrame({"__null_dask_index__": Y, "x": Y})
    assert ReductSelector().fit(frame, Y, weights).get_support().tolist() == [False, True]
