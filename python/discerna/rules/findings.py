"""Which of a search's many conjunctions to report: those that beat chance, and add something."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from discerna.models.goal import Goal
from discerna.rules.masks import Step, by_column
from discerna.table.arrays import Array, Floats, Mask
from discerna.table.binned_part import BinnedPart, Conjunctions
from discerna.table.binned_rows import BinnedRows
from discerna.table.chance import p_value
from discerna.table.selections import bitsets

_AT_ONCE = 32


class Candidate(NamedTuple):
    steps: list[Step]
    sums: Floats


class Reported(NamedTuple):
    bits: Array
    """In each part, its rows."""
    sums: Floats


class Findings:
    """`sign` is 1 for rules that speak for the goal, -1 against it, and 0 for either."""

    def __init__(self, rows: BinnedRows, goal: Goal, sign: int) -> None:
        self._rows, self._sign = rows, sign
        self._chance, self._parts = rows.demands.chance, rows.problem.parts
        self._totals = np.array([goal.goal_rows, goal.other_rows])
        self._column_cost = math.log(len(rows.bins))

    def evidence(self, inside: Floats, outside: Floats | None = None) -> Floats:
        found = self._chance.evidence(inside, self._totals - inside if outside is None else outside)
        return found * self._sign if self._sign else np.abs(found)

    def p_value(self, steps: list[Step], sums: Floats) -> float:
        return self._p_value(self._tests(steps), float(self.evidence(sums)))

    def _p_value(self, tests: list[Step], evidence: float) -> float:
        rows, size = self._rows, len(tests)
        costs = [self._column_cost + rows.place_costs[j] + rows.set_cost(j, m) for j, m in tests]
        # Their order is no choice. Longer rules share less of the risk.
        return p_value(evidence, [*costs, -math.lgamma(size + 1), math.log(size) * 2])

    def _tests(self, steps: list[Step]) -> list[Step]:
        """The choices that some steps make: a set of values, or each end of an interval."""
        tests = []
        for column, mask in by_column(steps):
            bins = self._rows.bins[column]
            known = mask & (1 << bins.known) - 1
            if bins.gaps is None or not known or known & 1 or known >> bins.known - 1:
                tests.append((column, mask))
            else:
                below, above = (known & -known) - 1, (1 << bins.known) - (1 << known.bit_length())
                tests += [(column, mask | below), (column, mask | above)]
        return tests

    def real(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """Those that beat chance as a whole, and in each condition given the others."""
        for some, _, left in self._batches(candidates):
            yield from (some[at] for at in left.tolist())

    def unlike(
        self, first: Mask, sums: Floats, candidates: Iterable[Candidate], max_overlap: float
    ) -> Iterator[Candidate]:
        """The `real` ones that add something to the rows `first`, and to each one before."""
        parts = self._parts
        reported = [Reported(parts.each(bitsets, first), sums)]
        for some, found, left in self._batches(candidates):
            against, own = reported, np.array([candidate.sums for candidate in some])
            while len(left):
                left = left[self._adds(found, left, own[left], against, max_overlap)]
                if len(left):
                    at = int(left[0])
                    yield some[at]
                    against = [Reported(parts.each(Conjunctions.bits_of, found, at), own[at])]
                    reported, left = reported + against, left[1:]

    def _adds(
        self, found: Conjunctions, some: Array, sums: Floats, earlier: list[Reported], most: float
    ) -> Mask:
        parts, part, weights = self._parts, self._rows.part, self._rows.problem.weights
        asked = [
            parts.each(BinnedPart.shared_sums, part, found, some, own.bits, weights)
            for own in earlier
        ]
        both, theirs = np.array(parts.add_up(asked)), np.array([[own.sums] for own in earlier])
        adds = both.sum(axis=2) <= most * (theirs + sums - both).sum(axis=2)
        if self._chance.is_tested:
            within = self.evidence(both, theirs - both)
            beyond = self.evidence(sums - both, self._totals - theirs - sums + both)
            cost = self._chance.bar + self._column_cost + self._rows.place_costs.max() + math.log(4)
            adds &= np.maximum(within, beyond) > cost
        return np.asarray(adds.all(axis=0))

    def _batches(
        self, candidates: Iterable[Candidate]
    ) -> Iterator[tuple[list[Candidate], Conjunctions, Array]]:
        """(some candidates, their rows in each part, the places of the real ones)"""
        rows, parts, waiting = self._rows, self._parts, iter(candidates)
        while some := list(islice(waiting, _AT_ONCE)):
            tests = [self._tests(candidate.steps) for candidate in some]
            numbers = {step: at for at, step in enumerate({s for own in tests for s in own})}
            longest = max(map(len, tests))
            paths = np.array(
                [[numbers[s] for s in own] + [-1] * (longest - len(own)) for own in tests]
            )
            asked = rows.part, rows.everything.rows, np.array(list(numbers), np.uint64), paths
            found = parts.keep(parts.each(BinnedPart.conjunctions, *asked))
            if not self._chance.is_tested:
                yield some, found, np.arange(len(some))
                continue
            sums = np.array([candidate.sums for candidate in some])
            alone = parts.sum(BinnedPart.lone_failures, rows.part, found, rows.problem.weights)
            costs = np.array([*(rows.cost_of(*step) for step in numbers), -np.inf])
            each_pays = self.evidence(sums[:, None].repeat(longest, 1), alone) > costs[paths]
            wholes = self.evidence(sums).tolist()
            real = [
                at
                for at in np.flatnonzero(each_pays.all(axis=1)).tolist()
                if self._chance.admits(self._p_value(tests[at], wholes[at]))
            ]
            yield some, found, np.array(real, np.intp)
