"""Tuples scored on rows in memory, by threads."""

import math
from collections.abc import Iterator

import numpy as np

from discerna._kernels import bitset
from discerna._kernels.partition import Blocks
from discerna._kernels.tuples import Shortlists
from discerna.table.arrays import Array, Floats
from discerna.table.problem import Problem
from discerna.table.tuple_counts import Level, Task, TupleCounts, even_runs
from discerna.table.tuple_layout import Layout
from discerna.table.workers import InlineWorkers, Workers

_TASK_SECONDS = 0.02


class RowTupleCounts(TupleCounts):
    root: Blocks

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._weights = problem.weights
        columns = [problem.columns[j].states for j in self._numbers]
        self._layout = Layout(columns, self.root, self._classes, self._weights, self._whole)
        self._made_planes: list[bitset.Planes | None] = []

    @staticmethod
    def kept_for(problem: Problem) -> "RowTupleCounts":
        """A table keeps its layout for the next search of this target and these columns."""
        key = _Identity(problem), bitset.kernel_path()
        return problem.table.keep("tuples", key, lambda: RowTupleCounts(problem))

    def _planes(self, workers: Workers) -> bitset.Planes | None:
        if not self._made_planes:
            self._made_planes = [self._layout.planes(workers)]
        return self._made_planes[0]

    def _shares(
        self, leaves: Blocks, size: int, tuples: int, seconds: float
    ) -> tuple[list[tuple[int, int]], int]:
        groups = _leaf_groups(leaves, seconds)
        return groups, math.ceil(seconds / len(groups) / _TASK_SECONDS)

    def _run(
        self, leaves: Blocks, tasks: Iterator[Task], level: Level, workers: Workers
    ) -> Iterator[tuple[int, Shortlists]]:
        on_planes = leaves is self.root and (level.size > 1 or not level.varying_only)
        planes = self._planes(workers) if on_planes else None
        if planes is None:
            _ = self._layout.matrix  # made once, before the threads ask

        def run(task: Task) -> tuple[int, Shortlists]:
            scorer = self._layout.scorer(
                leaves, task.first_leaf, task.last_leaf, level.size, planes
            )
            return task.first_leaf, scorer.extend(
                task.parents, self._numbers, level.places, task.low, task.high,
                level.below_parent, level.varying_only, self._handicap_in(task, level),
            )  # fmt: skip

        return workers.map(run, tasks, level.tasks, level.seconds)

    def _entropies(self, tuples: Array) -> Floats:
        planes = self._planes(InlineWorkers())
        return self._layout.scorer(self.root, 0, 1, tuples.shape[1], planes).entropies(tuples)

    def _entropies_with(self, parent: Array, workers: Workers) -> Floats:
        scorer = self._layout.scorer(self.root, 0, 1, len(parent) + 1, self._planes(workers))
        seconds = 1e-9 * self._rows * (0.2 * len(self.names) + 10 * len(parent))
        return workers.each(scorer.entropies_with, [parent], seconds)[0]

    def _costs_left(self, leaves: Blocks, by_conflict: bool, workers: Workers) -> Floats:
        seconds = 0.4e-9 * len(self.names) * len(leaves.rows)
        total = len(leaves.rows) if self._weights is None else self._weights[leaves.rows].sum()

        def run(group: tuple[int, int]) -> Floats:
            return self._layout.scorer(leaves, *group, 1, None).costs_left(total, by_conflict)

        _ = self._layout.matrix  # made once, before the threads ask
        left: Floats = np.sum(workers.each(run, _leaf_groups(leaves, seconds), seconds), axis=0)
        return left

    def _split(self, leaves: Blocks, tuples: Array) -> tuple[Blocks, Array, Array]:
        parts, origins = leaves, np.arange(len(leaves))
        for chosen in tuples.T:
            parts, parents = parts.split(self._layout.source, chosen[origins].view(np.uint32), True)
            origins = origins[parents]
        states = self._layout.matrix[parts.rows[parts.starts[:-1], None], tuples[origins]]
        return parts, origins, states.astype(np.uint32)


class _Identity:
    """Equal for two problems on one table if they have the same candidates and class codes."""

    def __init__(self, problem: Problem) -> None:
        self.names, self.labels = problem.names, problem.target.states.codes.copy()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _Identity)
            and self.names == other.names
            and np.array_equal(self.labels, other.labels)
        )

    def __hash__(self) -> int:
        return hash(tuple(self.names))


def _leaf_groups(leaves: Blocks, seconds: float) -> list[tuple[int, int]]:
    return even_runs(leaves.starts, math.ceil(4 * seconds / _TASK_SECONDS))
