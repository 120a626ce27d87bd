"""Building a part of a model from a file's fields, and the checks that parts have in common.

A part whose methods take more for granted than its fields' types says what, in `_is_sound`.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from discerna.models.objects import as_plain
from discerna.table.arrays import Array, Floats

MOST_ROWS = 1e101
_CELLS = (str, bytes, int, float, np.generic)
_TYPES: dict[Any, Any] = {
    Any: object,
    Array: np.ndarray,
    bool: bool | np.bool_,
    int: int | np.integer,
    float: int | float | np.integer | np.floating,
}


@cache
def field_types(kind: Any) -> dict[str, Any]:
    names = kind._fields if issubclass(kind, tuple) else [f.name for f in dataclasses.fields(kind)]
    hints = get_type_hints(kind)
    return {name: hints[name] for name in names}


def built(kind: Any, fields: dict[str, Any]) -> Any:
    """A part of a model, from fields that are sound themselves. Absent ones take their defaults."""
    for name, value in fields.items():
        if not is_of(value, field_types(kind)[name]):
            raise ValueError(f"a {kind.__name__} has the wrong kind of {name}")
    part = kind(**fields)
    if hasattr(part, "_is_sound") and not part._is_sound():
        raise ValueError(f"the fields of a {kind.__name__} do not fit together")
    return part


def is_of(value: Any, hint: Any) -> bool:
    if hint == Floats:
        return isinstance(value, np.ndarray) and value.dtype == np.float64 and value.ndim == 1
    origin, inner = get_origin(hint), get_args(hint)
    if hint in _TYPES or origin is None:
        is_too_large = hint in (int, float) and type(value) is int and abs(value) > MOST_ROWS**2
        return isinstance(value, _TYPES.get(hint, hint)) and not is_too_large
    if origin in (Union, UnionType):
        return any(is_of(value, choice) for choice in inner)
    if origin is Mapping:
        return isinstance(value, dict) and all(
            is_of(key, inner[0]) and is_of(item, inner[1]) for key, item in value.items()
        )
    return type(value) is tuple and all(is_of(item, inner[0]) for item in value)


def are_values(values: Sequence[Any]) -> bool:
    """Whether each could be a cell of a table, and is not missing."""
    return all(are_values(v) if type(v) is tuple else _is_cell(v) and v == v for v in values)


def _is_cell(value: Any) -> bool:
    return isinstance(value, _CELLS) or as_plain(value) is not None


def are_labels(labels: Array, most_axes: int = 1) -> bool:
    return labels.ndim <= most_axes and are_values(list(labels.flat))


def are_counts(counts: Array) -> bool:
    return bool(((counts >= 1 / MOST_ROWS**2) & (counts < MOST_ROWS)).all())
