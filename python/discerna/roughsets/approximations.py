"""The lower and upper approximation of a class."""

from typing import Any

import numpy as np

from discerna.models.reduct import Approximation
from discerna.table.counts import joint_states
from discerna.table.problem import pose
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
    is_goal = problem.target.states.codes == problem.target.index_of(goal)
    states = joint_states([table.column(name).states for name in problem.names], len(table))
    counted = states.codes if table.counted_rows is None else states.codes[table.counted_rows]
    has_goal, has_other = np.zeros((2, states.cardinality), bool)
    has_goal[counted[is_goal]] = has_other[counted[~is_goal]] = True
    return Approximation((has_goal & ~has_other)[states.codes], has_goal[states.codes])
