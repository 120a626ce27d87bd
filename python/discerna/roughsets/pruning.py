"""Keeping chance out of a tree: the columns that would capture it, and splits that do not pay."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from discerna._kernels.chance import each_chi_squared_evidence
from discerna._kernels.prune import paying_splits
from discerna.models.tree import Tree
from discerna.table.arrays import Floats, Mask
from discerna.table.chance import LEAST_ROWS, Chance
from discerna.table.columns import NominalColumn
from discerna.table.problem import Problem

_MANY_VALUES = 50
_FEW_ROWS_A_VALUE = 20
_HARMLESS_VALUES = 12
_TELLING = -math.log(0.005)
_LATER_LOOKS = math.log(2.5)


def without_names(problem: Problem) -> Problem:
    """Less the nominal columns of a few rows a value that tell no more than chance."""
    rows = problem.table.size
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


def without_chance(tree: Tree, chance: Chance, columns: int, costs: Mapping[str, float]) -> Tree:
    """The part of a tree that beats chance by most. `costs` are those of a split on each column.

    A split may be paid for by those below it. A column that has paid in full somewhere is real, and
    its other splits need only tell something, since what counts then is the score on new rows.
    """
    nodes, splits, branches = tree.nodes, tree.split_nodes, tree.branches
    if not len(splits):
        return tree
    freedom = (nodes.child_counts[splits] - 1.0) * (np.diff(nodes.starts)[splits] - 1)
    evidence = each_chi_squared_evidence(tree._costs[1] * chance.scale, freedom / 2)
    names = [branches.columns_at(node) for node in splits.tolist()]
    choices = np.array([sum(costs[name] for name in own) for own in names])
    in_full = chance.bar + choices + math.log(columns) * np.array(list(map(len, names)))
    in_full += _LATER_LOOKS * (splits > 0)

    def paying(needed: Floats) -> Mask:
        surpluses = np.zeros(len(nodes))
        surpluses[splits] = evidence - needed
        return paying_splits(nodes.parents, surpluses)[splits]

    proven = {name for own in compress(names, paying(in_full)) for name in own}
    mild = 0.7 * chance.bar + 0.5 * choices
    needed = np.where([proven.issuperset(own) for own in names], mild, in_full)
    return tree.pruned(splits[paying(needed)])
