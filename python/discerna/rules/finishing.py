"""From a conjunction of bins to a rule: exact thresholds, and no condition that they replace."""

from operator import attrgetter

import numpy as np

from discerna.models.condition import Condition
from discerna.models.goal import Goal
from discerna.models.rule import Rule
from discerna.rules.findings import Candidate, Findings
from discerna.rules.masks import Conditions, Step, by_column
from discerna.rules.polishing import Conjunction, conjunction_of, polished_conjunction, sums_of
from discerna.table.arrays import Floats
from discerna.table.binned_rows import BinnedRows
from discerna.table.lens import Lens


class Finisher:
    def __init__(self, rows: BinnedRows, goal: Goal, lens: Lens, findings: Findings) -> None:
        self._rows, self._goal, self._lens, self._findings = rows, goal, lens, findings
        self._conditions, self._is_tested = Conditions(rows), rows.demands.chance.is_tested

    def plain(self, candidate: Candidate) -> Rule:
        """With the thresholds that the beam gave it."""
        return self._with(self._conditions.conjunction(candidate.steps), candidate)

    def polished(self, candidate: Candidate) -> Rule:
        rows, problem = self._rows, self._rows.problem
        steps = {problem.names[j]: (j, mask) for j, mask in by_column(candidate.steps)}
        start = conjunction_of(problem, self._conditions.conjunction(candidate.steps))
        found = polished_conjunction(problem, rows.pairs, start, self._lens)
        while self._is_tested and (shorter := self._shorter(found, steps)) is not None:
            found = shorter
        sums = self._sums(found)
        wrong = self._goal.goal_rows - sums[0] + sums[1]
        if self._is_tested and 0 < min(wrong, problem.table.total - wrong) < rows.bin_weight / 4:
            # So close to exact, a threshold may be off only because another one was.
            found = polished_conjunction(problem, rows.pairs, found, self._lens)
            sums = self._sums(found)
        own = found.conditions
        rule = self._with(own, Candidate([steps[c.column] for c in own], sums))
        if self._is_tested and not rows.demands.chance.admits(rule.p_value):
            return self.plain(candidate)
        return rule

    def _sums(self, found: Conjunction) -> Floats:
        problem = self._rows.problem
        members = found.members(problem.parts.everyone())
        return np.asarray(sums_of(problem, self._rows.pairs, [members])[0])

    def _shorter(self, found: Conjunction, steps: dict[str, Step]) -> Conjunction | None:
        """Without its weakest condition, if that only made up for another's coarse threshold."""
        rows, problem, count = self._rows, self._rows.problem, len(found.conditions)
        if count == 1:
            return None
        everyone = problem.parts.everyone()
        costs = [rows.cost_of(*steps[condition.column]) for condition in found.conditions]
        alone = [found.without(at).members(everyone) & ~found.masks[at] for at in range(count)]
        kept, *turned_away = sums_of(problem, rows.pairs, [found.members(everyone), *alone])
        surpluses = [
            self._findings.evidence(kept, own) - c
            for own, c in zip(turned_away, costs, strict=True)
        ]
        at = int(np.argmin(surpluses))
        if surpluses[at] > 0 and turned_away[at].sum() > rows.bin_weight:
            return None
        shorter = polished_conjunction(problem, rows.pairs, found.without(at), self._lens)
        if surpluses[at] <= 0:
            return shorter
        members, passes = shorter.members(everyone), found.masks[at]
        inside, outside = sums_of(problem, rows.pairs, [members & passes, members & ~passes])
        return shorter if self._findings.evidence(inside, outside) <= costs[at] else None

    def _with(self, conditions: list[Condition], candidate: Candidate) -> Rule:
        return Rule(
            tuple(sorted(conditions, key=attrgetter("column"))),
            self.score(candidate.sums),
            self._goal,
            float(candidate.sums[0]),
            float(candidate.sums[1]),
            p_value=self._findings.p_value(*candidate),
            left_out=self._rows.problem.left_out,
        )

    def score(self, sums: Floats) -> float:
        return float(self._lens(sums[None])[0])
