"""One class of a target, against the rest."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.soundness import are_counts, are_labels
from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Mask
from discerna.table.values import exact, family

_BINARY = (("numbers", 0), ("numbers", 1))


def _key(label: Any) -> tuple[str, Any]:
    """NumPy would take a duration for the number of its units."""
    return family(label), exact(label)


@dataclass(frozen=True, eq=False)
class Goal:
    """`classes[index]` of a target, with its training rows and the others', if it was trained."""

    target: str
    classes: Array
    index: int
    goal_rows: float = math.nan
    other_rows: float = math.nan
    columns: tuple[str, ...] = ()
    """The table's own columns that hold the target."""
    is_named: bool = True
    """False in a hand-written tree that does not say which outcome is the goal."""

    @staticmethod
    def written(target: str | None, outcomes: list[Any], goal: Any) -> "Goal":
        """The goal of a tree written by hand, whose exits are these outcomes."""
        if goal is not None and (family(goal) == "objects" or goal != goal):
            raise TypeError(f"goal must be one outcome, such as 'yes' or 1, not {goal!r}")
        labels = list({_key(outcome): outcome for outcome in outcomes}.values())
        binary = all(_key(label) in _BINARY for label in labels)
        if binary and goal is not None and _key(goal) not in _BINARY:
            # The exits mean "is the goal" and "is not": the goal against several classes.
            labels = [False, True, goal]
        elif binary:
            labels = [type(labels[0])(0), type(labels[0])(1)]
        elif goal is not None and _key(goal) not in map(_key, labels):
            labels.append(goal)
        if not binary and len(labels) != 2:
            listed = ", ".join(map(repr, labels[:10])) + ", ..." * (len(labels) > 10)
            raise ValueError(f"a frugal tree has two outcomes, the goal and another, not {listed}")
        index = [*map(_key, labels)].index(_key(goal)) if goal is not None else int(binary)
        classes = np.array(labels, None if len(labels) == 2 and binary else object)
        columns = () if target is None else (target,)
        return Goal(
            target or "target", classes, index, columns=columns, is_named=binary or goal is not None
        )

    def _is_sound(self) -> Any:
        return (
            are_labels(self.classes, 2)
            and len(self.classes) > 1
            and 0 <= self.index < len(self.classes)
            and type(self.index) is not bool
            and (not self.is_fitted or are_counts(np.array([self.goal_rows, self.other_rows])))
        )

    @property
    def label(self) -> Any:
        return self.classes[self.index]

    @property
    def rate(self) -> float:
        """Its share of the training rows."""
        return self.goal_rows / (self.goal_rows + self.other_rows)

    @property
    def is_fitted(self) -> bool:
        return not math.isnan(self.goal_rows)

    def is_exit_to_goal(self, outcome: Any) -> bool:
        return _key(outcome) == _key(True if len(self.classes) > 2 else self.label)

    def labels(self, is_goal: Mask) -> Array:
        """The target's own labels; booleans, where "not the goal" is more than one class."""
        if len(self.classes) > 2:
            return is_goal
        return self.classes[[1 - self.index, self.index]].take(is_goal.view(np.uint8), axis=0)

    def outcome_text(self, is_goal: bool) -> str:
        if self.classes.ndim > 1:
            return str(is_goal)
        return value_text(self.labels(np.array([is_goal]))[0])

    def text(self) -> str:
        return f"{name_text(self.target)} = {value_text(self.label)}"

    def heading(self) -> list[str]:
        """The line that tells a parser the goal. A joint state can only be a comment."""
        if self.classes.ndim > 1:
            return [f"# goal {self.text()}"]
        return [f"goal {self.text() if self.columns else value_text(self.label)}"] * self.is_named
