"""The best next cut over all blocks and ordered columns, round after round."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from discerna._kernels import scan
from discerna._kernels.partition import Blocks
from discerna._kernels.tallies import Tallies
from discerna.table.arrays import TIE, Array
from discerna.table.problem import Problem
from discerna.table.states import Coding
from discerna.table.workers import Workers


class Cut(NamedTuple):
    """The cut just above the value of `row` in `problem.ordered[column]`."""

    column: int
    row: int
    gain: float


def uncut_codings(problem: Problem) -> list[Coding]:
    """What discerns rows before any cut does: nominal values, and missing from known."""
    gaps = (column.missing for column in problem.ordered)
    return [
        Coding(column.states.codes, column.states.cardinality) for column in problem.nominal
    ] + [Coding(missing.view(np.uint8), 2) for missing in gaps if missing is not None]


class CutScanner:
    """Holds the impure blocks, and each column's sort order less the rows that have left them."""

    def __init__(self, problem: Problem, blocks: Blocks, workers: Workers) -> None:
        self._columns, self._workers = problem.ordered, workers
        self._weighted, self._total = problem.weights is not None, problem.table.total
        self._tallies = Tallies(blocks, problem.rows, problem.weights)
        self._orders = [column.order for column in self._columns]
        self._slices: dict[int, tuple[Array, Array]] = {}
        self._shortened: dict[int, Array] = {}
        self._among: list[int] = []
        self._sides = np.zeros(problem.rows, np.uint8)

    def conflict(self) -> float:
        return self._tallies.conflict()

    def best(self, among: list[int], criterion: str) -> Cut | None:
        """The cut in these columns that gains most; None if none discerns anything more."""
        if not self._tallies.live_rows or not among:
            return None
        self._among = among
        # Where a criterion sees no gain (XOR; weights too light to register), pairs of rows do.
        if criterion != "conflict" and (cut := self._by_weight(criterion, TIE * self._total)):
            return cut
        if self._weighted and (cut := self._by_weight("conflict", TIE * self.conflict())):
            return cut
        if not self._weighted and scan.slices_pay(self._tallies) and not self._shortened:
            return self._by_slices()
        self._slices.clear()
        cut = self._shortening(scan.best_by_count, tie=0)
        return cut._replace(gain=0.0) if cut and criterion != "conflict" else cut

    def split(self, cut: Cut) -> None:
        """Split every block by the cut that `best` has just given."""
        scan.mark_sides(self._orders[cut.column], cut.row, self._sides)
        missing = self._columns[cut.column].missing
        if missing is not None:
            self._sides[missing] = 0
        self._tallies.split(self._sides)

    def _by_weight(self, kind: str, tie: float) -> Cut | None:
        return self._shortening(
            partial(scan.best_by_weight, kind=kind, total=self._total, tie=tie), tie
        )

    def _shortening(self, run: Callable[..., tuple[float, int, int]], tie: float) -> Cut | None:
        def best_in(j: int) -> tuple[float, int]:
            if j not in self._shortened:
                self._shortened[j] = np.empty(self._tallies.live_rows + 1, np.uint32)
            gain, row, kept = run(self._tallies, self._orders[j], self._shortened[j])
            self._orders[j] = self._shortened[j][1 : kept + 1]
            return gain, row

        return self._best_of(best_in, tie)

    def _by_slices(self) -> Cut | None:
        gains = [0]

        def best_in(j: int) -> tuple[float, int]:
            if j not in self._slices:
                self._slices[j] = scan.slices_of(self._orders[j], self._tallies.rows)
            # The bar only rules out worse cuts, so the order of the threads cannot matter.
            gain, row = scan.best_by_slices(
                self._tallies, self._orders[j], *self._slices[j], gains[0]
            )
            gains[0] = max(gains[0], gain)
            return gain, row

        return self._best_of(best_in, 0)

    def _best_of(self, best_in: Callable[[int], tuple[float, int]], tie: float) -> Cut | None:
        seconds = 1e-9 * self._tallies.live_rows * len(self._columns)
        found = self._workers.each(best_in, self._among, seconds)
        bar = max(gain for gain, _ in found) - tie
        cuts = (
            Cut(j, row, gain)
            for j, (gain, row) in zip(self._among, found, strict=True)
            if row >= 0 and gain >= bar
        )
        return next(cuts, None)
