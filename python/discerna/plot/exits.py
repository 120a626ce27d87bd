"""What leaves a frugal tree at each exit, in training or on given rows."""

from typing import Any

from discerna.models.evaluation import Evaluation
from discerna.models.frugal_tree import FrugalTree
from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalEvaluation
from discerna.models.scoring import Goals
from discerna.plot.classes import goal_target
from discerna.table.table import Table


def exits_of(
    tree: FrugalTree, table: Table | None, target: Any, goal: Any = None
) -> Evaluation | GoalEvaluation | None:
    """None for a tree written by hand, which has no rows of its own."""
    if table is not None:
        if tree.goals is None:
            target = goal_target(table, target, tree.goal)
        return tree.evaluate(table, target, goal=goal)
    if goal is not None:
        raise TypeError("goal= needs rows to count: plot(data, goal=...)")
    if tree.overall is None:
        return None
    if tree.goal is None:
        return GoalEvaluation(tree.leaves, tree.overall, [*map(str, tree.conditions), "else"])
    return Evaluation.of(tree.conditions, tree.exits, tree.leaves, tree.costs)


def direction(goals: Goals | Heaven | None, name: str) -> str:
    assert goals is not None
    raised = goals.names(True) if isinstance(goals, Heaven) else goals.maximize
    return "maximize" if name in raised else "minimize"
