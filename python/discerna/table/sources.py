"""Telling containers apart. A column is converted only when something asks for it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias

import numpy as np

from discerna.table.arrays import Array
from discerna.table.columns import Column
from discerna.table.from_arrays import from_array, from_list
from discerna.table.from_frames import from_arrow, from_pandas, from_polars
from discerna.table.streams import collected
from discerna.table.zones import has_zone

Loader: TypeAlias = Callable[[str], Column]
"""Makes the column of a name."""

_FRAME_READERS = {"pandas": from_pandas, "polars": from_polars, "pyarrow": from_arrow}

STORED_INDEXES = ("__null_dask_index__", *(f"__index_level_{level}__" for level in range(8)))
"""What Dask and pandas call a frame's unnamed row labels in Arrow and Parquet."""


def _library(data: Any) -> str | None:
    """Which frame library made this object or a base class of it, without importing any."""
    return _library_of(data.__class__)


@lru_cache(64)
def _library_of(kind: Any) -> str | None:
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next((package for package in packages if package in _FRAME_READERS), None)


def is_spread(data: Any) -> bool:
    """Whether this is a Dask collection, or a Table made of one."""
    return _is_spread(data.__class__)


@lru_cache(64)
def _is_spread(kind: Any) -> bool:
    return hasattr(kind, "__dask_graph__") or getattr(kind, "spread", False) is True


def refuse_spread(*_: object) -> NoReturn:
    raise TypeError(
        "this needs an in-memory table, and would have to collect the rows of a Dask one; call "
        ".compute() on the frame or on a sample of it, or use a method that runs on Dask"
    )


def is_frame(data: Any) -> bool:
    return _library(data) is not None and len(getattr(data, "shape", ())) == 2


def is_stream(data: Any) -> bool:
    """Whether its rows can be had only by Arrow's stream protocol, and so perhaps only once."""
    return _is_stream(data.__class__)


@lru_cache(64)
def _is_stream(kind: Any) -> bool:
    is_native = _library_of(kind) is not None and hasattr(kind, "__len__")
    return hasattr(kind, "__arrow_c_stream__") and not is_native


def in_memory(data: Any) -> Any:
    """A stream's rows, or anything else as it is."""
    return collected(data) if is_stream(data) else data


def read_column(name: str, values: Any) -> Column:
    """One column from any one-dimensional container."""
    if type(values) is np.ndarray and values.ndim == 1:
        return from_array(name, values)
    if type(values) is list:
        return from_list(name, values)
    if is_spread(values):
        refuse_spread()
    values = in_memory(values)
    library = _library(values)
    shape = getattr(values, "shape", None)
    if shape is not None and len(shape) == 2 and shape[1] == 1:
        return (
            read_column(
                name, np.asarray(values)[:, 0] if isinstance(values, np.matrix) else values[:, 0]
            )
            if library is None
            else _only_column(values)
        )
    if (shape is not None and len(shape) != 1) or length(values) is None:
        found = f"has the shape {shape}" if shape else f"is of type {type(values).__name__}"
        raise TypeError(f"{name!r} must hold one value per row, but {found}")
    if library is not None:
        column = _FRAME_READERS[library](name, values)
        return column.with_zone(column.zoned or has_zone(values))
    if hasattr(values, "__array__"):
        return from_array(name, np.asanyarray(values))
    return from_list(name, list(values))


def _only_column(frame: Any) -> Column:
    ((name, load),) = read_columns(frame)[1].items()
    return load(name)


def length(values: Any) -> int | None:
    """How many values a sequence holds; None for anything else."""
    if type(values) is list or (type(values) is np.ndarray and values.ndim):
        return len(values)
    if is_spread(values):
        refuse_spread()
    if isinstance(values, str | bytes | Mapping | set | frozenset):
        return None
    try:
        return len(values)
    except TypeError:
        return None


def read_columns(data: Any) -> tuple[int, dict[str, Loader]]:
    """The number of rows, and a loader for each column."""
    if type(data) is np.ndarray and data.ndim == 2:
        return len(data), _matrix_columns(data)
    data = in_memory(data)
    library = _library(data)
    names: list[Any]
    if isinstance(data, Mapping):
        if any(map(is_stream, data.values())):
            data = {name: in_memory(values) for name, values in data.items()}
        names, rows, fetch = list(data), _common_length(data), list(data.values()).__getitem__
    elif library == "pandas" and hasattr(data, "columns"):
        names, rows = data.columns.tolist(), len(data)
        fetch = lambda j: data[names[j]]  # noqa: E731
    elif library == "polars" and hasattr(data, "to_series"):
        names, rows, fetch = data.columns, len(data), data.to_series
    elif library == "pyarrow" and hasattr(data, "column_names"):
        names, rows, fetch = data.column_names, len(data), data.column
    elif isinstance(data, np.ndarray) and data.dtype.names:
        return read_columns({name: data[name] for name in data.dtype.names})
    else:
        matrix = _as_matrix(data)
        return len(matrix), _matrix_columns(matrix)
    places = {str(name): j for j, name in enumerate(names)}
    if len(places) < len(names):
        twice = Counter(map(str, names)).most_common(1)[0][0]
        raise ValueError(f"more than one column is named {twice!r}; rename or drop one")
    return rows, dict.fromkeys(places, lambda name: read_column(name, fetch(places[name])))


def _common_length(columns: Mapping[Any, Any]) -> int:
    lengths = {name: length(values) for name, values in columns.items()}
    first, rows = next(iter(lengths.items()), (None, 0))
    for name, count in lengths.items():
        if count is None:
            raise TypeError(f"column {name!r} must hold one value per row, not {columns[name]!r}")
        if count != rows:
            raise ValueError(f"column {name!r} has {count} rows, but {first!r} has {rows}")
    return rows or 0


def _as_matrix(data: Any) -> Array:
    if isinstance(data, np.ndarray):
        matrix = data if np.ma.isMaskedArray(data) else np.asarray(data)
    elif isinstance(data, Sequence) and not isinstance(data, str | bytes):
        try:
            matrix = np.array(data, object)
        except ValueError:
            raise ValueError("data must be rows of equal length, with one value a cell") from None
    elif hasattr(data, "__array__"):
        matrix = np.asarray(data)
    else:
        way_out = "; call .collect() first" if hasattr(data, "collect") else ""
        way_out = "; call .toarray() first" if hasattr(data, "toarray") else way_out
        raise TypeError(
            "data must be a pandas, polars or Arrow table, an Arrow stream, a dict of columns or "
            f"a 2-D array, not {type(data).__name__}{way_out}"
        )
    if matrix.ndim != 2:
        raise ValueError(
            f"data must be rows of equal length, but has the shape {matrix.shape}; "
            "pass a single column as {'name': values}"
        )
    return matrix


def _matrix_columns(matrix: Array) -> dict[str, Loader]:
    """Columns are read where they lie."""
    return dict.fromkeys(
        _numbered_names(matrix.shape[1]), lambda name: from_array(name, matrix[:, int(name[1:])])
    )


@lru_cache(4)
def _numbered_names(count: int) -> dict[str, None]:
    return dict.fromkeys(f"x{j}" for j in range(count))
