"""Menzies' forest: at each node, one exit on the best plan range and one on the best monitor."""

import math
from collections.abc import Callable

import numpy as np

from discerna._kernels.merge import merge_ranges
from discerna._kernels.polar import node_bins
from discerna.frugal.aims import Aim, ClassAim, GoalAim, Stem
from discerna.frugal.halving import Halver
from discerna.models.frugal_tree import FrugalTree
from discerna.rules.ranges import Tiling, best_ranges, tile_line, tile_values
from discerna.rules.scores import score_lens
from discerna.table.arrays import ROW_BITS, Array, Floats, Mask
from discerna.table.batches import each_column
from discerna.table.columns import NominalColumn, OrderedColumn
from discerna.table.counts import dense_counts
from discerna.table.problem import Problem
from discerna.table.states import Coding
from discerna.table.workers import Workers

MOST_TREES = 4096
_GONE = 2


def polarize(
    problem: Problem,
    aim: Aim,
    max_depth: int | None,
    least: float,
    cohen: float,
    support: float,
    seed: int,
    workers: Workers,
) -> list[FrugalTree]:
    rest_of = _splitter(problem, aim, seed, workers)
    tiler = _Tiler(problem, cohen, workers)
    trees: list[FrugalTree] = []
    waiting = [(Stem(np.ones(problem.rows, bool)), tiler.orders)]
    while waiting:
        stem, orders = waiting.pop()
        rows, branches = np.flatnonzero(stem.remaining), []
        size = len(rows) if problem.weights is None else problem.weights[rows].sum()
        large = size * tiler.scale > 2 * math.sqrt(problem.table.total * tiler.scale)
        rest = rest_of(rows) if large and len(stem.exits) != max_depth else None
        if rest is not None and rest.any() and not rest.all():
            halves = np.full(problem.rows, _GONE, np.uint8)
            halves[rows] = rest
            tilings, orders, totals = tiler.tile(halves, orders)
            for exit_, score in ((0, "monitor"), (1, "plan")):
                lens = score_lens(score, support, totals[0], totals[1])
                lens = lens._replace(least_rows=max(lens.least_rows, least))
                for best in best_ranges(tilings, lens, 1, workers):
                    if best.score > 0 and size - sum(best.counts) >= least:
                        branches.append((stem.grown(problem, aim, best.condition, exit_), orders))
        if not branches:
            trees.append(stem.finished(aim))
        waiting += branches
        if len(trees) + len(waiting) > MOST_TREES:
            raise ValueError(
                f"the forest has over {MOST_TREES:,} trees; set max_depth to 12 or less"
            )
    return trees


def _splitter(
    problem: Problem, aim: Aim, seed: int, workers: Workers
) -> Callable[[Array], Mask | None]:
    if isinstance(aim, ClassAim):
        others = problem.target.states.codes != aim.goal.index
        return lambda rows: others[rows]
    assert isinstance(aim, GoalAim)
    return Halver(problem, aim.rows, np.random.default_rng(seed), workers).rest


class _Tiler:
    """The ranges of every column in one node, from its parent's sort orders."""

    def __init__(self, problem: Problem, cohen: float, workers: Workers) -> None:
        self._problem, self._cohen, self._workers = problem, cohen, workers
        # Fractional weights have no unit, so square roots are taken of them at a mean of 1.
        self.scale = problem.table.rows_a_weight
        self._seconds = 5e-9 * problem.rows * len(problem.columns)

        def read(_: int, column: OrderedColumn) -> tuple[Floats, Array]:
            return np.ascontiguousarray(column.floats(), np.float64), column.order

        found = each_column(read, problem.ordered, workers, 2 * self._seconds)
        names = [column.name for column in problem.ordered]
        self._values = {name: values for name, (values, _) in zip(names, found, strict=True)}
        self.orders = {name: order for name, (_, order) in zip(names, found, strict=True)}

    def tile(
        self, halves: Array, orders: dict[str, Array]
    ) -> tuple[list[Tiling], dict[str, Array], list[float]]:
        """(each column's ranges, the node's own orders, the rows in its best and rest)"""
        problem, weights, own_orders = self._problem, self._problem.weights, {}
        by_half = Coding(halves, 3)
        totals: Floats = dense_counts([by_half], problem.rows, weights)[:2]
        least = math.sqrt(totals.sum() * self.scale) / self.scale

        def tile(j: int) -> Tiling:
            column = problem.columns[j]
            if isinstance(column, NominalColumn):
                codes = Coding(column.states.codes, len(column.states.levels) + 1)
                return tile_values(
                    column, dense_counts([codes, by_half], problem.rows, weights)[:, :2]
                )
            name = column.name
            order, stops, counts = node_bins(
                orders[name], self._values[name], halves, weights, least, self._cohen
            )
            own_orders[name] = order
            ends, merged = merge_ranges(counts, 0)
            if column.missing is not None:
                merged += totals - merged.sum(axis=0)

            def gaps() -> tuple[Array, Array]:
                places = stops[ends[:-1] - 1]
                lows, highs = column.values[order[[places - 1, places]] & ROW_BITS]
                return lows, highs

            return tile_line(column, merged, gaps)

        return (
            self._workers.each(tile, range(len(problem.columns)), self._seconds),
            own_orders,
            totals.tolist(),
        )
