"""How good a selection is, from the shares of goal rows and of other rows that it holds."""

from typing import Any

import numpy as np

from discerna.models.goal import Goal
from discerna.table.arrays import Array, Floats, tie_ranks
from discerna.table.lens import MONITOR, NOVEL, PLAN, Lens
from discerna.table.options import one_of, real
from discerna.table.problem import Problem
from discerna.table.target import Target

_KINDS = {"plan": PLAN, "monitor": MONITOR, "novel": NOVEL}


def score_lens(name: str, support: float, goal_rows: float, other_rows: float) -> Lens:
    """The score, as a function of the goal and other rows selected out of these."""
    kind, support = _KINDS[one_of("score", name, _KINDS)], real("support", support, 0, 100)
    return Lens(kind, 1 / goal_rows, 1 / other_rows, support=support)


def read_goal(target: Target, goal: Any) -> Goal:
    index = target.index_of(goal)
    if len(target.classes) == 1:
        raise ValueError(
            f"every row has {target.name!r} = {goal!r}, so nothing sets the goal apart"
        )
    goal_rows = float(target.counts[index])
    other_rows = float(target.counts.sum()) - goal_rows
    return Goal(target.name, target.classes, index, goal_rows, other_rows, target.columns)


def class_pairs(problem: Problem, goal: Goal) -> Floats:
    """Each row's weight as a goal row, and as another."""
    pairs = np.empty((problem.rows, 2))
    pairs[:, 0] = problem.target.states.codes == goal.index
    pairs[:, 1] = 1 - pairs[:, 0]
    return pairs if problem.weights is None else pairs * problem.weights[:, None]


def best_first(scores: Floats) -> Array:
    """The order from the highest score down. Ties keep the order that they are given in."""
    return np.argsort(tie_ranks(-scores), kind="stable")
