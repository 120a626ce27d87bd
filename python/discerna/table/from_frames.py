"""Columns from pandas, polars and Arrow."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from discerna._kernels.texts import TextCoder
from discerna.table.columns import Column, NominalColumn
from discerna.table.from_arrays import from_array, from_dictionary, from_list
from discerna.table.states import compacted, sorted_states


def from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return from_array(name, series.to_numpy())
    array = getattr(series, "array", series)
    if isinstance(dtype, pd.CategoricalDtype):
        labels = from_pandas(name, dtype.categories)
        return from_dictionary(name, array.codes, labels, bool(dtype.ordered))
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return from_arrow(name, array.__arrow_array__())
    if isinstance(dtype, pd.DatetimeTZDtype):
        return from_array(name, array.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return from_array(name, array.to_timestamp().to_numpy())
    if isinstance(dtype, pd.SparseDtype):
        return from_array(name, np.asarray(array))
    if dtype.kind in "biuf":
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return from_array(name, values, array.isna())
    codes, distinct = array.factorize()
    return from_dictionary(name, codes, from_list(name, distinct.tolist()), ordered=False)


def from_polars(name: str, series: Any) -> Column:
    import polars as pl

    dtype = series.dtype
    if dtype in (pl.String, pl.Categorical):
        text = series.cast(pl.String)
        # The head usually shows every value, which saves hashing the column twice.
        series = text.cast(pl.Enum(text.head(10_000).unique().drop_nulls()), strict=False)
        if series.null_count() > text.null_count():
            series = text.cast(pl.Enum(text.unique().drop_nulls()))
    if series.dtype == pl.Enum:
        codes = series.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        labels = from_list(name, series.dtype.categories.to_list())
        return from_dictionary(name, codes, labels, ordered=dtype == pl.Enum)
    if dtype == pl.Boolean or (dtype.is_integer() and "128" not in str(dtype)):
        if not series.has_nulls():
            return from_array(name, series.to_numpy())
        filled = series.fill_null(strategy="zero")
        return from_array(name, filled.to_numpy(), series.is_null().to_numpy())
    if dtype.is_float() or dtype in (pl.Date, pl.Datetime, pl.Duration):
        return from_array(name, series.to_numpy())
    return from_list(name, series.to_list())


def from_arrow(name: str, array: Any) -> Column:
    import pyarrow as pa

    types, kind = pa.types, array.type
    if types.is_string(kind) or types.is_large_string(kind):
        return _from_arrow_texts(name, array)
    if isinstance(array, pa.ChunkedArray):
        if types.is_dictionary(kind) and kind.ordered:
            array = _in_one_order(name, array)
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if types.is_dictionary(array.type):
        codes = array.indices.cast(pa.int32()).fill_null(-1).to_numpy()
        values = array.dictionary
        is_text = types.is_string(values.type) or types.is_large_string(values.type)
        labels = from_list(name, values.to_pylist()) if is_text else from_arrow(name, values)
        return from_dictionary(name, codes, labels, array.type.ordered)
    if (types.is_integer(kind) or types.is_boolean(kind)) and array.null_count:
        filled = array.fill_null(pa.scalar(0).cast(kind)).to_numpy(zero_copy_only=False)
        return from_array(name, filled, array.is_null().to_numpy(zero_copy_only=False))
    if types.is_primitive(kind):
        return from_array(name, array.to_numpy(zero_copy_only=False))
    return from_list(name, array.to_pylist())


def _in_one_order(name: str, array: Any) -> Any:
    """Chunks with one dictionary. Arrow would join theirs in the order of first appearance."""
    import pyarrow as pa

    chunks = array.chunks
    if all(chunk.dictionary.equals(chunks[0].dictionary) for chunk in chunks[1:]):
        return array
    orders = [chunk.dictionary.to_pylist() for chunk in chunks]
    places = {label: place for place, label in enumerate(_joint_order(name, orders))}
    codes = [
        pa.array([places.get(label) for label in order], pa.int32()).take(chunk.indices)
        for order, chunk in zip(orders, chunks, strict=True)
    ]
    labels = pa.array(list(places), array.type.value_type)
    joined = pa.DictionaryArray.from_arrays(pa.concat_arrays(codes), labels, ordered=True)
    return pa.chunked_array([joined])


def _joint_order(name: str, orders: list[list[Any]]) -> list[Any]:
    """The only order of all labels that keeps each of these orders."""
    known = [dict.fromkeys(label for label in order if label is not None) for order in orders]
    steps = dict.fromkeys(step for order in known for step in pairwise(order))
    sorter = TopologicalSorter[Any]({label: () for order in known for label in order})
    for lower, higher in steps:
        sorter.add(higher, lower)
    try:
        joint = list(sorter.static_order())
        doubt = next((step for step in pairwise(joint) if step not in steps), None)
    except CycleError as error:
        doubt = error.args[1]
    if doubt is not None:
        raise ValueError(
            f"the ordered categories of column {name!r} differ between chunks, which do not settle "
            f"whether {doubt[0]!r} comes before {doubt[1]!r}; give all chunks the same dictionary, "
            "or cast the column to the type of its values"
        )
    return joint


def _from_arrow_texts(name: str, array: Any) -> Column:
    coder, codes, start = TextCoder(), np.empty(len(array), np.uint32), 0
    offset_type = np.int32 if str(array.type) == "string" else np.int64
    try:
        for chunk in filter(len, getattr(array, "chunks", [array])):
            _, offsets, data = chunk.buffers()
            ends = np.frombuffer(offsets, offset_type, len(chunk) + 1 + chunk.offset)
            text = np.frombuffer(data if data else b" ", np.uint8)
            ends = np.require(ends[chunk.offset :], requirements="A")
            coder.add(ends, text, codes[start : start + len(chunk)])
            start += len(chunk)
        distinct = np.array([*coder.texts(), None], object)
    except ValueError as error:
        raise ValueError(f"column {name!r} is damaged: {error}") from None
    if not array.null_count:
        return NominalColumn(name, sorted_states(codes, distinct[:-1]))
    absent = np.asarray(array.is_null())
    np.maximum(codes, absent * np.uint32(len(distinct) - 1), out=codes)
    states = sorted_states(codes, distinct, np.arange(len(distinct)) == len(distinct) - 1)
    return NominalColumn(name, compacted(states.codes, states.levels, True))
