"""Conditional entropies of column tuples, over the whole table or in each of many leaves."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discerna._kernels import bitset, encode
from discerna._kernels.partition import Blocks
from discerna._kernels.tuples import Scorer, Shortlists
from discerna.table.arrays import Array, Floats, code_type
from discerna.table.lazy import lazy
from discerna.table.problem import Problem
from discerna.table.states import code_columns
from discerna.table.workers import Workers

_TASK_SECONDS = 0.02
_MOST_PLANE_BYTES = 1 << 31
_MOST_REPEATS = 64
_LEAST_ROWS_A_CLASS = 8


class _Task(NamedTuple):
    first_leaf: int
    last_leaf: int
    parents: Array
    low: int
    high: int


class TupleCounts:
    """A problem's candidate columns, laid out for counting. Tuples number them in name order.

    Inside, columns go from narrow to wide, so that those worth counting on bitsets come first.
    """

    def __init__(self, problem: Problem) -> None:
        self.names = problem.names
        self._states = [column.states for column in problem.columns]
        self._target, self._weights, self._rows = problem.target, problem.weights, problem.rows
        self._total, self._whole = problem.table.total, problem.table.counts_whole_rows
        cardinalities = np.array([states.cardinality for states in self._states])
        self._numbers = np.argsort(cardinalities, kind="stable").astype(np.int32)
        self._cardinalities = cardinalities[self._numbers]
        # The last entry sends the -1 of a free place to itself.
        self._places = np.append(np.argsort(self._numbers), [-1]).astype(np.int32)
        self._source = code_columns([self._states[j] for j in self._numbers], self._rows)
        self.root = self._target.root

    @staticmethod
    def of(problem: Problem) -> "TupleCounts":
        """The layout, which a table keeps for the next search of this target and these columns."""
        key = _Identity(problem), bitset.kernel_path()
        return problem.table.keep("tuples", key, lambda: TupleCounts(problem))

    def seconds_for_all(self, size: int) -> float:
        """A fixed estimate, the same on every machine, of scoring every tuple of this size."""
        return self._seconds(size, self._total if self._whole else self._rows, self._whole)

    def real_seconds_for_all(self, size: int) -> float:
        """The same, but not pretending that whole weights are repeated rows."""
        return min(self.seconds_for_all(size), self._seconds(size, self._rows, False))

    def _seconds(self, size: int, rows: float, on_bitsets: bool) -> float:
        columns = len(self.names)
        tuples = float(min(math.comb(columns, size), 10**30))
        parents = float(min(math.comb(columns - 1, size - 1), 10**30))
        values = float(self._cardinalities.mean())
        cells = math.exp(min(size * math.log(values), 100))
        terms = min(cells * (len(self._target.classes) + 1), 2 * rows)
        nanoseconds = tuples * (0.4 * rows + terms + 10) + parents * (2.5 * rows + 500)
        if on_bitsets and cells <= 256 * values and values <= 16:
            words = cells * (1 - 1 / values) ** 2 * rows / 64
            on_planes = tuples * (0.1 * words + terms + 10) + parents * (words + 500)
            nanoseconds = min(nanoseconds, on_planes)
        return nanoseconds * 1e-9

    def score_all(
        self, leaves: Blocks, size: int, places: int, varying_only: bool, workers: Workers
    ) -> Shortlists:
        """Each leaf's best tuples of this size, out of all."""
        columns = len(self.names)
        if size == 1:
            return self.extend(
                leaves, np.empty((len(leaves), 1, 0), np.int32), places, varying_only, workers
            )
        share = len(leaves.rows) / self._rows
        seconds = share * self._seconds(
            size, self._rows, leaves is self.root and self._weights is None
        )
        count = math.comb(columns - 1, size - 1)
        groups = _leaf_groups(leaves, seconds)
        batches = min(count, math.ceil(seconds / len(groups) / _TASK_SECONDS))
        batch = min(math.ceil(count / batches), 1 << 16)

        def tasks() -> Iterator[_Task]:
            for first, last in groups:
                parents = itertools.combinations(range(columns - 1, 0, -1), size - 1)
                for _ in range(0, count, batch):
                    flat = itertools.chain.from_iterable(itertools.islice(parents, batch))
                    some = np.fromiter(flat, np.int32).reshape(-1, size - 1)
                    yield _Task(
                        first, last, np.broadcast_to(some, (last - first, *some.shape)), 0, columns
                    )

        steps = len(groups) * math.ceil(count / batch)
        return self._run(leaves, tasks(), steps, seconds, size, places, True, varying_only, workers)

    def extend(
        self, leaves: Blocks, parents: Array, places: int, varying_only: bool, workers: Workers
    ) -> Shortlists:
        """Each leaf's best tuples among its `parents[leaf]`, each extended by one more column."""
        columns, (_, slots, size) = len(self.names), parents.shape
        inner = self._places[parents]
        seconds = 0.3e-9 * slots * columns * (len(leaves.rows) + 40 * len(leaves))
        groups = _leaf_groups(leaves, seconds)
        pieces = math.ceil(seconds / len(groups) / _TASK_SECONDS)
        slot_step = math.ceil(slots / pieces)
        column_step = max(64, math.ceil(columns / math.ceil(pieces / slots)))
        tasks = [
            _Task(
                first,
                last,
                inner[first:last, slot : slot + slot_step],
                low,
                min(low + column_step, columns),
            )
            for first, last in groups
            for slot in range(0, slots, slot_step)
            for low in range(0, columns, column_step)
        ]
        return self._run(
            leaves, iter(tasks), len(tasks), seconds, size + 1, places, False, varying_only, workers
        )

    def entropies(self, tuples: Array) -> Floats:
        """The target's conditional entropy over the whole table, given each of these tuples."""
        inner = np.ascontiguousarray(np.sort(self._places[tuples])[:, ::-1])
        return self._scorer(self.root, 0, 1, tuples.shape[1]).entropies(inner)

    def entropies_with(self, parent: list[int]) -> Floats:
        """The same, given these columns together with each column in turn."""
        scorer = self._scorer(self.root, 0, 1, len(parent) + 1)
        return scorer.entropies_with(self._places[parent])[self._places[:-1]]

    def costs_left(self, leaves: Blocks, by_conflict: bool, workers: Workers) -> Floats:
        """What each column would leave in all the leaves: conflict, or else size times entropy."""
        seconds = 0.4e-9 * len(self.names) * len(leaves.rows)
        total = len(leaves.rows) if self._weights is None else self._weights[leaves.rows].sum()

        def run(group: tuple[int, int]) -> Floats:
            scorer = Scorer(
                self._source, lambda: self._matrix, None, self._weights, leaves, *group, 1
            )
            return scorer.costs_left(total, by_conflict)

        _ = self._matrix  # made once, before the threads ask
        left: Floats = np.sum(workers.each(run, _leaf_groups(leaves, seconds), seconds), axis=0)
        return left[self._places[:-1]]

    def split(self, leaves: Blocks, tuples: Array) -> tuple[Blocks, Array, Array]:
        """Split each leaf by its tuple, padded with -1: (parts, leaf of each, state of each)."""
        parts, origins = leaves, np.arange(len(leaves))
        # A shorter tuple repeats its first column, which splits no further.
        inner = self._places[np.where(tuples < 0, tuples[:, :1], tuples)]
        for chosen in inner.T:
            parts, parents = parts.split(self._source, chosen[origins].view(np.uint32), True)
            origins = origins[parents]
        states = self._matrix[parts.rows[parts.starts[:-1], None], inner[origins]]
        return parts, origins, states.astype(np.uint32)

    def _run(
        self,
        leaves: Blocks,
        tasks: Iterator[_Task],
        count: int,
        seconds: float,
        size: int,
        places: int,
        below_parent: bool,
        varying_only: bool,
        workers: Workers,
    ) -> Shortlists:
        def run(task: _Task) -> tuple[int, Shortlists]:
            scorer = self._scorer(leaves, task.first_leaf, task.last_leaf, size)
            below = below_parent and size > 1
            return task.first_leaf, scorer.extend(
                task.parents, self._numbers, places, task.low, task.high, below, varying_only
            )

        if leaves is self.root:
            _ = self._planes  # made once, before the threads ask
        results = workers.map(run, tasks, count, seconds)
        if count == 1:
            return next(results)[1]
        best = Shortlists(len(leaves), places, size)
        for first_leaf, some in results:
            best.merge(some, first_leaf)
        return best

    def _scorer(self, leaves: Blocks, first: int, last: int, size: int) -> Scorer:
        planes = self._planes if leaves is self.root else None
        return Scorer(
            self._source, lambda: self._matrix, planes, self._weights, leaves, first, last, size
        )

    @lazy
    def _matrix(self) -> Array:
        matrix = np.empty((self._rows, len(self.names)), code_type(self._cardinalities[-1]))
        encode.interleave(self._source, matrix)
        return matrix

    @lazy
    def _planes(self) -> bitset.Planes | None:
        """Bitsets of the narrow columns. A row of whole weight w sets w bits."""
        classes, total = len(self._target.classes), self._total
        if not self._whole or total > min(
            _MOST_REPEATS * self._rows, 1 << 28 if self._weights is not None else total
        ):
            return None
        plane_bytes = np.cumsum(self._cardinalities - 1) * (total / 8 + 8 * classes)
        narrow = (self._cardinalities <= bitset.most_values()) & (plane_bytes < _MOST_PLANE_BYTES)
        if not narrow.any() or total < _LEAST_ROWS_A_CLASS * classes:
            return None
        block = self.root
        if self._weights is not None:
            repeats = self._weights[block.rows].astype(np.intp)
            starts = np.array([0, total], np.uint32)
            block = Blocks(block.rows.repeat(repeats), block.labels.repeat(repeats), starts)
        return bitset.Planes(self._source, int(narrow.sum()), block, classes)


class _Identity:
    """Equal for two problems on one table if they have the same candidates and class codes."""

    def __init__(self, problem: Problem) -> None:
        self.names, self.labels = problem.names, problem.target.labels

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Identity)
            and self.names == other.names
            and (self.labels is other.labels or np.array_equal(self.labels, other.labels))
        )

    def __hash__(self) -> int:
        return hash(tuple(self.names))


def _leaf_groups(leaves: Blocks, seconds: float) -> list[tuple[int, int]]:
    """Runs of leaves that each make about one task."""
    if len(leaves) == 1 or seconds <= _TASK_SECONDS / 4:
        return [(0, len(leaves))]
    rows = np.linspace(0, len(leaves.rows), math.ceil(4 * seconds / _TASK_SECONDS) + 1)
    return list(itertools.pairwise(np.unique(np.searchsorted(leaves.starts, rows)).tolist()))
