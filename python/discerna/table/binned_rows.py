"""Rows in a few bins a column, for beam searches over conditions.

A condition is a column and a mask of its bins. Every row carries two sums; see lens.pxd.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels import encode
from discerna._kernels.merge import merge_neighbours
from discerna._kernels.proposals import propose
from discerna._kernels.selection import Selector
from discerna.table.arrays import Array, Floats, Mask
from discerna.table.columns import Column, NominalColumn
from discerna.table.counts import dense_counts
from discerna.table.even_bins import quantile_gaps
from discerna.table.lens import Lens
from discerna.table.options import whole
from discerna.table.problem import Problem
from discerna.table.selections import bitsets, members_of
from discerna.table.states import States, recoded
from discerna.table.workers import Workers

MOST_BINS = 62
_TASK_SECONDS = 0.005
_MOST_SUMS = 1 << 28


class Bins(NamedTuple):
    """A column's bins: between the `gaps` (lows, highs), or each nominal code's bin."""

    known: int
    gaps: tuple[Array, Array] | None
    of_code: Array | None


class Selections(NamedTuple):
    rows: Array
    """A bitset for each."""
    histograms: Floats
    """[selection, column, bin, sum]"""

    @property
    def sums(self) -> Floats:
        return np.asarray(self.histograms[:, 0].sum(axis=1))


class Proposals(NamedTuple):
    """Conditions on selections, as arrays of [selection, lens, choice]."""

    values: Floats
    sums: Floats
    masks: Array
    columns: Array
    """The column of each choice."""


def candidate_count(problem: Problem, given: Any, default: int) -> int:
    """How many thresholds to try in a column. A table so small that all of them fit gets all."""
    if given is not None:
        return whole("candidates", given, 1, MOST_BINS - 1)
    return MOST_BINS - 1 if problem.table.size <= MOST_BINS else min(default, MOST_BINS - 1)


class BinnedRows:
    def __init__(self, problem: Problem, pairs: Floats, candidates: int, workers: Workers) -> None:
        self.problem, self.pairs, self._workers = problem, pairs, workers
        rows, width = problem.rows, len(problem.columns)
        codes = np.zeros((width, (rows // 64 + 1) * 64), np.uint8)

        def bin_column(j: int) -> Bins:
            bins, codes[j, :rows] = _binned(problem, problem.columns[j], pairs, candidates)
            return bins

        self.bins = workers.each(bin_column, range(width), 8e-9 * rows * width)
        self._known = np.array([bins.known for bins in self.bins], np.uint8)
        self._nominal = np.array([bins.gaps is None for bins in self.bins], np.uint8)
        matrix = np.empty(codes.shape[::-1], np.uint8)
        encode.transpose(codes, matrix)
        self._selector = Selector(codes, matrix, pairs, int(self._known.max()) + 1)
        self.everything = self.selection(np.ones(rows, bool))

    def selection(self, members: Mask) -> Selections:
        rows = bitsets(members)
        return Selections(rows[None], self._selector.histogram(rows)[None])

    def members(self, rows: Array) -> Mask:
        return members_of(rows, self.problem.rows)

    def narrow(
        self, parents: Selections, origins: Array, columns: Array, masks: Array
    ) -> Selections:
        """The rows of each `parents[origins[i]]` that pass condition i."""
        if len(origins) * (parents.histograms[0].size + parents.rows.shape[1]) > _MOST_SUMS:
            raise ValueError(
                f"a beam of {len(origins):,} selections over {len(self.bins):,} columns needs over "
                "2 GB; lower beam, candidates or the size limit"
            )
        found = Selections(*(np.empty((len(origins), *a.shape[1:]), a.dtype) for a in parents))

        def run(part: slice) -> None:
            out = found.rows[part], found.histograms[part]
            self._selector.narrow(*parents, origins[part], columns[part], masks[part], *out)

        self._in_parts(run, len(origins), 1.5e-10 * self.problem.rows * len(self.bins))
        return found

    def propose(self, selections: Selections, lenses: Sequence[Lens], intervals: bool) -> Proposals:
        """The best condition on each column under each lens."""
        shape = len(selections.rows), len(lenses), len(self.bins)
        found = np.empty(shape), np.empty((*shape, 2)), np.empty(shape, np.uint64)
        fields = np.array(lenses, np.float64)

        def run(part: slice) -> None:
            out = (array[part] for array in found)
            propose(
                selections.histograms[part], self._known, self._nominal, fields, intervals, *out
            )

        self._in_parts(run, shape[0], 2e-7 * shape[1] * shape[2])
        return Proposals(*found, np.arange(shape[2]))

    def condition_count(self, intervals: bool) -> float:
        """At least how many conditions `propose_all` offers."""
        return sum(
            2.0**bins.known
            if bins.gaps is None
            else 2.0 * bins.known * (bins.known / 4 + 1) ** intervals
            for bins in self.bins
        ) * (1 + any(column.missing is not None for column in self.problem.columns))

    def propose_all(
        self, selections: Selections, lenses: Sequence[Lens], intervals: bool
    ) -> Proposals:
        """Every condition; the value is minus infinity for one that selects all rows or none."""
        masks = [self._all_masks(j, intervals) for j in range(len(self.bins))]
        slots = np.arange(selections.histograms.shape[2], dtype=np.uint64)
        parts = [
            (own[:, None] >> slots & 1) @ selections.histograms[:, j] for j, own in enumerate(masks)
        ]
        sums = np.concatenate(parts, axis=1)
        sizes = sums.sum(axis=2)
        telling = (sizes > 0) & (sizes < selections.sums.sum(axis=1)[:, None])
        values = [
            np.where(telling, lens(sums.reshape(-1, 2)).reshape(sizes.shape), -np.inf)
            for lens in lenses
        ]
        shape = len(sums), len(lenses), sums.shape[1]
        return Proposals(
            np.stack(values, axis=1),
            np.broadcast_to(sums[:, None], (*shape, 2)),
            np.broadcast_to(np.concatenate(masks), shape),
            np.repeat(np.arange(len(masks)), list(map(len, masks))),
        )

    def _all_masks(self, j: int, intervals: bool) -> Array:
        count, has_missing = self.bins[j].known, self.problem.columns[j].missing is not None
        if self.bins[j].gaps is None:
            return np.arange(1 << (count + has_missing), dtype=np.uint64)
        ends = [(low, high) for high in range(count + 1) for low in range(high)]
        one_sided = [(low, high) for low, high in ends if low == 0 or high == count]
        spans = dict.fromkeys([(0, 0), *one_sided, *(ends if intervals else [])])
        masks = [(1 << high) - (1 << low) for low, high in spans]
        return np.array(masks + [mask | 1 << count for mask in masks if has_missing], np.uint64)

    def unlike(
        self,
        first: Mask,
        parents: Array,
        origins: Array,
        columns: Array,
        masks: Array,
        wanted: int,
        most_overlap: float,
    ) -> Array:
        """Which of these narrowings, in order, select rows unlike `first` and those before."""
        weights = self.problem.weights
        wanted = min(wanted, len(origins))
        return self._selector.unlike(
            bitsets(first), parents, origins, columns, masks, weights, wanted, most_overlap
        )

    def _in_parts(self, run: Callable[[slice], None], count: int, seconds_each: float) -> None:
        step = max(math.ceil(_TASK_SECONDS / seconds_each), 1)
        parts = [slice(*ends) for ends in pairwise([*range(0, count, step), count])]
        self._workers.each(run, parts, count * seconds_each)


def _alike_values(states: States, pairs: Floats) -> Array:
    """A bin for each of too many values, shared by those whose sums are in the most alike ratio."""
    count = len(states.levels)
    sums = np.column_stack(
        [dense_counts([states], len(pairs), own)[:count] for own in pairs.T.copy()]
    )
    order = np.argsort(sums[:, 0] / sums.sum(axis=1), kind="stable")
    firsts = merge_neighbours(sums[order], np.zeros(count, np.uint8), 0, MOST_BINS, 0, False)
    of_code = np.full(states.cardinality, MOST_BINS)
    of_code[order] = np.searchsorted(firsts, np.arange(count), "right")
    return of_code


def _binned(problem: Problem, column: Column, pairs: Floats, candidates: int) -> tuple[Bins, Array]:
    if isinstance(column, NominalColumn):
        states, count = column.states, min(len(column.states.levels), MOST_BINS)
        many = len(states.levels) > MOST_BINS
        of_code = _alike_values(states, pairs) if many else np.arange(states.cardinality)
        return Bins(count, None, of_code), recoded(states.codes, of_code, count + 1)
    column = column.contiguous()
    gaps = quantile_gaps(column, candidates + 1, problem.weights)
    return Bins(len(gaps[0]) + 1, gaps, None), column.bins(gaps[0])
