"""Rows in a few bins a column, for beam searches over conditions.

A condition is a column and a mask of its bins. Every row carries two sums; see lens.pxd.
"""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.chance import cost_of_set
from discerna._kernels.merge import merge_neighbours
from discerna._kernels.proposals import propose
from discerna.table.arrays import Array, Floats, Mask
from discerna.table.batches import each_column
from discerna.table.binned_part import BinnedPart, Selected
from discerna.table.chance import threshold_cost
from discerna.table.columns import Column, NominalColumn
from discerna.table.demands import Demands, dispersion
from discerna.table.lens import Lens
from discerna.table.problem import Problem
from discerna.table.runs import sums_by_code
from discerna.table.states import Coding, recoded
from discerna.table.workers import Workers

MOST_BINS = 62
_MOST_SUMS = 1 << 28
_LATER_LOOKS = math.log(3)
"""After a first condition, each column is tried in several selections."""


class Bins(NamedTuple):
    """A column's bins: between the `gaps` (lows, highs), or each nominal code's bin."""

    known: int
    gaps: tuple[Array, Array] | None
    of_code: Array | None


class Selections(NamedTuple):
    rows: Any
    """In each part, a bitset for each, and the part's own histograms."""
    histograms: Floats
    """[selection, column, bin, sum]"""
    scales: Floats
    """In each, the independent rows that a sum of 1 is worth."""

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


def candidate_count(problem: Problem, given: int | None, default: int) -> int:
    """How many thresholds the beam tries in a column. A table so small that all fit gets all."""
    if given is not None and given < MOST_BINS:
        return given
    return MOST_BINS - 1 if problem.table.size <= MOST_BINS else min(default, MOST_BINS - 1)


