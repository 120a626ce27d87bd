"""Rules, and ranked lists of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models import sql
from discerna.models.condition import Condition, all_of, first_passed, missing_note
from discerna.models.costs import Costs
from discerna.models.evaluation import Evaluation, class_leaves
from discerna.models.goal import Goal
from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalEvaluation
from discerna.models.model import Model, row_by_row
from discerna.models.parsing import Parser
from discerna.models.scoring import Goals, evaluate_goals
from discerna.models.soundness import MOST_ROWS
from discerna.models.wording import NO_FINDING, left_out_note, p_text, percent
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
    p_value: float = math.nan
    """How often the best of all the rules tried would do as well by chance, at most."""
    left_out: tuple[str, ...] = ()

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
    def rate(self) -> float:
        """The goal's share of the rows that it selects."""
        rows = self.goal_rows + self.other_rows
        return self.goal_rows / rows if rows else math.nan

    @property
    def lift(self) -> float:
        """Its rate, over that of all the training rows."""
        return self.rate / self.goal.rate if self.goal else math.nan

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

    def where_sql(self, dialect: str | None = None) -> str:
        """An expression for `matches`."""
        return sql.conjunction(self.conditions, sql.dialect_named(dialect))

    def to_sql(self, dialect: str | None = None) -> str | dict[str, str]:
        """An expression for `predict`."""
        target = self.goal.target if self.goal else ""
        labels = self._labels(np.array([True, False]))
        return sql.outcomes([self.where_sql(dialect)], labels, target, sql.dialect_named(dialect))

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

    def _figures(self) -> list[str]:
        return [
            f"{self.score:.3f}",
            number(self.goal_rows + self.other_rows),
            percent(self.rate),
            f"{self.lift:.2f}",
            percent(self.goal_share),
            p_text(self.p_value),
        ]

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
    left_out: tuple[str, ...] = ()
    """The columns that only name rows."""

    def _is_sound(self) -> Any:
        return self.goal.is_fitted

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that `predict` reads."""
        return self.rules[0].columns if self.rules else ()

    def __getitem__(self, index: Any) -> Any:
        if not self.rules and not isinstance(index, slice):
            raise IndexError(self.to_text())
        return self.rules[index]

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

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

    def to_sql(self, dialect: str | None = None) -> str | dict[str, str]:
        """An expression for `predict`."""
        if self.rules and self.rules[0].score > 0:
            return self.rules[0].to_sql(dialect)
        return sql.outcomes([], self._base_rate(1), self.goal.target, sql.dialect_named(dialect))

    def _base_rate(self, rows: int) -> Array:
        return self.goal.labels(np.full(rows, self.goal.goal_rows > self.goal.other_rows))

    def evaluate(
        self, data: Any, target: Any = None, **options: Any
    ) -> Evaluation | GoalEvaluation:
        """That of `predict`."""
        if self.rules and self.rules[0].score > 0:
            return self.rules[0].evaluate(data, target, **options)
        # A rule of no conditions matches every row, and these counts give it its side.
        side = (1.0, 0.0) if self.goal.goal_rows > self.goal.other_rows else (0.0, 1.0)
        return Rule((), 0.0, self.goal, *side).evaluate(data, target, **options)

    def to_text(self, max_rules: int | None = None) -> str:
        shown = self.rules[: optional_whole("max_rules", max_rules, 0)]
        if not self.rules:
            lines = [f"No rule scores by {self.score} for {self._subject()}.", NO_FINDING]
            return "\n".join(lines + left_out_note(self.left_out))
        all_match = _all_match_missing(shown)
        rows = [[*rule._figures(), all_of(rule.conditions, not all_match)] for rule in shown]
        header = [*self._header(), "rule"]
        lines = [f"Rules for {self._subject()}", *grid(header, rows, ">" * (len(header) - 1) + "<")]
        if len(shown) < len(self):
            lines.append(f"  ... {len(self) - len(shown):,} more")
        if self.score != "novel" and not self.rules[0].favours_goal:
            lines.append("A match speaks against the goal.")
        note = missing_note(c for rule in shown for c in rule.conditions)
        lines.append("A missing value matches every condition." if all_match else note)
        return "\n".join(lines + left_out_note(self.left_out))

    def _subject(self) -> str:
        goal = self.goal
        rows = counted(goal.goal_rows + goal.other_rows, "row")
        return f"{goal.text()} ({number(goal.goal_rows)} of {rows}, {percent(goal.rate)})"

    def _header(self) -> list[str]:
        return [self.score, "rows", "rate", "lift", "of goal", "p-value"]

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_RULES)
