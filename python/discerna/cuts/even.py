"""Bins of equal width or equal count. These need no target."""

import math
from typing import Any

import numpy as np

from discerna.cuts.by_column import MOST_BINS, Limits, cut_each
from discerna.cuts.placing import every_cut
from discerna.models.cuts import Cuts
from discerna.table.arrays import Array
from discerna.table.columns import OrderedColumn
from discerna.table.even_bins import width_edges
from discerna.table.options import whole
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.states import exact_as_floats
from discerna.table.workers import Workers


def width_cuts(
    problem: Problem, workers: Workers, *, bins: Any = 5, min_bin_size: Any = 0, fixed: Any = None
) -> Cuts:
    """Equal lengths between the finite extremes."""
    bins = whole("bins", bins)

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        if column.has_fewer_values(bins):
            return every_cut(column)
        span = column.span()
        if span.dtype.kind in "iu" and column.categories is None and exact_as_floats(span):
            column = OrderedColumn(column.name, span.astype(np.float64))
        edges = _tidied(width_edges(column, bins))
        fresh = edges < span[1]
        fresh[1:] &= edges[:-1] < edges[1:]
        return edges.compress(fresh)

    return cut_each(problem, workers, "width", cut, bins, min_bin_size, fixed)


def quantile_cuts(
    problem: Problem, workers: Workers, *, bins: Any = 5, min_bin_size: Any = 0, fixed: Any = None
) -> Cuts:
    """Counts as equal as ties allow."""
    bins = whole("bins", bins, 1, MOST_BINS)
    gaps_of = problem.parts.quantiles(problem.ordered, bins, fill=True)

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        return cuts_between(column, *gaps_of(column))

    return cut_each(problem, workers, "quantile", cut, bins, min_bin_size, fixed)


def _tidied(edges: Array) -> Array:
    """Edges without the noise of binary arithmetic: 5.74, not 5.739999999999999."""
    if edges.dtype != np.float64 or not len(edges):
        return edges
    step = edges[1] / 2 - edges[0] / 2 if len(edges) > 1 else abs(edges[0]) * 1e-6
    if not 1e-290 < step < 1e290:
        return edges
    digits = 9 - math.floor(math.log10(step))
    return np.array([round(edge, digits) + 0.0 for edge in edges.tolist()])
