"""What cuts, reducts and groups share: the conflict that must go, and dropping what is spare."""

import numpy as np

from discerna.models.separation import Separation
from discerna.table.arrays import TIE
from discerna.table.blocks import AnyBlocks, conflict, each_against_the_rest, errors, refine
from discerna.table.discerning import Pairs, contradictions, state_count
from discerna.table.problem import Problem
from discerna.table.states import Coding, Codings, States

_NOTHING = Coding(np.empty(0, np.uint8), 1)


class Tolerance:
    """Leave at most the `share` of the conflict that the columns can remove.

    At a share of 0 weights do not matter, and pairs of rows are counted, exactly up to 2^53.
    """

    def __init__(self, problem: Problem, share: float = 0) -> None:
        self._problem, self._share = problem, share
        self.floor = contradictions(problem)
        self._weights = problem.weights if share else None
        if share:
            least, most = self.floor.by_weight, conflict(problem.target.root, self._weights)
            self.allowed = least + (share + TIE) * (most - least)
        else:
            self.allowed = self.floor.by_rows * (1 + TIE * (self.floor.by_rows > 2**53))

    def is_met(self, blocks: AnyBlocks) -> bool:
        return conflict(blocks, self._weights) <= self.allowed

    def needed(self, start: AnyBlocks, codings: Codings) -> list[int]:
        """Which codings stay, when each in turn is dropped if the tolerance is met without it."""
        kept = []

        def settle(at: int, others: AnyBlocks) -> States | Coding:
            if self.is_met(others):
                return _NOTHING
            kept.append(at)
            return codings[at]

        each_against_the_rest(start, codings, settle)
        return kept

    def separation(self, codings: Codings) -> Separation:
        """How the rows come out under codings that meet the tolerance."""
        if self._share:
            return separation_by(self._problem, codings, self.floor)
        return separation(self._problem, codings, self.floor.by_weight, None)


def separation(problem: Problem, codings: Codings, left: float, floor: Pairs | None) -> Separation:
    """How the rows come out under these codings, which leave a conflict of `left`.

    The `floor` is what all the columns would leave; None if that is known to be no less.
    """
    root, total = problem.target.root, problem.table.total
    found = total, state_count(problem, codings), conflict(root, problem.weights), left
    # The two sums may have been added up in different orders.
    if floor is None or left - floor.by_weight <= TIE * floor.by_weight:
        return Separation(*found, left)
    wrong = errors(refine(root, codings), problem.weights)
    return Separation(*found, floor.by_weight, 1 - wrong / total, 1 - floor.errors / total)


def separation_by(problem: Problem, codings: Codings, floor: Pairs) -> Separation:
    left = conflict(refine(problem.target.root, codings), problem.weights)
    return separation(problem, codings, left, floor)
