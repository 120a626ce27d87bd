"""Whether some columns tell more about the target than chance, beyond what others tell."""

from typing import NamedTuple

from discerna._kernels.chance import Contingency, chi_squared_evidence
from discerna.table.chance import Chance
from discerna.table.problem import Problem

Members = tuple[int, ...]


class Claim(NamedTuple):
    """That the `members` tell `gain` nats more than those of them that are `given`."""

    members: Members
    given: Members
    gain: float
    cost: float


class Significance:
    """G-tests.

    Their freedom follows from the columns' sizes where that settles the matter, and else from the
    states that occur and their counts, which takes a pass over the rows.
    """

    def __init__(self, problem: Problem, chance: Chance) -> None:
        self._problem, self._chance = problem, chance
        self.rows = problem.table.total * chance.scale
        self._sizes = [column.states.cardinality for column in problem.columns]
        self._classes = len(problem.target.classes)
        self._rarest = float(problem.target.counts.min()) * chance.scale
        self._counted: tuple[Members, Contingency] | None = None

    def _states(self, members: Members) -> float:
        states = 1.0
        for j in members:
            states *= self._sizes[j]
        return states if states < 1e100 else 1e100

    def freedom(self, members: Members, given: Members) -> float:
        return (self._states(members) - self._states(given)) * (self._classes - 1)

    def at_least(self, members: Members, given: Members, gain: float) -> float:
        """The evidence of a gain in nats, if every state occurs and sparse cells stretch G."""
        states = self._states(members)
        half_freedom = (states - self._states(given)) * (self._classes - 1) / 2
        stretch = 1.02 + min(states / self._rarest, 0.23)
        return chi_squared_evidence(gain * self.rows / stretch, min(half_freedom, 2 * self.rows))

    def is_sure(self, claim: Claim) -> bool:
        return self.at_least(claim.members, claim.given, claim.gain) > self._chance.bar + claim.cost

    def is_possible(self, gain: float, cost: float) -> bool:
        """Whether it would pay if only two states differed."""
        return chi_squared_evidence(gain * self.rows, 0.5) > self._chance.bar + cost

    def strength(self, claim: Claim) -> float:
        """A rough order for claims that only counting can settle."""
        needed = self.freedom(claim.members, claim.given) / 2 + claim.cost + self._chance.bar
        return claim.gain * self.rows / (needed + 1)

    def counted(self, members: Members, given: Members) -> tuple[float, float]:
        """(the evidence, the nats that shuffling would gain), by a pass over the rows."""
        if self._counted is None or self._counted[0] != members:
            problem = self._problem
            codings = [*(problem.columns[j].coding for j in members), problem.target.coding]
            seen = problem.parts.add_up(problem.parts.seen(codings))
            self._counted = members, self._chance.contingency(seen)
        evidence, expected = self._counted[1].beyond(bytes([j in given for j in members]))
        return evidence, expected / self.rows

    def holds(self, claim: Claim) -> bool:
        return self.counted(claim.members, claim.given)[0] > self._chance.bar + claim.cost
