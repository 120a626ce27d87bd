"""Columns from pandas, polars and Arrow, each factorized by its own library."""

from contextlib import suppress
from typing import Any

import numpy as np

from discerna.table.columns import Column
from discerna.table.from_arrays import from_array, from_dictionary, from_list


def from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    dtype, array = series.dtype, getattr(series, "array", series)
    if isinstance(dtype, np.dtype):
        values = series.to_numpy()
        if dtype.kind == "O" and pd.api.types.infer_dtype(values[:100]) == "string":
            # A later cell that cannot be hashed gets its message from the plain route.
            with suppress(TypeError):
                codes, distinct = pd.factorize(values)
                return from_dictionary(name, codes, from_array(name, distinct), ordered=False)
        return from_array(name, values)
    if isinstance(dtype, pd.CategoricalDtype):
        labels = from_pandas(name, dtype.categories)
        return from_dictionary(name, array.codes, labels, bool(dtype.ordered))
    if isinstance(dtype, pd.ArrowDtype):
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
        array = array.dictionary_encode()
    if isinstance(array, pa.ChunkedArray):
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