class BinnedRows:
    """`pairs`, and every mask of rows, are results of `problem.parts.each`."""

    def __init__(
        self, problem: Problem, pairs: Floats, candidates: int, demands: Demands, workers: Workers
    ) -> None:
        self.problem, self.pairs, self.demands, self._workers = problem, pairs, demands, workers
        parts, gaps_of = problem.parts, problem.parts.quantiles(problem.ordered, candidates + 1)

        def bin_column(_: int, column: Column) -> tuple[Bins, Coding]:
            if isinstance(column, NominalColumn):
                bins = _value_bins(problem, column, pairs, demands)
                return bins, parts.each(_value_codes, column, bins)
            gaps = gaps_of(column)
            return Bins(len(gaps[0]) + 1, gaps, None), parts.bins(column, gaps[0])

        seconds = 8e-9 * problem.rows * len(problem.columns)
        self.bins, codes = zip(
            *each_column(bin_column, problem.columns, workers, seconds), strict=True
        )
        self._known = np.array([bins.known for bins in self.bins], np.uint8)
        self._nominal = np.array([bins.gaps is None for bins in self.bins], np.uint8)
        slots = int(self._known.max()) + 1
        self.part = parts.keep(parts.each(BinnedPart, list(codes), pairs, slots))
        self.place_costs = np.array([_place_cost(bins, candidates) for bins in self.bins])
        """Of a threshold in each column. That of a set of values depends on the set."""
        self._costs = demands.costs(self.place_costs)
        self.bin_weight = problem.table.total / (candidates + 1)
        """About the most that a threshold among the candidates can misplace."""
        self.proven: list[int] = []
        self.everything = self.selection(parts.everyone())

    def selection(self, members: Mask) -> Selections:
        return self._summed(BinnedPart.selection, members)

    def narrow(
        self, parents: Selections, origins: Array, columns: Array, masks: Array
    ) -> Selections:
        """The rows of each `parents[origins[i]]` that pass condition i."""
        words = 0 if self.problem.parts.spread else self.problem.rows // 64
        if len(origins) * (parents.histograms[0].size + words) > _MOST_SUMS:
            raise ValueError(
                f"a beam of {len(origins):,} selections over {len(self.bins):,} columns needs over "
                "2 GB; lower beam, candidates or the size limit"
            )
        return self._summed(BinnedPart.narrow, parents.rows, origins, columns, masks, self._workers)

    def _summed(self, make: Callable[..., Selected], *arguments: Any) -> Selections:
        parts = self.problem.parts
        rows = parts.keep(parts.each(make, self.part, *arguments))
        asked = [parts.each(attrgetter("histograms"), rows)]
        if self.demands.is_of_numbers and self.demands.chance.is_tested:
            asked.append(parts.each(BinnedPart.square_sums, self.part, rows))
        histograms, *squares = parts.add_up(asked)
        scales = np.full(len(histograms), self.demands.chance.scale)
        if squares:
            scales *= dispersion(histograms[:, 0].sum(axis=1), squares[0])
        return Selections(rows, histograms, scales)

    def trust(self, found: Proposals) -> None:
        """Ask less from now on of the columns that have a condition among these strict ones."""
        if self._costs is not None:
            self.proven = found.columns[(found.values > -np.inf).any(axis=(0, 1))].tolist()
            self._costs[:, 0] += _LATER_LOOKS
            self._costs[self.proven, 0] = self._costs[self.proven, 1]

    def cost_of(self, column: int, mask: int) -> float:
        """The evidence that a step needs now, for each of its thresholds or for its set."""
        assert self._costs is not None
        return float(self._costs[column, 0]) + self.set_cost(column, mask)

    def further_cost(self, column: int) -> float:
        """The evidence that a threshold needs on a proven column."""
        assert self._costs is not None
        return float(self._costs[column, 1])

    def set_cost(self, column: int, mask: int) -> float:
        if not self._nominal[column]:
            return 0.0
        values = self.bins[column].known + (self.problem.columns[column].missing is not None)
        return cost_of_set(values, (mask & (1 << values) - 1).bit_count())

    def propose(self, selections: Selections, lenses: Sequence[Lens], intervals: bool) -> Proposals:
        """The best condition on each column under each lens."""
        shape = len(selections.histograms), len(lenses), len(self.bins)
        found = np.empty(shape), np.empty((*shape, 2)), np.empty(shape, np.uint64)
        fields = np.array(lenses, np.float64)

        def run(start: int, stop: int) -> None:
            part = slice(start, stop)
            out = (array[part] for array in found)
            propose(
                selections.histograms[part], self._known, self._nominal, fields, intervals,
                self.demands.least, self.demands.is_of_numbers, self._costs,
                selections.scales[part], *out,
            )  # fmt: skip

        self._workers.each_slice(run, shape[0], 2e-7 * shape[1] * shape[2])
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
        columns, flat = (
            np.repeat(np.arange(len(masks)), list(map(len, masks))),
            np.concatenate(masks),
        )
        rest = selections.sums[:, None] - sums
        sizes = np.minimum(self.demands.rows_of(sums), self.demands.rows_of(rest))
        allowed = paying = (sizes > 0) & (sizes >= self.demands.least)
        if self._costs is not None:
            evidence = map(self.demands.evidence, sums, rest, selections.scales.tolist())
            costs = list(map(self.cost_of, columns.tolist(), flat.tolist()))
            paying = allowed & (np.abs(list(evidence)) > costs)
        values = [
            np.where(
                paying if lens.is_strict else allowed,
                lens(sums.reshape(-1, 2)).reshape(sizes.shape),
                -np.inf,
            )
            for lens in lenses
        ]
        shape = len(sums), len(lenses), sums.shape[1]
        return Proposals(
            np.stack(values, axis=1),
            np.broadcast_to(sums[:, None], (*shape, 2)),
            np.broadcast_to(flat, shape),
            columns,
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


def _place_cost(bins: Bins, candidates: int) -> float:
    if bins.gaps is None:
        return 0.0
    # Where the candidates are only some of the gaps, polishing tries the others.
    return threshold_cost(bins.known - 1 if bins.known <= candidates else 1 << 30)


def _value_bins(problem: Problem, column: NominalColumn, pairs: Floats, demands: Demands) -> Bins:
    """A bin for each value. Of too many, those alike in their ratio of sums share one."""
    count, cardinality = len(column.states.levels), column.states.cardinality
    if count <= MOST_BINS:
        return Bins(count, None, np.arange(cardinality))
    sums = problem.parts.sum(sums_by_code, column.coding, pairs, problem.parts.everyone())[:count]
    of_value = demands.unlike_groups(sums) if demands.chance.is_tested else np.arange(count)
    groups = int(of_value.max()) + 1
    if groups > MOST_BINS:
        sums = np.column_stack([np.bincount(of_value, own) for own in sums.T])
        order = np.argsort(sums[:, 0] / sums.sum(axis=1), kind="stable")
        firsts = merge_neighbours(sums[order], np.zeros(groups, np.uint8), 0, MOST_BINS, 0, False)
        merged = np.searchsorted(firsts, np.arange(groups), "right")[order.argsort()]
        of_value, groups = merged[of_value], MOST_BINS
    return Bins(groups, None, np.append(of_value, [groups])[:cardinality])


def _value_codes(column: Column, bins: Bins) -> Coding:
    assert bins.of_code is not None
    return Coding(recoded(column.states.codes, bins.of_code, bins.known + 1), bins.known + 1)
