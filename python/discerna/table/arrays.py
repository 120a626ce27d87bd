"""Array types, and the conversions that kernels need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]

TIE = 1e-12
"""Scores this close are equal."""

ROW_BITS = 0x7FFFFFFF
"""The part of a sort order's entry that is the row number."""

_CODE_TYPES: list[np.dtype[Any]] = [np.dtype("u1"), np.dtype("u2"), np.dtype("u4")]


def code_type(cardinality: int) -> np.dtype[Any]:
    """The narrowest type for codes below `cardinality`."""
    return _CODE_TYPES[0 if cardinality <= 1 << 8 else 1 if cardinality <= 1 << 16 else 2]


def kernel_numbers(values: Array) -> Array:
    """Ordered values in one of the four types that kernels compare."""
    if values.dtype.kind in "mM":
        return values.view(np.int64)
    if values.dtype.kind == "f" or values.itemsize == 8:
        return values
    return values.astype(np.int64)


def frozen(array: Array) -> Array:
    """A view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view


def all_whole(floats: Array) -> bool:
    """The head usually tells."""
    return all((part == np.floor(part)).all() for part in (floats[:64], floats))


def sorted_distinct(values: Array) -> Array:
    """`np.unique` for values that hold no NaN, at a fraction of its fixed cost."""
    values = values.copy()
    values.sort()
    fresh = np.empty(len(values), bool)
    fresh[:1], fresh[1:] = True, values[1:] != values[:-1]
    return values if fresh.all() else values.compress(fresh)


def tie_ranks(scores: Floats, tolerance: float | Floats = TIE) -> Array:
    """A rank for each score, from the lowest up. Tied scores share one."""
    order = scores.argsort(kind="stable")
    ranks, later = np.zeros(len(scores), np.intp), order[1:]
    allowed = tolerance[later] if isinstance(tolerance, np.ndarray) else tolerance
    ranks[later] = (scores[later] - scores[order[:-1]] > allowed).cumsum()
    return ranks
