"""How good a selection is, from the shares of goal rows and of other rows that it holds."""

from typing import Any

import numpy as np

from discerna.models.goal import Goal
from discerna.table.arrays import TIE, Array, Floats, tie_ranks
from discerna.table.lens import LINEAR, MONITOR, NOVEL, PLAN, Lens
from discerna.table.options import one_of, real
from discerna.table.problem import Problem
from discerna.table.states import Coding
from discerna.table.target import Target
from discerna.table.values import plain_list

PUBLISHED_SCORES = {"plan": PLAN, "monitor": MONITOR, "novel": NOVEL}
SCORES = ["balanced", "accuracy", *PUBLISHED_SCORES]
_USUAL_EXPONENT = 2.0


def read_support(support: Any, rows: float) -> tuple[float, float]:
    """(the exponent of plan and monitor, the least weight that a selection must hold)"""
    value = real("support", support, 0, 100)
    return (_USUAL_EXPONENT, value * rows * (1 - TIE)) if 0 < value < 1 else (value, 0.0)


def score_lens(
    name: str, support: Any, goal_rows: float, other_rows: float, is_for_goal: bool = True
) -> Lens:
    """The score, as a function of the goal and other rows selected out of these.

    Balanced and accuracy can also score selections that speak against the goal.
    """
    exponent, least = read_support(support, goal_rows + other_rows)
    if one_of("score", name, SCORES) in PUBLISHED_SCORES:
        weights = 1 / goal_rows, 1 / other_rows
        return Lens(PUBLISHED_SCORES[name], *weights, support=exponent, least_rows=least)
    if name == "accuracy":
        goal_rows = other_rows = goal_rows + other_rows
    sign = 1 if is_for_goal else -1
    return Lens(LINEAR, sign / goal_rows, -sign / other_rows, least_rows=least)


def is_against_goal(lens: Lens) -> bool:
    return lens.kind == MONITOR or lens.a_weight < 0


def patient(lens: Lens, blame: float) -> Lens:
    """Counting the wrong rows for less favours wider selections, which later conditions clean."""
    if lens.kind != LINEAR:
        return lens._replace(blame=blame)
    if is_against_goal(lens):
        return lens._replace(a_weight=lens.a_weight * blame)
    return lens._replace(b_weight=lens.b_weight * blame)


def read_goal(target: Target, goal: Any) -> Goal:
    index = target.index_of(goal)
    if len(target.classes) == 1:
        (only,) = plain_list(target.classes)
        raise ValueError(
            f"every row has {target.name!r} = {only!r}, so nothing sets the goal apart"
        )
    goal_rows = float(target.counts[index])
    other_rows = float(target.counts.sum()) - goal_rows
    return Goal(target.name, target.classes, index, goal_rows, other_rows, target.columns)


def other_classes(problem: Problem, goal: Goal) -> Coding:
    """In each part, 0 for the goal's rows and 1 for the others."""
    return problem.parts.each(_others, problem.target.coding, goal.index)


def _others(classes: Coding, goal: int) -> Coding:
    return Coding((classes.codes != goal).view(np.uint8), 2)


def class_pairs(problem: Problem, goal: Goal) -> Floats:
    """In each part, each row's weight as a goal row, and as another."""
    return problem.parts.each(_pairs, other_classes(problem, goal), problem.weights)


def _pairs(others: Coding, weights: Floats | None) -> Floats:
    pairs: Floats = np.eye(2).take(others.codes, axis=0)
    return pairs if weights is None else pairs * weights[:, None]


def best_first(scores: Floats) -> Array:
    """The order from the highest score down. Ties keep the order that they are given in."""
    return np.argsort(tie_ranks(-scores), kind="stable")
