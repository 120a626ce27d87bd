"""Comparing single values exactly, whatever their types and units."""

import datetime
import math
from collections.abc import Hashable, Iterable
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
_FAMILIES = dict.fromkeys("biuf", "numbers") | {"M": "dates", "m": "durations"}


class Written(float):
    """A decimal from text. It means the nearest value in the type of the column that it meets."""


def unit_length(dtype: np.dtype[Any]) -> int:
    """Nanoseconds in one step of a date or duration type."""
    unit, count = np.datetime_data(dtype)
    return NANOSECONDS[unit] * count


def as_numpy_time(value: Any) -> Any:
    """A Python or pandas date or duration as NumPy's, in UTC. Other values are unchanged."""
    if hasattr(value, "to_numpy"):
        return value.to_numpy()
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    if isinstance(value, datetime.date):
        return np.datetime64(value)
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
    if type(bound) is float and dtype == np.float64 and not strict:
        return bound
    with np.errstate(over="ignore"):
        bound = exact(
            dtype.type(bound) if isinstance(bound, Written) and dtype.kind == "f" else bound
        )
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            value = dtype.type(bound)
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
