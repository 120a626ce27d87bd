"""Conditional entropies of column tuples, over the whole table or in each of many leaves."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.tuples import Shortlists
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.blocks import AnyBlocks
from discerna.table.problem import Problem
from discerna.table.workers import Workers


class Task(NamedTuple):
    """Extend parents[leaf - first_leaf] by each of the columns low..high, in some leaves."""

    first_leaf: int
    last_leaf: int
    parents: Array
    low: int
    high: int


class Handicap(NamedTuple):
    """What keeps tuples of many states from winning by chance; see `Shortlists.raised`."""

    entropies: Floats
    """Each leaf's own."""
    rates: Floats
    """The nats that each further state removes by chance."""

    @staticmethod
    def of(entropies: Floats, classes: Array, rows: Floats) -> "Handicap":
        """By Miller and Madow's bias, and 40% more, which states of a few rows can reach."""
        return Handicap(np.maximum(entropies, TIE), 0.7 * (classes - 1) / rows)


class Level(NamedTuple):
    """What the tasks that score tuples of one size have in common."""

    size: int
    places: int
    below_parent: bool
    """Whether a parent takes only the columns before its last, so that no tuple comes twice."""
    varying_only: bool
    tasks: int
    seconds: float
    handicap: Handicap | None


class TupleCounts(ABC):
    """Shares out the scoring of tuples, which number a problem's columns in name order.

    Inside, columns go from narrow to wide: that at inner place p is `_numbers[p]`.
    """

    def __init__(self, problem: Problem) -> None:
        self.names, self.root = problem.names, problem.target.root
        self._classes, self._rows = len(problem.target.classes), problem.rows
        self._total, self._whole = problem.table.total, problem.table.counts_whole_rows
        self._weighted = problem.weights is not None
        cardinalities = np.array([column.states.cardinality for column in problem.columns])
        self._numbers = np.argsort(cardinalities, kind="stable").astype(np.int32)
        self._cardinalities = cardinalities[self._numbers]
        # The last entry sends the -1 of a free place to itself.
        self._places = np.append(np.argsort(self._numbers), [-1]).astype(np.int32)

    @staticmethod
    def of(problem: Problem) -> "TupleCounts":
        if problem.parts.spread:
            from discerna.table.spread.tuple_counts import SummedTupleCounts

            return SummedTupleCounts(problem)
        from discerna.table.row_tuple_counts import RowTupleCounts

        return RowTupleCounts.kept_for(problem)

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
        terms = min(cells * (self._classes + 1), 2 * rows)
        nanoseconds = tuples * (0.4 * rows + terms + 10) + parents * (2.5 * rows + 500)
        if on_bitsets and cells <= 256 * values and values <= 16:
            words = cells * (1 - 1 / values) ** 2 * rows / 64
            on_planes = tuples * (0.1 * words + terms + 10) + parents * (words + 500)
            nanoseconds = min(nanoseconds, on_planes)
        return nanoseconds * 1e-9

    def score_all(
        self,
        leaves: AnyBlocks,
        size: int,
        places: int,
        varying_only: bool,
        handicap: Handicap | None,
        workers: Workers,
    ) -> Shortlists:
        """Each leaf's best tuples of this size, out of all."""
        columns = len(self.names)
        if size == 1:
            return self.extend(
                leaves,
                np.empty((len(leaves), 1, 0), np.int32),
                places,
                varying_only,
                handicap,
                workers,
            )
        on_bitsets = leaves is self.root and not self._weighted
        seconds = leaves.starts[-1] / self._rows * self._seconds(size, self._rows, on_bitsets)
        count = math.comb(columns - 1, size - 1)
        groups, pieces = self._shares(leaves, size, math.comb(columns, size), seconds)
        batch = min(math.ceil(count / min(count, pieces)), 1 << 16)

        def tasks() -> Iterator[Task]:
            for first, last in groups:
                parents = itertools.combinations(range(columns - 1, 0, -1), size - 1)
                for _ in range(0, count, batch):
                    flat = itertools.chain.from_iterable(itertools.islice(parents, batch))
                    some = np.fromiter(flat, np.int32).reshape(-1, size - 1)
                    yield Task(
                        first, last, np.broadcast_to(some, (last - first, *some.shape)), 0, columns
                    )

        steps = len(groups) * math.ceil(count / batch)
        level = Level(size, places, True, varying_only, steps, seconds, handicap)
        return self._best(leaves, tasks(), level, workers)

    def extend(
        self,
        leaves: AnyBlocks,
        parents: Array,
        places: int,
        varying_only: bool,
        handicap: Handicap | None,
        workers: Workers,
    ) -> Shortlists:
        """Each leaf's best tuples among its `parents[leaf]`, each extended by one more column."""
        columns, (_, slots, size) = len(self.names), parents.shape
        inner = self._places[parents]
        seconds = 0.3e-9 * slots * (columns + 10) * (float(leaves.starts[-1]) + 40 * len(leaves))
        groups, pieces = self._shares(leaves, size + 1, slots * columns, seconds)
        slot_step = math.ceil(slots / pieces)
        column_step = max(64, math.ceil(columns / math.ceil(pieces / slots)))
        tasks = [
            Task(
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
        level = Level(size + 1, places, False, varying_only, len(tasks), seconds, handicap)
        return self._best(leaves, iter(tasks), level, workers)

    def _handicap_in(self, task: Task, level: Level) -> tuple[Floats, Floats, Floats] | None:
        """As kernels take it."""
        if level.handicap is None:
            return None
        entropies, rates = (own[task.first_leaf : task.last_leaf] for own in level.handicap)
        return self._cardinalities.astype(np.float64), entropies, rates

    def _best(
        self, leaves: AnyBlocks, tasks: Iterator[Task], level: Level, workers: Workers
    ) -> Shortlists:
        results = self._run(leaves, tasks, level, workers)
        if level.tasks == 1:
            return next(results)[1]
        best = Shortlists(len(leaves), level.places, level.size)
        for first_leaf, some in results:
            best.merge(some, first_leaf)
        return best

    def entropies(self, tuples: Array) -> Floats:
        """The target's conditional entropy over the whole table, given each of these tuples."""
        return self._entropies(np.ascontiguousarray(np.sort(self._places[tuples])[:, ::-1]))

    def entropies_with(self, parent: list[int], workers: Workers) -> Floats:
        """The same, given these columns together with each column in turn."""
        return self._entropies_with(self._places[parent], workers)[self._places[:-1]]

    def costs_left(self, leaves: AnyBlocks, by_conflict: bool, workers: Workers) -> Floats:
        """What each column would leave in all the leaves: conflict, or else size times entropy."""
        return self._costs_left(leaves, by_conflict, workers)[self._places[:-1]]

    def split(self, leaves: AnyBlocks, tuples: Array) -> tuple[AnyBlocks, Array, Array]:
        """Split each leaf by its tuple, padded with -1: (parts, leaf of each, state of each)."""
        # A shorter tuple repeats its first column, which splits no further.
        return self._split(leaves, self._places[np.where(tuples < 0, tuples[:, :1], tuples)])

    @abstractmethod
    def _shares(
        self, leaves: Any, size: int, tuples: int, seconds: float
    ) -> tuple[list[tuple[int, int]], int]:
        """For this many tuples in each leaf: (runs of leaves, the tasks that each run makes)."""

    @abstractmethod
    def _run(
        self, leaves: Any, tasks: Iterator[Task], level: Level, workers: Workers
    ) -> Iterator[tuple[int, Shortlists]]:
        """Each task's first leaf and shortlists."""

    @abstractmethod
    def _entropies(self, tuples: Array) -> Floats: ...

    @abstractmethod
    def _entropies_with(self, parent: Array, workers: Workers) -> Floats: ...

    @abstractmethod
    def _costs_left(self, leaves: Any, by_conflict: bool, workers: Workers) -> Floats: ...

    @abstractmethod
    def _split(self, leaves: Any, tuples: Array) -> tuple[AnyBlocks, Array, Array]: ...


def even_runs(before: Array, count: int) -> list[tuple[int, int]]:
    """At most `count` runs of items with near-equal loads, given the load before each item."""
    if len(before) == 2 or count <= 1:
        return [(0, len(before) - 1)]
    ends = np.searchsorted(before, np.linspace(0, before[-1], count + 1))
    return list(itertools.pairwise(np.unique(ends).tolist()))
