"""Comparing single values exactly, whatever their types and units."""

import datetime
import math
import os
import sys
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from discerna.table.arrays import Array

NANOSECONDS = {
    "D": 86_400 * 10**9,
    "h": 3_600 * 10**9,
    "m": 60 * 10**9,
    "s": 10**9,
    "ms": 10**6,
    "us": 10**3,
    "ns": 1,
}
_MOST_DAYS = 2**63 // (86_400 * 10**6) - 1
_FAMILIES = dict.fromkeys("biuf", "numbers") | {"M": "dates", "m": "durations"}


class Written(float):
    """A decimal from text. It means the nearest value in the type of the column that it meets."""


def as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be text or a Path, not {type(path).__name__}")
    return Path(path)


def unit_length(dtype: np.dtype[Any]) -> int:
    """Nanoseconds in one step of a date or duration type."""
    unit, count = np.datetime_data(dtype)
    return NANOSECONDS[unit] * count


def counts_days(dtype: np.dtype[Any]) -> bool:
    """Whether a unit that `NANOSECONDS` lacks stands for whole days."""
    unit = np.datetime_data(dtype)[0]
    return unit in ("W", "generic") or (dtype.kind == "M" and unit in ("Y", "M"))


def as_numpy_time(value: Any) -> Any:
    """A Python or pandas date or duration as NumPy's, in UTC. Other values are unchanged."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        unit = np.datetime_data(value.dtype)[0]
        if unit in NANOSECONDS:
            return value
        if counts_days(value.dtype):
            return value.astype(f"{value.dtype.kind}8[D]")
        raise TypeError(f"{value!r} counts in the unit {unit!r}; use days to nanoseconds")
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    if isinstance(value, datetime.date):
        return np.datetime64(value)
    if isinstance(value, datetime.timedelta) and abs(value.days) > _MOST_DAYS:
        raise ValueError(f"a duration of {value.days:,} days is too long to count in microseconds")
    return np.timedelta64(value) if isinstance(value, datetime.timedelta) else value


def family(value: Any) -> str:
    """Values can be compared within a family: numbers, text, dates or durations."""
    if isinstance(value, str):
        return "text"
    if isinstance(value, int | float):
        return "numbers"
    value = as_numpy_time(value)
    return (
        _FAMILIES.get(value.dtype.kind, "objects") if isinstance(value, np.generic) else "objects"
    )


def families(values: Array | Iterable[Any]) -> set[str]:
    if isinstance(values, np.ndarray) and values.dtype.kind in _FAMILIES:
        return {_FAMILIES[values.dtype.kind]} if len(values) else set()
    return {family(value) for value in {type(value): value for value in values}.values()}


def spelled(value: Any) -> Any:
    """A label that text has no literal for, such as a time of day, as the text that names it."""
    is_object = family(value) == "objects" and value is not None
    return str(value) if is_object and not isinstance(value, bytes | tuple | np.ndarray) else value


def exact(value: Any) -> Any:
    """A plain Python value that compares exactly. Dates and durations become nanoseconds."""
    if type(value) in (str, int, float):
        return value
    value = as_numpy_time(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        return int(value.view(np.int64)) * unit_length(value.dtype)
    return value.item() if isinstance(value, np.generic) else value


def exact_list(values: Array | Iterable[Any]) -> list[Hashable]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return list(values.tolist())
    return [exact(value) for value in values]


def plain_list(values: Array) -> list[Any]:
    """Python's own values, but for times finer than Python can hold."""
    if values.dtype.kind in "mM" and unit_length(values.dtype) == 1:
        return list(values)
    return list(values.tolist())


def floor_in(dtype: np.dtype[Any], bound: Any, strict: bool = False) -> Any:
    """The largest value of `dtype` at most `bound` (below it, if strict); None if there is none.

    Comparing a column with this gives the exact answer without converting the column.
    """
    if bound != bound:
        raise ValueError(f"{bound} cannot be a cut or an interval's end; test for missing instead")
    if type(bound) is float and dtype == np.float64 and not strict:
        return bound
    with np.errstate(over="ignore"):
        bound = exact(
            dtype.type(bound) if isinstance(bound, Written) and dtype.kind == "f" else bound
        )
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            is_vast = abs(bound) > sys.float_info.max
            value = dtype.type((math.inf if bound > 0 else -math.inf) if is_vast else bound)
            if float(value) > bound or (strict and float(value) == bound):
                return None if value == -np.inf else np.nextafter(value, dtype.type(-np.inf))
        return value
    step = unit_length(dtype) if dtype.kind in "mM" else 1
    limits = np.iinfo(np.int64 if dtype.kind in "mM" else dtype)
    if bound > limits.max * step:
        whole = limits.max
    elif bound < limits.min * step or (strict and bound == limits.min * step):
        return None
    else:
        whole = (math.ceil(bound) - 1 if strict else math.floor(bound)) // step
    return np.array(whole, limits.dtype).view(dtype)[()]


def floors_in(dtype: np.dtype[Any], cuts: Iterable[Any]) -> Array:
    """Cuts that part values of `dtype` as these do, less any that lie below them all."""
    limits = (floor_in(dtype, cut) for cut in cuts)
    return np.array([limit for limit in limits if limit is not None], dtype)
