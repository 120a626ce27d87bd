"""Cutting a column at its best point, and each part again: by MDLP or by Gini."""

import heapq
import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from discerna._kernels.impurity import block_impurities
from discerna.cuts.by_column import Limits, cut_each, places_of
from discerna.models.cuts import Cuts
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.columns import OrderedColumn
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.sorted_rows import SortedRows, sorter
from discerna.table.workers import Workers

Test = Callable[[float, Floats, Floats], bool]


def mdlp_cuts(
    problem: Problem,
    workers: Workers,
    *,
    bins: Any = None,
    min_bin_size: Any = 0,
    fixed: Any = None,
) -> Cuts:
    """By entropy gain, while a cut pays for its own description (Fayyad and Irani)."""
    sort, pays = sorter(problem, "entropy"), partial(_pays, problem.table.rows_a_weight)

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        return _best_first(column, sort(column), "entropy", pays, limits, workers)

    return cut_each(problem, workers, "mdlp", cut, bins, min_bin_size, fixed)


def gini_cuts(
    problem: Problem, workers: Workers, *, bins: Any = 5, min_bin_size: Any = 0, fixed: Any = None
) -> Cuts:
    """By Gini gain, the largest first, up to `bins`."""
    sort = sorter(problem, "gini")

    def gains(gain: float, left: Floats, right: Floats) -> bool:
        return bool(gain > TIE * (left.sum() + right.sum()))

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        return _best_first(column, sort(column), "gini", gains, limits, workers)

    return cut_each(problem, workers, "gini", cut, bins, min_bin_size, fixed)


def _pays(scale: float, gain: float, left: Floats, right: Floats) -> bool:
    gain, parts = gain * scale, np.array([left + right, left, right]) * scale
    costs = block_impurities(
        parts.ravel(), np.arange(4, dtype="u4") * len(left), "entropy"
    ).tolist()
    sizes, classes = parts.sum(axis=1).tolist(), (parts > 0).sum(axis=1).tolist()
    whole, *halves = (k * cost / size for k, cost, size in zip(classes, costs, sizes, strict=True))
    cost = math.log(max(sizes[0] - 1, 1)) + math.log(3 ** classes[0] - 2) - whole + sum(halves)
    return bool(gain > max(cost, 0) + TIE * sizes[0])


def _best_first(
    column: OrderedColumn,
    rows: SortedRows,
    kind: str,
    accept: Test,
    limits: Limits,
    workers: Workers,
) -> Array:
    offers: list[tuple[float, int, int, int, Floats, Floats]] = []

    def offer(start: int, stop: int, counts: Floats) -> None:
        mixed = np.count_nonzero(counts) > 1
        found = rows.best_cut(start, stop, counts, kind, limits.least) if mixed else None
        if found is None:
            return
        if found.place - start < stop - found.place:
            left = rows.class_counts(start, found.place)
        else:
            left = counts - rows.class_counts(found.place, stop)
        if accept(found.gain, left, counts - left):
            # Rounded, so that equal gains go to the lower cut.
            key = -float(f"{found.gain:.11g}")
            heapq.heappush(offers, (key, found.place, start, stop, left, counts - left))

    for start, stop in pairwise([0, *places_of(rows.column, limits.fixed).tolist(), len(rows)]):
        offer(start, stop, rows.class_counts(start, stop))
    places: list[int] = []
    while offers and len(places) + len(limits.fixed) + 1 != limits.bins:
        _, place, start, stop, left, right = heapq.heappop(offers)
        workers.check()
        places.append(place)
        offer(start, place, left)
        offer(place, stop, right)
    firsts = np.sort(np.array(places, np.intp))
    return cuts_between(column, rows.values(firsts - 1), rows.values(firsts))
