"""Binary trees that split each node by its best cut, grouping of values, or oblique cut."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from discerna.models.binary_branches import BinaryBranches
from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.domain import Domain
from discerna.models.nodes import Nodes
from discerna.models.source import Source
from discerna.models.tree import Tree
from discerna.roughsets.many_values import without_names, without_silent_labels
from discerna.roughsets.oblique import ObliqueSearch
from discerna.roughsets.pruning import without_chance
from discerna.table.arrays import sorted_distinct
from discerna.table.chance import Chance
from discerna.table.columns import Column, NominalColumn
from discerna.table.frontier import NO_SPLIT, Decisions, Frontier
from discerna.table.options import flag, impurity_named, optional_whole, whole
from discerna.table.problem import Problem, pose
from discerna.table.rounding import cuts_between
from discerna.table.workers import Workers

_MOST_GAPS = 150
"""What all the gaps of a column are worth as tries, since neighbours part nearly the same rows."""


def grow_tree(
    data: Any,
    target: Any,
    *,
    criterion: str = "discernibility",
    degree: int = 0,
    max_depth: int | None = None,
    min_leaf_size: float = 0,
    max_size: int = 4,
    alpha: float | None = None,
    prune: bool = True,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """A binary tree whose splits gain most by `criterion`: "discernibility", "entropy" or "gini".

    Ordered columns are cut, and the values of nominal ones are grouped. With `degree=1` a split
    may also be a hyperplane, and with `degree=2` a quadric, over up to `max_size` columns of
    numbers. It grows until its leaves are pure, at `max_depth`, or too small to leave
    `min_leaf_size` rows (or that share of them) on each side. With `alpha`, it keeps only splits
    that beat chance at that risk. `prune` drops the splits that change no prediction.

    >>> grow_tree({"x": [1, 2, 3, 4, 5], "y": ["a", "a", "b", "b", "b"]}, "y")
    Tree for y: 1 split, 2 leaves; 0 of 5 training rows misclassified
      x <= 2.5 -> a (2)
      x > 2.5 -> b (3)
    A missing value takes the larger side.
    It is built to reproduce the training rows, noise included.
    """
    kind, prune = impurity_named(criterion), flag("prune", prune)
    degree, max_size = whole("degree", degree, 0, 2), whole("max_size", max_size, 1, 16)
    max_depth = optional_whole("max_depth", max_depth, least=0)
    problem = pose(data, target, columns, exclude, states="some", n_jobs=n_jobs)
    least = problem.least_weight("min_leaf_size", min_leaf_size)
    chance, problem = Chance.of(problem.table, alpha), problem.on_raw_scales()
    problem = without_names(problem)
    if chance.is_tested:
        problem = without_silent_labels(problem)
    # Below a few splits that only chance could have made, growing on is a waste.
    telling = max(chance.bar + math.log(len(problem.columns) * _MOST_GAPS) - 2, 0) / chance.scale
    oblique = ObliqueSearch(problem, degree, max_size) if degree else None
    with Workers(n_jobs, progress, "tree") as workers:
        tree = grow(problem, workers, kind, max_depth, least, oblique, telling)
    if chance.is_tested:
        costs = {name: _split_cost(problem.table.column(name)) for name in tree.columns}
        tree = without_chance(tree, chance, len(problem.columns), costs, prune=prune)
    elif prune:
        tree = tree._without_idle_splits()
    is_full = max_depth is None and not least and not chance.is_tested
    return replace(tree, left_out=problem.left_out, is_full=is_full)


def _split_cost(column: Column) -> float:
    if isinstance(column, NominalColumn):
        return max(column.states.cardinality - 2, 0) * math.log(2) * 0.75
    gaps = next((count for count in (1, 3) if column.has_fewer_values(count + 2)), _MOST_GAPS)
    return math.log(gaps)


def grow(
    problem: Problem,
    workers: Workers,
    kind: str,
    max_depth: int | None = None,
    least: float = 0,
    oblique: ObliqueSearch | None = None,
    telling: float = 0,
) -> Tree:
    frontier = Frontier(problem, kind, least, telling, workers)
    obliques: dict[int, Condition] = {}
    depth = 0
    while len(frontier) and depth != max_depth:
        frontier.choose()
        if oblique is not None:
            obliques |= oblique.improve(frontier, workers)
        frontier.descend()
        depth += 1
    decided = frontier.decisions()
    nodes = Nodes(decided.parents, *decided.class_counts)
    branches = _branches(problem, nodes, decided, obliques)
    splits = np.flatnonzero(nodes.child_counts)
    return Tree(problem.target.name, problem.target.classes, nodes, branches, splits)


def _branches(
    problem: Problem, nodes: Nodes, decided: Decisions, obliques: dict[int, Condition]
) -> BinaryBranches:
    chosen, cuts = decided.columns.copy(), np.full(len(nodes), -1, np.int32)
    chosen[list(obliques)] = NO_SPLIT

    used = np.flatnonzero(np.bincount(chosen + 1)[1:])
    cutting = np.where(decided.neighbours[:, 0] < 0, NO_SPLIT, chosen)
    by_column = np.argsort(cutting, kind="stable")
    bounds = np.searchsorted(cutting[by_column], [used, used + 1]).tolist()
    scales: dict[str, Binning | Domain] = {}
    for j, start, stop in zip(used.tolist(), *bounds, strict=True):
        column, here = problem.columns[j], by_column[start:stop]
        if isinstance(column, NominalColumn):
            scales[column.name] = Domain.of(column)
            continue
        placed = cuts_between(column, *column.values_at(decided.neighbours[here].T))
        distinct = sorted_distinct(placed)
        cuts[here] = distinct.searchsorted(placed)
        scales[column.name] = Binning(distinct, column.categories)

    owners, codes = decided.values.T
    return BinaryBranches(
        scales,
        np.where(chosen == NO_SPLIT, -1, np.searchsorted(used, chosen)).astype(np.int32),
        cuts,
        np.searchsorted(owners, np.arange(len(nodes) + 1)).astype(np.int32),
        codes,
        decided.missing_sides,
        nodes.first_children,
        obliques,
        {c.name: Source.of(c) for c in problem.ordered if c.name in scales},
    )
