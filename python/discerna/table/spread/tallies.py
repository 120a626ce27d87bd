"""Counts of parent tuples with further columns, by class, written by each partition and summed."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels import bitset
from discerna._kernels.partition import whole_table
from discerna.table.arrays import Array, Floats, code_type
from discerna.table.blocks import split
from discerna.table.counts import MOST_SUMMED_STATES, counts_against, dense_counts
from discerna.table.problem import Problem
from discerna.table.spread.blocks import SummedBlocks
from discerna.table.states import Coding, number_states
from discerna.table.table import Table
from discerna.table.tuple_counts import even_runs
from discerna.table.tuple_layout import Layout
from discerna.table.workers import InlineWorkers

_COUNTS_A_TASK = 1_000_000
_MOST_DENSE_CELLS = 1 << 21
_LEAST_DENSE_SHARE = 0.25


class Tally(NamedTuple):
    """Counts above 0 under keys as in tape.pxd."""

    keys: Array
    counts: Floats

    @staticmethod
    def of_dense(counts: Floats) -> "Tally":
        keys = counts.nonzero()[0]
        return Tally(keys.view(np.uint64), counts[keys])

    @staticmethod
    def merged(parts: Sequence["Tally"]) -> "Tally":
        """The sum, sorted by key."""
        cells = 1 + max(int(part.keys.max(initial=0)) for part in parts)
        if cells <= min(2 * sum(len(part.keys) for part in parts), MOST_SUMMED_STATES):
            sums = np.zeros(cells)
            for part in parts:
                np.add.at(sums, part.keys.view(np.int64), part.counts)
            return Tally.of_dense(sums)
        keys, counts = map(np.concatenate, zip(*parts, strict=True))
        states = number_states(keys, None)
        if states.cardinality > MOST_SUMMED_STATES:
            _refuse_wide()
        return Tally(states.levels, dense_counts([states], len(keys), counts))


def _refuse_wide() -> None:
    raise ValueError(
        "these columns have too many joint states to add up on Dask; lower max_size or k, or "
        "leave out the columns of most values, or give them fewer"
    )


class Requests(NamedTuple):
    """Request r is for parents[r] with each of the columns in ranges[r], in leaves[r]."""

    leaves: Array
    parents: Array
    ranges: Array
    cells: int
    """At least the states of any parent."""


class Tallier:
    """Asks for the counts of some of a problem's columns, which go from narrow to wide."""

    def __init__(self, problem: Problem, columns: Sequence[int] | Array) -> None:
        self._table, self._root = problem.table, problem.target.root
        self.codings = [problem.columns[j].coding for j in columns]
        self.sizes = np.array([coding.cardinality for coding in self.codings])
        self.column_of = np.repeat(np.arange(len(columns), dtype=np.int32), self.sizes)
        self.classes = len(problem.target.classes)
        self._key = tuple(problem.names[j] for j in columns), problem.target.columns

    def shares(
        self, leaves: SummedBlocks, size: int, tuples: int
    ) -> tuple[list[tuple[int, int]], int]:
        """(runs of leaves, the tasks of each) that keep a task's counts few."""
        states = self.sizes.mean() ** min(size, 20) * np.diff(leaves.class_counts(None)[0])
        loads = np.minimum(states, np.diff(leaves.starts)) * float(tuples)
        groups = even_runs(np.append([0], loads.cumsum()), math.ceil(loads.sum() / _COUNTS_A_TASK))
        return groups, math.ceil(loads.sum() / len(groups) / _COUNTS_A_TASK)

    def requests(self, leaves: Array, parents: Array, lows: Any, highs: Any) -> Requests:
        ranges = np.empty((len(leaves), 2), np.int32)
        ranges[:, 0], ranges[:, 1] = lows, highs
        ranges[(parents < 0).any(axis=1)] = 0
        cells = np.prod(self.sizes[parents], axis=1, dtype=float).max()
        if len(leaves) * cells * len(self.column_of) * self.classes >= 2.0**62:
            _refuse_wide()
        cells = math.ceil(cells * (1 + 1e-12 * (cells > 2**53)))
        return Requests(leaves, np.ascontiguousarray(parents, np.int32), ranges, cells)

    def singles(self, first: int, last: int) -> Requests:
        """Every column by itself, in each of some leaves."""
        leaves = np.arange(first, last)
        return self.requests(leaves, np.empty((len(leaves), 0), np.int32), 0, len(self.sizes))

    def tally(self, leaves: SummedBlocks, requests: Requests) -> Any:
        """Each partition's Tally."""
        parts = leaves.parts
        if self._is_one_dense_count(leaves, requests):
            return parts.each(_counted, self.codings, leaves.labels, leaves.numbers, parts.weights)
        numbers = None if leaves is self._root else leaves.numbers
        own = self._table, self._key, self.codings, leaves.labels, numbers, requests
        return parts.each(_written, *own)

    def _is_one_dense_count(self, leaves: SummedBlocks, requests: Requests) -> bool:
        """Whether they ask for every column alone in each of few leaves, which hold many rows."""
        return bool(
            requests.parents.shape[1] == 0
            and np.array_equal(requests.leaves, np.arange(len(leaves)))
            and (requests.ranges == (0, len(self.sizes))).all()
            and (len(leaves) + 1) * len(self.column_of) * self.classes <= _MOST_DENSE_CELLS
            and leaves.starts[-1] >= _LEAST_DENSE_SHARE * self._table.total
        )


