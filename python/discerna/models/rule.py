"""Rules, and ranked lists of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.condition import Condition, all_of
from discerna.models.goal import Goal
from discerna.models.wording import percent
from discerna.table.arrays import Array, Mask
from discerna.table.layout import counted, grid, number
from discerna.table.table import as_table

_PRINTED_RULES = 20


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """Conditions that must all hold, and what they selected in training."""

    conditions: tuple[Condition, ...]
    score: float
    goal: Goal
    goal_rows: float
    other_rows: float

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(sorted({name for c in self.conditions for name in c.columns}))

    @property
    def size(self) -> int:
        """The number of intervals and value sets."""
        return sum(condition.size for condition in self.conditions)

    @property
    def goal_share(self) -> float:
        """The share of the goal's rows that it selects."""
        return self.goal_rows / self.goal.goal_rows

    @property
    def other_share(self) -> float:
        """The share of the other rows that it selects."""
        return self.other_rows / self.goal.other_rows

    @property
    def favours_goal(self) -> bool:
        """Whether a match speaks for the goal. A `monitor` rule's speaks against it."""
        return self.goal_share >= self.other_share

    def matches(self, data: Any) -> Mask:
        """Which rows pass every condition."""
        table = as_table(data)
        selected = np.ones(len(table), bool)
        for condition in self.conditions:
            selected &= condition.matches(table)
        return selected

    def predict(self, data: Any) -> Array:
        """The class that the rule speaks for where it matches, and the other elsewhere."""
        return self.goal.labels(self.matches(data) == self.favours_goal)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.conditions == other.conditions

    def __hash__(self) -> int:
        return hash(self.conditions)

    def __repr__(self) -> str:
        if len(self.conditions) > 1 and _all_match_missing([self]):
            return f"{all_of(self.conditions, say_missing=False)} (missing values match)"
        return all_of(self.conditions)


def _all_match_missing(rules: Sequence[Rule]) -> bool:
    return all(c.missing and c.alternatives() for rule in rules for c in rule.conditions)


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Sequence[Rule]):
    """Rules for one goal, best first."""

    rules: tuple[Rule, ...]
    goal: Goal
    score: str
    """The name of the score that ranks them."""

    def __getitem__(self, index: Any) -> Any:
        return self.rules[index]

    def __len__(self) -> int:
        return len(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.rules == other.rules

    def predict(self, data: Any) -> Array:
        """The best rule's prediction; without a rule that scores, the larger class."""
        if self.rules and self.rules[0].score > 0:
            return self.rules[0].predict(data)
        goal_is_larger = self.goal.goal_rows > self.goal.other_rows
        return self.goal.labels(np.full(len(as_table(data)), goal_is_larger))

    def to_text(self, max_rules: int | None = None) -> str:
        goal, shown = self.goal, self.rules[:max_rules]
        subject = (
            f"{goal.text()} ({number(goal.goal_rows)} of "
            f"{counted(goal.goal_rows + goal.other_rows, 'row')})"
        )
        if not shown:
            return f"No rule scores by {self.score} for {subject}."
        all_match = _all_match_missing(shown)
        rows = [
            [
                f"{rule.score:.3f}",
                percent(rule.goal_share),
                percent(rule.other_share),
                all_of(rule.conditions, say_missing=not all_match),
            ]
            for rule in shown
        ]
        lines = [
            f"Rules for {subject}",
            *grid([self.score, "of goal", "of rest", "rule"], rows, ">>><"),
        ]
        if len(shown) < len(self):
            lines.append(f"  ... {len(self) - len(shown):,} more")
        where = "every condition" if all_match else 'only where it says "missing"'
        return "\n".join([*lines, f"A missing value matches {where}."])

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_RULES)
