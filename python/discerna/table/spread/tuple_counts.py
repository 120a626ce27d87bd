"""Tuples scored from the summed counts of a Dask table's partitions."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.replay import extension_costs
from discerna._kernels.tuples import Shortlists
from discerna.table.arrays import Array, Floats
from discerna.table.lazy import lazy
from discerna.table.problem import Problem
from discerna.table.spread.blocks import SummedBlocks
from discerna.table.spread.tallies import Requests, Tallier, Tally
from discerna.table.states import Coding
from discerna.table.tuple_counts import Level, Task, TupleCounts, even_runs
from discerna.table.workers import Workers

_TASKS_A_TRIP = 20_000
_FEW_PAIR_CELLS = 1 << 15


class _Replay(NamedTuple):
    """What a worker needs to turn the summed counts of some requests into costs."""

    cells: int
    column_of: Array
    classes: int
    totals: Floats

    def __call__(self, tally: Tally, conflict: bool = False) -> tuple[Floats, Array]:
        return extension_costs(*tally, *self, conflict)


class SummedTupleCounts(TupleCounts):
    root: SummedBlocks

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._tallier, self._parts = Tallier(problem, self._numbers), self.root.parts

    def _shares(
        self, leaves: SummedBlocks, size: int, tuples: int, seconds: float
    ) -> tuple[list[tuple[int, int]], int]:
        return self._tallier.shares(leaves, size, tuples)

    def _asked(self, leaves: SummedBlocks, requests: Requests) -> tuple[Any, _Replay]:
        totals = np.diff(leaves.starts)[requests.leaves]
        replay = _Replay(requests.cells, self._tallier.column_of, self._classes, totals)
        return self._tallier.tally(leaves, requests), replay

    def _run(
        self, leaves: SummedBlocks, tasks: Iterator[Task], level: Level, workers: Workers
    ) -> Iterator[tuple[int, Shortlists]]:
        def job(task: Task) -> tuple[Any, Any]:
            first, last, parents, low, high = task
            owners = np.arange(first, last).repeat(parents.shape[1])
            flat = parents.reshape(len(owners), level.size - 1)
            highs = np.minimum(high, flat[:, -1]) if level.below_parent else high
            asked = [self._tallier.requests(owners, flat, low, highs)]
            if level.varying_only and level.size > 1:
                asked.append(self._tallier.singles(first, last))
            tallies, replays = zip(*(self._asked(leaves, own) for own in asked), strict=True)
            own = (
                parents,
                self._numbers,
                level._replace(handicap=None),
                self._handicap_in(task, level),
            )
            return list(tallies), partial(_shortlists, replays, *own)

        at_once = max(_TASKS_A_TRIP // len(self._parts.tables.stored), 1)
        while some := list(islice(tasks, at_once)):
            found = self._parts.add_up_all(map(job, some))
            workers.tick()
            yield from zip((task.first_leaf for task in some), found, strict=True)

    def _costs(self, leaves: SummedBlocks, asked: list[Requests], conflict: bool) -> Floats:
        """[request, column]"""
        pairs = (self._asked(leaves, requests) for requests in asked)
        jobs = ((tally, partial(_only_costs, replay, conflict)) for tally, replay in pairs)
        return np.concatenate(self._parts.add_up_all(jobs))

    def _entropies(self, tuples: Array) -> Floats:
        pieces = self._shares(self.root, tuples.shape[1], len(tuples), 0)[1]
        asked = [
            self._tallier.requests(np.zeros(len(own), int), own[:, :-1], own[:, -1], own[:, -1] + 1)
            for own in np.array_split(tuples, min(pieces, len(tuples)))
        ]
        costs = self._costs(self.root, asked, False)
        return np.asarray(costs[np.arange(len(tuples)), tuples[:, -1]] / self._total)

    def _entropies_with(self, parent: Array, workers: Workers) -> Floats:
        columns = len(self.names)
        pair_cells = float(self._cardinalities.sum()) ** 2 * self._classes
        if len(parent) == 1 and not self._weighted and pair_cells <= _FEW_PAIR_CELLS:
            return np.asarray(self._pair_entropies[parent[0]])
        pieces = min(self._shares(self.root, len(parent) + 1, columns, 0)[1], columns)
        asked = [
            self._tallier.requests(np.zeros(1, int), parent[None], low, high)
            for low, high in even_runs(np.arange(columns + 1), pieces)
        ]
        workers.tick()
        return np.asarray(self._costs(self.root, asked, False).sum(axis=0) / self._total)

    @lazy
    def _pair_entropies(self) -> Floats:
        """Of few values in all, every pair costs less than a few more round trips."""
        columns = len(self.names)
        parents = np.arange(columns)[:, None]
        asked = self._tallier.requests(np.zeros(columns, int), parents, 0, columns)
        return self._costs(self.root, [asked], False) / self._total

    def _costs_left(self, leaves: SummedBlocks, by_conflict: bool, workers: Workers) -> Floats:
        groups = self._shares(leaves, 1, len(self.names), 0)[0]
        asked = [self._tallier.singles(*group) for group in groups]
        workers.tick()
        return np.asarray(self._costs(leaves, asked, by_conflict).sum(axis=0))

    def _split(self, leaves: SummedBlocks, tuples: Array) -> tuple[SummedBlocks, Array, Array]:
        if not len(leaves):
            return leaves, np.empty(0, np.intp), np.empty(tuples.shape, np.uint32)
        codings, sizes = [], []
        for chosen in tuples.T:
            used, of_leaf = np.unique(chosen, return_inverse=True)
            columns = [self._tallier.codings[j] for j in used]
            codings.append(self._parts.each(_chosen_codes, leaves.numbers, columns, of_leaf))
            sizes.append(int(self._cardinalities[used].max()))
        parts, (origins, *states) = leaves.split(codings, sizes, keep_pure=True)
        return parts, origins.astype(np.intp), np.column_stack(states).astype(np.uint32)


def _only_costs(replay: _Replay, conflict: bool, tally: Tally) -> Floats:
    return replay(tally, conflict)[0]


def _shortlists(
    replays: tuple[_Replay, ...],
    parents: Array,
    numbers: Array,
    level: Level,
    handicap: Any,
    tallies: list[Tally],
) -> Shortlists:
    """The first tally is of the tuples. The last tells which columns vary in each leaf."""
    found = [replay(tally) for replay, tally in zip(replays, tallies, strict=True)]
    costs, states = found[0]
    entropies = np.where(states > 0, costs / replays[0].totals[:, None], np.inf)
    entropies = entropies.reshape(*parents.shape[:2], -1)
    if level.varying_only:
        constant = found[-1][1] < 2
        in_parent: Any = constant[np.arange(len(parents))[:, None, None], parents].any(axis=2)
        entropies[in_parent[:, :, None] | constant[:, None]] = np.inf
    best = Shortlists(len(parents), level.places, level.size, handicap)
    best.offer_extensions(parents, entropies, numbers)
    return best


def _chosen_codes(numbers: Coding, columns: list[Coding], of_leaf: Array) -> Coding:
    """Each row's code in the column that its leaf has chosen."""
    widest = max(columns, key=lambda column: column.cardinality)
    codes = widest.codes.copy()
    of_row = np.append(of_leaf, [0]).astype(np.min_scalar_type(len(columns))).take(numbers.codes)
    for at, column in enumerate(columns):
        # Arithmetic, since a masked copy would branch on a coin toss.
        codes += (of_row == at) * (column.codes.astype(codes.dtype, copy=False) - codes)
    return Coding(codes, widest.cardinality)
