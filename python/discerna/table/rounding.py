"""Where a cut goes between two neighbouring values."""

from collections.abc import Iterable

import numpy as np

from discerna._kernels.bins import short_decimals
from discerna.table.arrays import Array
from discerna.table.columns import OrderedColumn
from discerna.table.states import exact_as_floats
from discerna.table.values import NANOSECONDS, unit_length

_POWERS_OF_TEN = [10**exponent for exponent in range(19, -1, -1)]


def cuts_between(column: OrderedColumn, lows: Array, highs: Array) -> Array:
    """For each pair, the shortest decimal within 1% of the gap from the midpoint, or else the low.

    Integers get the cuts that the same numbers would get as floats, since one missing value turns
    them into floats in some containers. Integers too large for that, and times, keep their type;
    the shortest time is the one in the longest unit. Between bins, it is the cut that parts them.
    """
    if column.tops_of is not None:
        return lows
    kind, dtype, highs = lows.dtype.kind, lows.dtype, column.gap_tops(lows, highs)
    if column.categories is not None:
        return lows.astype(np.int64)
    if kind in "mM":
        own = unit_length(dtype)
        steps = [length // own for length in NANOSECONDS.values() if length >= own]
        pairs = zip(lows.view(np.int64).tolist(), highs.view(np.int64).tolist(), strict=True)
        return np.array([_round_whole(*pair, steps) for pair in pairs], np.int64).view(dtype)
    if kind in "iu" and not (exact_as_floats(lows) and exact_as_floats(highs)):
        pairs = zip(lows.tolist(), highs.tolist(), strict=True)
        return np.array([_round_whole(*pair, _POWERS_OF_TEN) for pair in pairs], dtype)
    cuts = short_decimals(np.asarray(lows, np.float64), np.asarray(highs, np.float64))
    if kind != "f" or lows.itemsize == 8:
        return cuts
    cuts = cuts.astype(dtype)
    return np.asarray(np.where(cuts < highs, cuts, lows) + dtype.type(0))


def _round_whole(low: int, high: int, steps: Iterable[int]) -> int:
    for step in steps:
        cut = (low + high + step - 1) // (2 * step) * step
        if 50 * abs(2 * cut - low - high) <= high - low:
            return cut
    return low
