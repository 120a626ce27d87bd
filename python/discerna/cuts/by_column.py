"""What the one-column methods share: a cap on bins, a smallest bin, and the user's own cuts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna._kernels.merge import merge_neighbours
from discerna.cuts.discernibility import check_room
from discerna.cuts.placing import as_cuts, count_bins, joined, place, read_cuts
from discerna.models.bin_table import BinCounts
from discerna.models.cuts import Cuts
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.columns import OrderedColumn
from discerna.table.counts import dense_counts
from discerna.table.options import optional_whole, real
from discerna.table.problem import Problem
from discerna.table.states import Coding, States
from discerna.table.workers import Workers

MOST_BINS = 1_000_000
_MOST_CELLS = 1 << 28


@dataclass(frozen=True)
class Limits:
    bins: int | None
    least: float
    fixed: Array


def cut_each(
    problem: Problem,
    workers: Workers,
    method: str,
    cut: Callable[[OrderedColumn, Limits], Array],
    bins: Any,
    min_bin_size: Any,
    fixed: Any,
) -> Cuts:
    """Each column's cuts by `cut`, with the fixed ones, merged until they are within the limits."""
    bins = optional_whole("bins", bins, 1, MOST_BINS)
    least = real("min_bin_size", min_bin_size, 0) * (1 - TIE)
    given = read_cuts(problem, fixed, "fixed=")
    check_room(given, bins)

    def one(task: tuple[OrderedColumn, Array]) -> tuple[Array, BinCounts]:
        column, limits = task[0].contiguous(), Limits(bins, least, task[1])
        known = column.missing is None or not column.missing.all()
        cuts = joined(column, cut(column, limits), limits.fixed) if known else limits.fixed
        if least or (bins is not None and len(cuts) >= bins):
            cuts = _within(problem, column, cuts, limits)
        return cuts, count_bins(problem, column, place(column, cuts).bins)

    tasks = list(zip(problem.ordered, given, strict=True))
    found = workers.each(one, tasks, 1e-8 * problem.rows * len(tasks))
    return as_cuts(problem, method, [cuts for cuts, _ in found], [counts for _, counts in found])


def _within(problem: Problem, column: OrderedColumn, cuts: Array, limits: Limits) -> Array:
    counts = class_counts(problem, column, place(column, cuts).bins)[:-1]
    # A fixed cut is the highest of those that are not above it.
    locked = np.zeros(len(counts), np.uint8)
    locked[places_of(OrderedColumn(column.name, cuts), limits.fixed) - 1] = 1
    firsts = merge_neighbours(counts, locked, 0, limits.bins or len(counts), limits.least, False)
    return cuts.take(firsts - 1)


def places_of(column: OrderedColumn, cuts: Array) -> Array:
    """How many known values are at most each cut."""
    if not len(cuts):
        return np.empty(0, np.intp)
    return np.cumsum(np.bincount(column.bins(cuts), minlength=len(cuts)))[: len(cuts)]


def class_counts(problem: Problem, column: OrderedColumn, codes: States | Coding) -> Floats:
    """The rows of each class under each code."""
    if codes.cardinality * len(problem.target.classes) > _MOST_CELLS:
        raise ValueError(
            f"column {column.name!r} has {codes.cardinality:,} values for "
            f"{len(problem.target.classes):,} classes, and this method holds at most "
            f"{_MOST_CELLS:,} counts; round the column, or use mdlp"
        )
    return dense_counts([codes, problem.target.states], problem.rows, problem.weights)
