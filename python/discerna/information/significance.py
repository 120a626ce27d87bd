"""Whether some columns tell more about the target than chance, beyond what others tell."""

import math

from discerna._kernels.chance import Contingency, chi_squared_evidence
from discerna.table.chance import Chance
from discerna.table.problem import Problem

Members = tuple[int, ...]


class Significance:
    """G-tests. Their freedom follows from the columns' sizes where that settles the matter, and
    else from the states that occur and their counts.
    """

    def __init__(self, problem: Problem, chance: Chance) -> None:
        self._problem, self._chance = problem, chance
        self.rows = problem.table.total * chance.scale
        self._sizes = [column.states.cardinality for column in problem.columns]
        self._classes = len(problem.target.classes)
        self._rarest = float(problem.target.counts.min()) * chance.scale
        self._counted: tuple[Members, Contingency] | None = None

    def states(self, members: Members) -> float:
        return min(math.prod(self._sizes[j] for j in members), 1e100)

    def at_least(self, members: Members, given: Members, gain: float) -> float:
        """The evidence of a gain in nats, if every state occurs and sparse cells stretch G."""
        freedom = (self.states(members) - self.states(given)) * (self._classes - 1)
        stretch = 1.02 + min(self.states(members) / self._rarest, 0.23)
        return chi_squared_evidence(gain * self.rows / stretch, min(freedom / 2, 2 * self.rows))

    def at_most(self, gain: float) -> float:
        """The same if only two states differed."""
        return chi_squared_evidence(gain * self.rows, 0.5)

    def counted(self, members: Members, given: Members) -> tuple[float, float]:
        """(the evidence, the nats that shuffling would gain), by a pass over the rows."""
        if self._counted is None or self._counted[0] != members:
            problem = self._problem
            codings = [*(problem.columns[j].coding for j in members), problem.target.coding]
            seen = problem.parts.add_up(problem.parts.seen(codings))
            self._counted = members, self._chance.contingency(seen)
        evidence, expected = self._counted[1].beyond(bytes(j in given for j in members))
        return evidence, expected / self.rows

    def pays(self, members: Members, given: Members, gain: float, cost: float) -> bool:
        needed = self._chance.bar + cost
        if self.at_least(members, given, gain) > needed:
            return True
        return self.at_most(gain) > needed and self.counted(members, given)[0] > needed
