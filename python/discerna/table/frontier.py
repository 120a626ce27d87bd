"""The open nodes of a binary tree, and the best split of each, a whole level at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discerna._kernels import frontier
from discerna._kernels.impurity import log_table
from discerna.table.arrays import Array, Floats
from discerna.table.batches import sort_all
from discerna.table.columns import OrderedColumn
from discerna.table.problem import Problem
from discerna.table.sorted_rows import NO_TABLE
from discerna.table.states import code_columns
from discerna.table.workers import Workers

NO_SPLIT = -1


class OpenNode(NamedTuple):
    place: int
    number: int
    rows: Array
    gain: float


class Decisions(NamedTuple):
    """Of each node. A split with neither rows to cut between nor values tests "is known"."""

    parents: Array
    columns: Array
    missing_sides: Array
    """0 for left, 1 for right."""
    neighbours: Array
    """The rows whose values a cut goes between; -1 for other tests."""
    values: Array
    """Rows of (node, code) for the values that go left, in order."""
    class_counts: tuple[Array, Array, Floats]


class Frontier:
    """Each ordered column's sort order is kept divided into a run for each open node."""

    def __init__(
        self, problem: Problem, kind: str, least: float, telling: float, workers: Workers
    ) -> None:
        self.kind, self.least, self._workers = kind, least, workers
        self._width = len(problem.columns)
        sort_all(problem.ordered, workers)
        self._kernel = frontier.Frontier(
            [
                column.order.copy()
                if isinstance(column, OrderedColumn)
                else (code_columns([column.states], problem.rows), len(column.states.levels))
                for column in problem.columns
            ],
            problem.target.root,
            code_columns([problem.target.states], problem.rows),
            problem.weights,
            kind,
            least,
            log_table(problem.rows + 1) if kind == "entropy" else NO_TABLE,
            telling,
        )

    def __len__(self) -> int:
        return len(self._kernel)

    def choose(self) -> None:
        """Find each open node's best split."""
        kernel = self._kernel
        seconds = 4e-9 * int(kernel.starts[len(kernel)]) + 5e-8 * len(kernel)
        self._workers.each_slice(kernel.search, self._width, seconds)
        kernel.choose()

    def splitting(self) -> Iterator[OpenNode]:
        kernel = self._kernel
        for place in range(len(kernel)):
            number, gain = kernel.chosen(place)
            if gain >= 0:
                rows = kernel.rows[kernel.starts[place] : kernel.starts[place + 1]]
                yield OpenNode(place, number, rows, gain)

    def replace(self, node: OpenNode, sides: Array, missing_side: int) -> None:
        """Split a node's rows to these sides instead."""
        self._kernel.sides[node.rows] = sides
        self._kernel.replace(node.place, missing_side)

    def descend(self) -> None:
        self._kernel.descend()

    def decisions(self) -> Decisions:
        fields, classes, counts = self._kernel.result()
        starts = np.append(fields[:, 5], [len(counts)]).astype(np.uint32)
        values = np.concatenate([np.empty((0, 2), np.intp), *self._kernel.listed])
        parents, columns, missing_sides = fields.T[:3]
        cells = starts, classes, counts
        return Decisions(parents, columns, missing_sides, fields[:, 3:5], values, cells)
