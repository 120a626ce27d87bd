"""What the one-column methods share: a cap on bins, a smallest bin, and the user's own cuts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.merge import merge_neighbours
from discerna.cuts.placing import as_cuts, bin_counts, check_room, joined, read_cuts
from discerna.models.cuts import Cuts
from discerna.table.arrays import Array
from discerna.table.batches import each_column
from discerna.table.columns import OrderedColumn
from discerna.table.counts import Seen, dense_counts
from discerna.table.options import optional_whole
from discerna.table.problem import Problem
from discerna.table.states import Coding
from discerna.table.workers import Workers

MOST_BINS = 1_000_000
_MOST_CELLS = 1 << 28


class Limits(NamedTuple):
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
    least = problem.least_weight("min_bin_size", min_bin_size)
    given = read_cuts(problem, fixed, "fixed=")
    check_room(given, bins)

    parts = problem.parts

    def one(j: int, column: OrderedColumn) -> tuple[Array, Seen, Array]:
        limits = Limits(bins, least, given[j])
        known = column.missing is None or not column.missing.all()
        cuts = joined(column, cut(column, limits), limits.fixed) if known else limits.fixed
        return cuts, parts.seen([parts.bins(column, cuts), problem.target.coding]), column.span()

    found = each_column(one, problem.ordered, workers, 1e-8 * problem.rows * len(given))
    all_cuts, counts = [], []
    sums = parts.add_up([seen for _, seen, _ in found])
    for column, fixed, (cuts, _, span), seen in zip(
        problem.ordered, given, found, sums, strict=True
    ):
        if least or (bins is not None and len(cuts) >= bins):
            cuts, seen = _within(column, cuts, seen, Limits(bins, least, fixed))
        all_cuts.append(cuts)
        counts.append(bin_counts(problem, seen, span))
    return as_cuts(problem, method, all_cuts, counts)


def _within(column: OrderedColumn, cuts: Array, seen: Seen, limits: Limits) -> tuple[Array, Seen]:
    """The cuts and their counts, once bins are merged to fit the limits."""
    bins, labels = map(Coding, seen.codes, seen.cardinalities)
    check_cells(column, *seen.cardinalities)
    counts = dense_counts([bins, labels], len(seen.counts), seen.counts)[:-1]
    # A fixed cut is the highest of those that are not above it.
    locked = np.zeros(len(counts), np.uint8)
    locked[places_of(OrderedColumn(column.name, cuts), limits.fixed) - 1] = 1
    firsts = merge_neighbours(counts, locked, 0, limits.bins or len(counts), limits.least, False)
    merged = np.searchsorted(np.append(firsts, [len(counts)]), bins.codes, "right").astype("u4")
    seen = Seen.of([Coding(merged, len(firsts) + 2), labels], len(merged), seen.counts)
    return cuts.take(firsts - 1), seen


def places_of(column: OrderedColumn, cuts: Array) -> Array:
    """How many known values are at most each cut."""
    if not len(cuts):
        return np.empty(0, np.intp)
    return np.cumsum(np.bincount(column.bins(cuts), minlength=len(cuts)))[: len(cuts)]


def check_cells(column: OrderedColumn, values: int, classes: int) -> None:
    if values * classes > _MOST_CELLS:
        raise ValueError(
            f"column {column.name!r} has {values:,} values for {classes:,} classes, and this "
            f"method holds at most {_MOST_CELLS:,} counts; give candidates=, or use mdlp"
        )
