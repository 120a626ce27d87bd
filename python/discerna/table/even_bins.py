"""Bins of equal width or equal count."""

import heapq
import math
from typing import Any

import numpy as np

from discerna._kernels.order import distinct_places, nearest_places
from discerna.table.arrays import ROW_BITS, Array, Floats, kernel_numbers
from discerna.table.columns import OrderedColumn


def width_edges(column: OrderedColumn, bins: int) -> Array:
    """The inner edges of equal widths between the finite extremes, in the column's own type.

    An edge of a whole-numbered type is rounded down, which keeps every value on its side.
    """
    span = column.span()
    dtype, numbers = span.dtype, kernel_numbers(span)
    if not len(span):
        return span
    low, high = numbers.tolist()
    if dtype.kind != "f":
        edges = [low + (high - low) * step // bins for step in range(1, bins)]
        return np.array(edges, numbers.dtype).astype(dtype)
    if math.isinf(low) or math.isinf(high):
        values = column.known()
        finite = values[np.isfinite(values)]
        low, high = (finite.min().item(), finite.max().item()) if len(finite) else (0.0, 0.0)
    shares = np.arange(1, bins) / bins
    if high - low < np.inf:
        return np.array(np.minimum(low + (high - low) * shares, high), dtype)
    return np.sort(low * (1 - shares) + high * shares).astype(dtype)


def sorted_known(column: OrderedColumn, weights: Floats | None) -> tuple[Array, Floats | None]:
    """The known values in order and, if weighted, the weight before each and after the last."""
    if weights is None:
        values = column.known().copy() if column.missing is None else column.known()
        # For narrow integers, the stable sort is a radix sort.
        kind: Any = "stable" if values.itemsize <= 2 else None
        (values.view(np.int64) if values.dtype.kind in "mM" else values).sort(kind=kind)
        return values, None
    rows = column.order & ROW_BITS
    return column.values[rows], np.append([0.0], np.cumsum(weights[rows]))


def quantile_gaps(
    column: OrderedColumn, bins: int, weights: Floats | None, fill: bool = False
) -> tuple[Array, Array]:
    """The values on either side of each cut between bins of counts as equal as ties allow.

    With no more distinct values than bins, each value has a bin. With `fill`, the bins that ties
    swallow are made up for among the other values.
    """
    values, before = sorted_known(column, weights)
    numbers = kernel_numbers(values)
    places = distinct_places(numbers, bins)
    if places is None:
        places = even_places(numbers, numbers, before, bins, fill)[0]
    return values[places - 1], values[places]


def even_places(
    lows: Array, highs: Array, before: Floats | None, bins: int, fill: bool
) -> tuple[Array, Floats]:
    """Where to part sorted runs of values, and the weights from the start that were aimed at."""
    size = len(highs)
    aims = np.arange(1, bins) * (size if before is None else before[-1]) / bins
    places = nearest_places(highs, before, aims)
    while fill and len(places) + 1 < bins:
        ends = np.concatenate([[0], places, [size]])
        passed = ends.astype(np.float64) if before is None else before[ends]
        weights = np.diff(passed) * (lows[ends[:-1]] < highs[ends[1:] - 1])
        found, more_aims = [places], [aims]
        for at, pieces in _shared_out(weights, bins - len(places) - 1).items():
            start, stop = ends[at : at + 2].tolist()
            own = None if before is None else before[start : stop + 1] - passed[at]
            shares = np.arange(1, pieces) * weights[at] / pieces
            found.append(start + nearest_places(highs[start:stop], own, shares))
            more_aims.append(passed[at] + shares)
        count, places, aims = len(places), np.sort(np.concatenate(found)), np.concatenate(more_aims)
        if len(places) == count:
            break
    return places, aims


def _shared_out(weights: Floats, spare: int) -> dict[int, int]:
    """The pieces of each bin, when each `spare` one goes where the pieces stay heaviest."""
    offers = sorted((-weight / 2, at) for at, weight in enumerate(weights.tolist()) if weight)
    pieces: dict[int, int] = {}
    for _ in range(spare if offers else 0):
        at = offers[0][1]
        pieces[at] = pieces.get(at, 1) + 1
        heapq.heapreplace(offers, (-weights[at] / (pieces[at] + 1), at))
    return pieces
