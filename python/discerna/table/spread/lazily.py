"""A model's results for a Dask DataFrame, as a lazy Dask Series or DataFrame."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pandas as pd

from discerna.table.arrays import Array
from discerna.table.columns import NominalColumn
from discerna.table.spread.table import SpreadTable, header_of
from discerna.table.table import Table
from discerna.table.values import families


def lazily(
    run: Callable[[Any], Any],
    data: Any,
    reads: Iterable[str],
    writes: list[str],
    classes: Array | None,
) -> Any:
    """`run` on each partition. Where it gives a Table, only the columns `writes` are new.

    Where it gives objects, they are among the `classes`.
    """
    frame = data.frame if isinstance(data, SpreadTable) else data
    wanted = set(header_of(frame).names(list(reads)))
    if not isinstance(run(frame._meta), Table):
        frame = frame[[label for label in frame.columns if str(label) in wanted]]
    convert = partial(_as_pandas, run, writes, classes)
    return frame.map_partitions(convert, meta=convert(frame._meta), enforce_metadata=False)


def _as_pandas(
    run: Callable[[Any], Any], writes: list[str], classes: Array | None, frame: Any
) -> Any:
    result = run(frame)
    if not isinstance(result, Table):
        kind = pd.Series if result.ndim == 1 else pd.DataFrame
        typed = kind(result, index=frame.index, dtype=result.dtype)
        if result.dtype != object or classes is None:
            return typed
        if result.ndim == 1:
            return typed.astype(_type_of(classes))
        return typed.astype(dict(enumerate(map(_type_of, classes.T))))
    new = Table.assemble(((name, result.column(name)) for name in writes), len(frame), None)
    written = new.to_pandas().set_axis(frame.index) if writes else {}
    frame = frame[[label for label in frame.columns if label in result]].copy(deep=False)
    for label in frame.columns:
        if str(label) in written:
            own, is_text = written[str(label)], isinstance(new.column(label), NominalColumn)
            frame[label] = (own.astype(pd.StringDtype()) if is_text else own).array
    return frame


def _type_of(labels: Array) -> Any:
    """A type that says what the labels are without any rows, as Parquet needs of a Dask frame."""
    if families(labels) == {"text"}:
        return pd.StringDtype()
    if families(labels) == {"objects"} and len(set(map(type, labels))) == 1:
        return pd.CategoricalDtype(pd.unique(labels))
    return pd.Series(labels.tolist()).dtype
