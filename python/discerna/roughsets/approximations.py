"""The lower and upper approximation of a class."""

from typing import Any

import numpy as np

from discerna.models.reduct import Approximation
from discerna.table.counts import dense_counts, joint_states
from discerna.table.problem import pose
from discerna.table.states import Coding, recoded
from discerna.table.table import as_table


def approximate(
    data: Any, target: Any, *, goal: Any = None, columns: Any = None, exclude: Any = None
) -> Approximation:
    """The rows whose state holds only the class `goal`, and those whose state holds any of it.

    >>> lower, upper = approximate({"x": [1, 1, 2, 3]}, ["a", "b", "a", "b"], goal="a")
    >>> lower.tolist(), upper.tolist()
    ([False, False, True, False], [True, True, True, False])
    """
    table = as_table(data)
    problem = pose(table, target, columns, exclude, states="all")
    classes = problem.target.states.codes
    is_goal = Coding((classes == problem.target.index_of(goal)).view(np.uint8), 2)
    states = joint_states([table.column(name).states for name in problem.names], len(table))
    counted = states if table.counted_rows is None else states.at(table.counted_rows)
    has_other, has_goal = dense_counts([is_goal, counted], problem.rows, None) > 0
    lower, upper = (recoded(states.codes, own, 2) for own in (has_goal & ~has_other, has_goal))
    return Approximation(lower.view(bool), upper.view(bool))
