"""How a two-class model does on some rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.condition import Condition
from discerna.models.costs import OUTCOMES, Costs
from discerna.models.goal import Goal
from discerna.models.leaves import Leaf
from discerna.models.wording import percent
from discerna.table.arrays import Array, Mask
from discerna.table.layout import counted, grid, number
from discerna.table.table import Table
from discerna.table.target import Target, read_target
from discerna.table.values import exact, exact_list


def _ratio(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else math.nan


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Confusion counts and what follows from them. A share of no rows is NaN."""

    hits: float
    false_alarms: float
    misses: float
    correct_rejections: float
    cues_used: float
    """The mean number of conditions tested."""
    cost: float
    """The mean cost of a row's cues and outcome."""
    leaves: tuple[Leaf, ...]

    @staticmethod
    def of(
        conditions: Sequence[Condition], exits: Sequence[int], leaves: Sequence[Leaf], costs: Costs
    ) -> "Evaluation":
        """From the rows in each leaf of a frugal tree, and each leaf's exit."""
        counts = dict.fromkeys(OUTCOMES, 0.0)
        tested = spent = price = 0.0
        seen: set[str] = set()
        for level, (leaf, is_goal) in enumerate(zip(leaves, exits, strict=True)):
            if level < len(conditions) and costs.cues:
                new = [name for name in conditions[level].columns if name not in seen]
                price += sum(costs.cues.get(name, 0) for name in new)
                seen.update(new)
            counts["hit" if is_goal else "miss"] += leaf.goal_rows
            counts["false_alarm" if is_goal else "correct_rejection"] += leaf.rows - leaf.goal_rows
            tested += leaf.rows * min(level + 1, len(conditions))
            spent += leaf.rows * price
        spent += sum(count * costs.outcomes[name] for name, count in counts.items())
        hits, false_alarms, misses, rejections = counts.values()
        total = sum(counts.values())
        return Evaluation(
            hits, false_alarms, misses, rejections, tested / total, spent / total, tuple(leaves)
        )

    @property
    def sensitivity(self) -> float:
        return _ratio(self.hits, self.misses)

    @property
    def specificity(self) -> float:
        return _ratio(self.correct_rejections, self.false_alarms)

    @property
    def positive_predictive_value(self) -> float:
        return _ratio(self.hits, self.false_alarms)

    @property
    def negative_predictive_value(self) -> float:
        return _ratio(self.correct_rejections, self.misses)

    @property
    def accuracy(self) -> float:
        return _ratio(self.hits + self.correct_rejections, self.false_alarms + self.misses)

    @property
    def balanced_accuracy(self) -> float:
        return (self.sensitivity + self.specificity) / 2

    def __repr__(self) -> str:
        counts = ["hits", "false_alarms", "misses", "correct_rejections"]
        shares = ["sensitivity", "specificity", "positive_predictive_value"]
        shares += ["negative_predictive_value", "accuracy", "balanced_accuracy"]
        rows = [[name, number(getattr(self, name))] for name in counts]
        rows += [[name, percent(getattr(self, name))] for name in shares]
        rows += [["cues_used", f"{self.cues_used:.2f}"], ["cost", f"{self.cost:.4g}"]]
        title = f"On {counted(sum(leaf.rows for leaf in self.leaves), 'row')}"
        return "\n".join([title, *grid([], rows, "<>")])


def class_leaves(
    table: Table, reached: Array, count: int, own: Goal | None, target: Any, goal: Any
) -> list[Leaf]:
    """The goal and other rows in each leaf. The model's `own` goal fills in what is not given."""
    if target is None and own is not None and own.columns:
        target = list(own.columns) if len(own.columns) > 1 else own.columns[0]
    is_goal = _goal_mask(read_target(table, target), own, goal)
    reached = reached if table.counted_rows is None else reached[table.counted_rows]
    cells = np.bincount(2 * reached + is_goal, table.counted().exact_weights, 2 * count)
    return [Leaf(float(rest + hits), float(hits)) for rest, hits in cells.reshape(-1, 2).tolist()]


def _goal_mask(classes: Target, own: Goal | None, goal: Any) -> Mask:
    are_booleans = classes.classes.dtype == bool
    if goal is None and own is not None and own.is_fitted:
        goal = own.label
        # New rows may well lack the goal; rows that share no class with training are a mistake.
        known = {_key(label) for label in classes.classes}
        if _key(goal) not in known and known & {_key(label) for label in own.classes}:
            return np.zeros(len(classes.labels), bool)
    elif goal is None and own is not None and own.is_named:
        goal = True if are_booleans and exact(own.label) not in (0, 1) else own.label
    return np.equal(classes.labels, classes.index_of(goal))


def _key(label: Any) -> Any:
    return tuple(exact_list(label)) if isinstance(label, np.ndarray) else exact(label)
