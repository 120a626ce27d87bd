"""Building bins up from single values: ChiMerge and OneR."""

import math
from typing import Any

import numpy as np

from discerna._kernels.chance import chi_squared_evidence
from discerna._kernels.merge import merge_neighbours, one_rule_buckets
from discerna._kernels.order import counts_by_value
from discerna.cuts.by_column import Limits, check_cells, cut_each, places_of
from discerna.models.cuts import Cuts
from discerna.table.arrays import ROW_BITS, Array, Floats, sorted_distinct
from discerna.table.columns import OrderedColumn
from discerna.table.options import real
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.workers import Workers

_DEFAULT_ALPHA = 0.1


def chimerge_cuts(
    problem: Problem,
    workers: Workers,
    *,
    alpha: float | None = None,
    bins: Any = None,
    min_bin_size: Any = 0,
    fixed: Any = None,
) -> Cuts:
    """Merge the neighbours of lowest χ² until all pass `alpha`, or down to `bins` (Kerber)."""
    alpha = _DEFAULT_ALPHA if alpha is None and bins is None else alpha
    freedom = len(problem.target.classes) - 1
    bar = 0.0 if alpha is None else chi_squared_bar(real("alpha", alpha, 1e-300, 1), freedom)
    bar /= problem.table.rows_a_weight

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        values, counts, barriers = _by_value(problem, column, limits)
        locked = np.zeros(len(counts), np.uint8)
        locked[barriers - 1] = 1
        # Fixed cuts that part no values still make bins.
        most = limits.bins - len(limits.fixed) + len(barriers) if limits.bins else len(counts)
        firsts = merge_neighbours(counts, locked, bar, most, limits.least, True)
        firsts = firsts.compress(locked[firsts - 1] == 0)
        return cuts_between(column, values[firsts - 1], values[firsts])

    return cut_each(problem, workers, "chimerge", cut, bins, min_bin_size, fixed)


def oner_cuts(
    problem: Problem,
    workers: Workers,
    *,
    min_bucket: float = 6,
    bins: Any = None,
    min_bin_size: Any = 0,
    fixed: Any = None,
) -> Cuts:
    """Buckets whose majority has `min_bucket` rows, joined where their majorities agree (Holte)."""
    least = max(problem.least_weight("min_bucket", min_bucket), math.ulp(0))

    def cut(column: OrderedColumn, limits: Limits) -> Array:
        values, counts, barriers = _by_value(problem, column, limits)
        parts = zip([0, *barriers], np.split(counts, barriers), strict=True)
        firsts = np.concatenate([start + one_rule_buckets(part, least) for start, part in parts])
        return cuts_between(column, values[firsts - 1], values[firsts])

    return cut_each(problem, workers, "oner", cut, bins, min_bin_size, fixed)


def _by_value(
    problem: Problem, column: OrderedColumn, limits: Limits
) -> tuple[Array, Floats, Array]:
    """The distinct values, the class counts of each, and the values that follow a fixed cut."""
    entries, labels = column.order, problem.target.states
    values = column.values[entries.compress(entries > ROW_BITS) & ROW_BITS]
    check_cells(column, len(values), labels.cardinality)
    counts = np.zeros((len(values), labels.cardinality))
    counts_by_value(entries, labels.codes, problem.weights, counts)
    barriers = sorted_distinct(places_of(OrderedColumn(column.name, values), limits.fixed))
    return values, counts, barriers[(barriers > 0) & (barriers < len(values))]


def chi_squared_bar(alpha: float, freedom: int) -> float:
    """The statistic that χ² exceeds with probability `alpha`."""
    low, high, wanted = 0.0, 4.0 * freedom + 3000, -math.log(alpha)
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (
            (middle, high)
            if chi_squared_evidence(middle / 2, freedom / 2) < wanted
            else (low, middle)
        )
    return high
