"""The best next cut over all blocks and ordered columns, round after round."""

from typing import Any, NamedTuple

import numpy as np

from discerna._kernels import scan
from discerna._kernels.partition import Blocks
from discerna.table.arrays import ROW_BITS, TIE
from discerna.table.blocks import conflict, refine
from discerna.table.problem import Problem
from discerna.table.states import Coding
from discerna.table.workers import Workers

_COMPACT_BELOW = 0.8


class Cut(NamedTuple):
    """The cut just above `low` in `problem.ordered[column]`."""

    column: int
    low: Any
    gain: float


def uncut_codings(problem: Problem) -> list[Coding]:
    """What discerns rows before any cut does: nominal values, and missing from known."""
    gaps = (column.missing for column in problem.ordered)
    return [
        Coding(column.states.codes, column.states.cardinality) for column in problem.nominal
    ] + [Coding(missing.view(np.uint8), 2) for missing in gaps if missing is not None]


class CutScanner:
    """Holds the impure blocks, and each column's sort order less most rows that have left them."""

    def __init__(self, problem: Problem, blocks: Blocks, workers: Workers) -> None:
        self.blocks = blocks
        self._columns, self._rows, self._workers = problem.ordered, problem.rows, workers
        self._weights = problem.weights
        self._exact = problem.table.counts_whole_rows and problem.table.total < 1 << 26
        self._orders = workers.each(
            lambda column: column.order, self._columns, 1e-8 * self._rows * len(self._columns)
        )
        self._ordered_rows = self._rows
        self._sides = np.zeros(self._rows, np.uint8)

    def take_best(self) -> Cut | None:
        """Split every block by the cut that gains most; None if no cut gains."""
        if not len(self.blocks) or not self._columns:
            return None
        tie = 0.0
        if self._weights is not None and not self._exact:
            tie = TIE * conflict(self.blocks, self._weights)
        best = self._scan(tie)
        if best is None and tie:
            # What is left weighs too little to register beside the contradictions: count rows.
            self._weights = None
            return self.take_best()
        if best is None:
            return None
        index, gain, left = best
        order = self._orders[index]
        scan.mark_sides(order, left, self._sides)
        missing = self._columns[index].missing
        if missing is not None:
            self._sides[missing] = 0
        self.blocks = refine(self.blocks, [Coding(self._sides, 2)])
        return Cut(index, self._columns[index].values[order[left - 1] & ROW_BITS], gain)

    def _scan(self, tie: float) -> tuple[int, float, int] | None:
        live = len(self.blocks.rows)
        state = scan.ConflictScan(self.blocks, self._rows, self._weights)
        compact = live < _COMPACT_BELOW * self._ordered_rows

        def best_in(index: int) -> tuple[float, int]:
            if compact:
                self._orders[index] = state.live_rows(self._orders[index], live)
            return state.best_cut(self._orders[index], tie)

        seconds = 1e-9 * self._ordered_rows * len(self._columns)
        found = self._workers.each(best_in, list(range(len(self._columns))), seconds)
        if compact:
            self._ordered_rows = live
        most = max(gain for gain, _ in found)
        if most <= tie:
            return None
        return next(
            (j, gain, left) for j, (gain, left) in enumerate(found) if gain >= most - tie and left
        )
