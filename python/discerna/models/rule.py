"""Rules, and ranked lists of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models import sql
from discerna.models.condition import Condition, all_of, first_passed
from discerna.models.costs import Costs
from discerna.models.evaluation import Evaluation, class_leaves
from discerna.models.goal import Goal
from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalEvaluation
from discerna.models.model import Model, row_by_row
from discerna.models.parsing import Parser
from discerna.models.scoring import Goals, evaluate_goals
from discerna.models.soundness import MOST_ROWS
from discerna.models.wording import percent
from discerna.table.arrays import Array, Mask
from discerna.table.layout import counted, grid, number
from discerna.table.lazy import lazy
from discerna.table.options import optional_whole
from discerna.table.table import as_table

_PRINTED_RULES = 20


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Model):
    """Conditions that must all hold, and what they selected in training."""

    conditions: tuple[Condition, ...]
    score: float = math.nan
    goal: Goal | None = None
    goal_rows: float = math.nan
    other_rows: float = math.nan
    goals: Goals | Heaven | None = None

    def _is_sound(self) -> Any:
        counts = np.array([self.goal_rows, self.other_rows], float)
        is_fitted = self.goal is not None and self.goal.is_fitted
        return ((counts >= 0) & (counts < MOST_ROWS) if is_fitted else np.isnan(counts)).all()

    @staticmethod
    def parse(text: str, *, missing: bool = False) -> "Rule":
        """A rule from its printed form, or as written by hand.

        With `missing`, a missing value passes every condition; otherwise only those that say so.

        >>> Rule.parse("age >= 60 and (city = Oslo or city = Rome)")
        age >= 60 and city in {Oslo, Rome}
        """
        return Rule(tuple(Parser(text, missing).rule()))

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
        return self.goal_rows / self.goal.goal_rows if self.goal else math.nan

    @property
    def other_share(self) -> float:
        """The share of the other rows that it selects."""
        return self.other_rows / self.goal.other_rows if self.goal else math.nan

    @property
    def favours_goal(self) -> bool:
        """Whether a match speaks for the goal. A `monitor` rule's speaks against it."""
        return math.isnan(self.score) or self.goal_share >= self.other_share

    @row_by_row
    def matches(self, data: Any) -> Mask:
        """Which rows pass every condition."""
        failed = first_passed(self.conditions, as_table(data), passing=False)
        return np.asarray(failed == len(self.conditions))

    @row_by_row
    def predict(self, data: Any) -> Array:
        """The class that the rule speaks for where it matches, and the other elsewhere.

        A rule that has no class predicts whether it matches.
        """
        failed = first_passed(self.conditions, as_table(data), passing=False)
        return self._outcomes.take(failed, axis=0)

    @lazy
    def _outcomes(self) -> Array:
        """By the first condition that a row fails."""
        matching = np.arange(len(self.conditions) + 1) == len(self.conditions)
        return self._labels(matching)

    def _labels(self, matching: Mask) -> Array:
        is_goal = matching == self.favours_goal
        return is_goal if self.goal is None else self.goal.labels(is_goal)

    def where_sql(self) -> str:
        """An expression for `matches`."""
        return sql.conjunction(self.conditions)

    def to_sql(self) -> str | dict[str, str]:
        """An expression for `predict`."""
        target = self.goal.target if self.goal else ""
        return sql.outcomes([self.where_sql()], self._labels(np.array([True, False])), target)

    def evaluate(
        self,
        data: Any,
        target: Any = None,
        *,
        goal: Any = None,
        maximize: Any = None,
        minimize: Any = None,
        cue_costs: Any = None,
        outcome_costs: Any = None,
    ) -> Evaluation | GoalEvaluation:
        """As `FrugalTree.evaluate`. A row is tested until it fails a condition."""
        table = as_table(data)
        goals = Goals.chosen(self.goals, target, maximize, minimize)
        if goals is not None:
            return evaluate_goals(table, ~self.matches(table), goals, ["matching", "others"])
        tests = [~condition for condition in self.conditions]
        exits = [not self.favours_goal] * len(tests) + [self.favours_goal]
        leaves = class_leaves(
            table, first_passed(tests, table), len(exits), self.goal, target, goal
        )
        return Evaluation.of(tests, exits, leaves, Costs().updated(table, cue_costs, outcome_costs))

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
class Rules(Model, Sequence[Rule]):
    """Rules for one goal, best first."""

    rules: tuple[Rule, ...]
    goal: Goal
    score: str
    """The name of the score that ranks them."""

    def _is_sound(self) -> Any:
        return self.goal.is_fitted

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that `predict` reads."""
        return self.rules[0].columns if self.rules else ()

    def __getitem__(self, index: Any) -> Any:
        return self.rules[index]

    def __len__(self) -> int:
        return len(self.rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.rules == other.rules

    @row_by_row
    def predict(self, data: Any) -> Array:
        """The best rule's prediction; without a rule that scores, the larger class."""
        if self.rules and self.rules[0].score > 0:
            return self.rules[0].predict(data)
        return self._base_rate(len(as_table(data)))

    def to_sql(self) -> str | dict[str, str]:
        """An expression for `predict`."""
        if self.rules and self.rules[0].score > 0:
            return self.rules[0].to_sql()
        return sql.outcomes([], self._base_rate(1), self.goal.target)

    def _base_rate(self, rows: int) -> Array:
        return self.goal.labels(np.full(rows, self.goal.goal_rows > self.goal.other_rows))

    def evaluate(
        self, data: Any, target: Any = None, **options: Any
    ) -> Evaluation | GoalEvaluation:
        """The best rule's evaluation."""
        if not self.rules:
            raise ValueError("no rule scores, so there is none to evaluate")
        return self.rules[0].evaluate(data, target, **options)

    def to_text(self, max_rules: int | None = None) -> str:
        goal, shown = self.goal, self.rules[: optional_whole("max_rules", max_rules, 0)]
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