def _counted(
    codings: list[Coding], labels: Coding, numbers: Coding, weights: Floats | None
) -> Tally:
    cells = numbers.cardinality * labels.cardinality
    codes = numbers.codes.astype(code_type(cells + 1))
    codes *= labels.cardinality
    codes += labels.codes
    counts = counts_against(codings, Coding(codes, cells), weights)
    counts = counts.reshape(-1, numbers.cardinality, labels.cardinality)[:, :-1]
    return Tally.of_dense(counts.transpose(1, 0, 2).ravel())


def _written(
    partition: Table,
    key: Hashable,
    codings: list[Coding],
    labels: Coding,
    numbers: Coding | None,
    requests: Requests,
) -> Tally:
    weights, classes, places = partition.weights, labels.cardinality, requests.leaves
    if numbers is not None:
        rows = np.flatnonzero((numbers.codes >= places[0]) & (numbers.codes <= places[-1]))
        if not len(rows):
            return Tally(np.empty(0, np.uint64), np.empty(0))
        if len(rows) < len(partition):
            numbers, labels, *codings = (
                Coding(own.codes[rows], own.cardinality) for own in (numbers, labels, *codings)
            )
            weights = None if weights is None else weights[rows]
    leaves = whole_table(labels.codes, classes)
    layout = Layout(codings, leaves, classes, weights, whole=True)
    planes = None
    if numbers is None:
        key = key, bitset.kernel_path()
        planes = partition.keep("planes", key, lambda: layout.planes(InlineWorkers()))
    else:
        leaves = split(leaves, numbers, keep_pure=True)[0]
        own_places = np.full(numbers.cardinality, -1)
        own_places[numbers.codes[leaves.rows[leaves.starts[:-1]]]] = np.arange(len(leaves))
        places = own_places[places]

    _, parents, ranges, cells = requests
    slots = np.append([0.0], np.cumsum([coding.cardinality for coding in codings]))
    sizes = np.append(np.diff(leaves.starts), [0])[places]
    room = np.minimum(
        np.diff(slots[ranges])[:, 0] * cells * classes, np.diff(ranges)[:, 0] * sizes.astype(float)
    )
    scorer = layout.scorer(leaves, 0, len(leaves), parents.shape[1] + 1, planes)
    return Tally(*scorer.write_counts(places, parents, ranges, cells, classes, int(room.sum())))
