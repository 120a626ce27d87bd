"""How far some columns tell a table's rows apart."""

import math
from typing import NamedTuple

from discerna.table.arrays import sorted_distinct
from discerna.table.blocks import conflict, errors, refine
from discerna.table.columns import Column, OrderedColumn
from discerna.table.counts import distinct_count
from discerna.table.problem import Problem
from discerna.table.states import Codings

_BATCH = 10
_HEAD = 1024


class Pairs(NamedTuple):
    by_rows: float
    by_weight: float
    errors: float
    """The weight of the rows that no model of these columns could get right."""


def state_count(problem: Problem, codings: Codings) -> int:
    """How many joint states occur."""
    if problem.parts.spread:
        return _census(problem, codings)[0]
    return distinct_count([c for c in codings if c.cardinality > 1], problem.rows)


def contradictions(problem: Problem) -> Pairs:
    """The pairs of rows that are equal in every column, but not in class."""
    if problem.parts.spread:
        _, pairs, wrong = _census(problem, [column.coding for column in problem.columns])
        return Pairs(pairs, pairs, wrong)
    blocks, batch = problem.target.root, []
    for column in problem.columns:
        # Ranking a column is costly, and one of many values often leaves nothing.
        if "states" not in vars(column) and _all_differ(column):
            return Pairs(0.0, 0.0, 0.0)
        batch.append(column.coding)
        states = math.prod(coding.cardinality for coding in batch)
        if len(batch) == _BATCH or states > problem.rows**2 or column is problem.columns[-1]:
            blocks, batch = refine(blocks, batch), []
            if not len(blocks):
                break
    return Pairs(
        conflict(blocks, None), conflict(blocks, problem.weights), errors(blocks, problem.weights)
    )


def _all_differ(column: Column) -> bool:
    if type(column) is not OrderedColumn or column.missing is not None:
        return False
    heads = column.values[:_HEAD], column.values
    return all(len(sorted_distinct(values)) == len(values) for values in heads)


def _census(problem: Problem, codings: Codings) -> tuple[int, float, float]:
    from discerna.table.spread.census import census

    return census(problem.target.root, codings)
