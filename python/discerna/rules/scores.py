"""How good a selection is, from the shares of goal rows and of other rows that it holds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.goal import Goal
from discerna.table.arrays import TIE, Array, Floats, tie_ranks
from discerna.table.options import one_of, real
from discerna.table.target import Target

SCORES = ("plan", "monitor", "novel")


@dataclass(frozen=True)
class Score:
    name: str
    support: float
    goal: Goal

    def __call__(self, counts: Floats) -> Floats:
        """The scores of selections that hold `counts[:, 0]` goal rows and `counts[:, 1]` others."""
        best, rest = counts[:, 0] / self.goal.goal_rows, counts[:, 1] / self.goal.other_rows
        if self.name == "monitor":
            best, rest = rest, best
        if self.name == "novel":
            top, scoring = np.ones(len(counts)), best + rest > 0
        else:
            top, scoring = best**self.support, best > rest + TIE
        return np.divide(top, best + rest, out=np.zeros(len(counts)), where=scoring)


def read_goal(target: Target, goal: Any) -> Goal:
    index = target.index_of(goal)
    if len(target.classes) == 1:
        raise ValueError(
            f"every row has {target.name!r} = {goal!r}, so nothing sets the goal apart"
        )
    goal_rows = float(target.counts[index])
    return Goal(
        target.name, target.classes, index, goal_rows, float(target.counts.sum()) - goal_rows
    )


def read_score(target: Target, goal: Any, name: str, support: float) -> Score:
    return Score(
        one_of("score", name, SCORES), real("support", support, 0, 100), read_goal(target, goal)
    )


def best_first(scores: Floats) -> Array:
    """The order from the highest score down. Ties keep the order that they are given in."""
    return np.argsort(tie_ranks(-scores), kind="stable")
