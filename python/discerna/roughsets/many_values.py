"""Nominal columns of so many values that their noise would capture a model."""

import math
from dataclasses import replace

from discerna.table.chance import LEAST_ROWS, Chance
from discerna.table.columns import NominalColumn
from discerna.table.problem import Problem

_MANY_VALUES = 50
_FEW_ROWS_A_VALUE = 20
_HARMLESS_VALUES = 12
_TELLING = -math.log(0.005)


def without_names(problem: Problem) -> Problem:
    """Less the nominal columns of a few rows a value that tell no more than chance."""
    rows = problem.table.size
    if problem.is_listed:
        return problem
    least = max(_MANY_VALUES, rows / _FEW_ROWS_A_VALUE)
    return problem.without(_silent(problem, least)) if rows >= LEAST_ROWS else problem


def without_silent_labels(problem: Problem) -> Problem:
    """Any grouping of many values fits a node's noise better than a real column fits its signal."""
    return replace(problem.without(_silent(problem, _HARMLESS_VALUES)), left_out=problem.left_out)


def _silent(problem: Problem, least_values: float) -> list[NominalColumn]:
    parts, many = problem.parts, [c for c in problem.nominal if len(c.states.levels) > least_values]
    if not many:
        return []
    counted = parts.add_up([parts.seen([c.coding, problem.target.coding]) for c in many])
    tables = map(Chance.of(problem.table, None).contingency, counted)
    return [c for c, own in zip(many, tables, strict=True) if own.beyond(b"\0")[0] < _TELLING]
