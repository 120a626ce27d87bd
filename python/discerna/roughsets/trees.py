"""Binary trees that split each node by its best cut, grouping of values, or oblique cut."""

from typing import Any

import numpy as np

from discerna.models.binary_branches import BinaryBranches
from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.nodes import Nodes
from discerna.models.state_branches import Domain
from discerna.models.tree import Tree
from discerna.roughsets.oblique import ObliqueSearch
from discerna.table.arrays import Array
from discerna.table.columns import NominalColumn
from discerna.table.frontier import NO_SPLIT, Choices, Frontier
from discerna.table.options import impurity_named, optional_whole, real, whole
from discerna.table.problem import Problem, pose
from discerna.table.rounding import cuts_between
from discerna.table.workers import Workers


def grow_tree(
    data: Any,
    target: Any,
    *,
    criterion: str = "discernibility",
    degree: int = 0,
    max_depth: int | None = None,
    min_leaf_size: float = 0,
    max_size: int = 4,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """A binary tree whose splits gain most by `criterion`: "discernibility", "entropy" or "gini".

    Ordered columns are cut, and the values of nominal ones are grouped. With `degree=1` a split
    may also be a hyperplane, and with `degree=2` a quadric, over up to `max_size` columns of
    numbers. It grows until its leaves are pure, at `max_depth`, or too small to leave
    `min_leaf_size` rows on each side.

    >>> grow_tree({"x": [1, 2, 3, 4, 5], "y": ["a", "a", "b", "b", "b"]}, "y")
    Tree for y: 1 split, 2 leaves; 0 of 5 training rows misclassified
      x <= 2.5 -> a (2)
      x > 2.5 or missing -> b (3)
    A missing value takes the branch that says "missing".
    """
    kind, least = impurity_named(criterion), real("min_leaf_size", min_leaf_size, 0)
    degree, max_size = whole("degree", degree, 0, 2), whole("max_size", max_size, 1, 16)
    max_depth = optional_whole("max_depth", max_depth, least=0)
    problem = pose(data, target, columns, exclude, states="nominal")
    oblique = ObliqueSearch(problem, degree, max_size) if degree else None
    with Workers(n_jobs, progress, "tree") as workers:
        return grow(problem, workers, kind, max_depth, least, oblique)


def grow(
    problem: Problem,
    workers: Workers,
    kind: str,
    max_depth: int | None = None,
    least: float = 0,
    oblique: ObliqueSearch | None = None,
) -> Tree:
    frontier = Frontier(problem, kind, least, workers)
    levels = [Nodes(np.array([-1]), *frontier.blocks.class_counts(problem.weights))]
    numbers = np.zeros(int(len(problem.target.classes) > 1 and max_depth != 0), np.intp)
    decided: list[tuple[Array, Choices]] = []
    obliques: dict[int, Condition] = {}
    node_count = 1
    while len(numbers):
        best = frontier.best()
        splitting = np.flatnonzero(best.columns != NO_SPLIT)
        if not len(splitting):
            break
        if oblique is not None:
            obliques |= {int(numbers[at]): test for at, test in oblique.improve(frontier, best)}
        children = frontier.children(splitting)
        level = Nodes(numbers[splitting].repeat(2), *children.class_counts(problem.weights))
        larger = level.sizes[1::2] > level.sizes[::2]
        sides = best.missing_sides[splitting]
        best.missing_sides[splitting] = np.where(sides < 0, larger, sides)
        decided.append((numbers, best))
        still_open = (np.diff(level.starts) > 1) & (level.sizes >= 2 * least)
        still_open &= len(levels) != max_depth
        frontier.descend(splitting, children, still_open)
        numbers = node_count + np.flatnonzero(still_open)
        node_count += len(level)
        levels.append(level)
    nodes = Nodes.of_levels(levels)
    branches = _branches(problem, nodes, decided, obliques)
    splits = np.flatnonzero(nodes.child_counts)
    return Tree(problem.target.name, problem.target.classes, nodes, branches, splits)


def _branches(
    problem: Problem,
    nodes: Nodes,
    decided: list[tuple[Array, Choices]],
    obliques: dict[int, Condition],
) -> BinaryBranches:
    chosen, cuts, missing_sides = np.full((3, len(nodes)), -1, np.int32)
    neighbours, listed = np.full((len(nodes), 2), -1), [np.empty((0, 2), np.intp)]
    for numbers, best in decided:
        chosen[numbers], missing_sides[numbers] = best.columns, best.missing_sides
        neighbours[numbers] = best.neighbours
        listed += [np.column_stack([numbers[pairs[:, 0]], pairs[:, 1]]) for pairs in best.values]
    chosen[list(obliques)] = NO_SPLIT

    used = np.unique(chosen[chosen != NO_SPLIT])
    scales: dict[str, Binning | Domain] = {}
    for j in used:
        column = problem.columns[j]
        if isinstance(column, NominalColumn):
            scales[column.name] = Domain.of(column)
            continue
        here = np.flatnonzero((chosen == j) & (neighbours[:, 0] >= 0))
        placed = cuts_between(column, *column.values[neighbours[here].T])
        distinct, cuts[here] = np.unique(placed, return_inverse=True)
        scales[column.name] = Binning(distinct, column.categories)

    owners, codes = np.concatenate(listed).T
    order = np.lexsort((codes, owners))
    return BinaryBranches(
        scales,
        np.where(chosen == NO_SPLIT, -1, np.searchsorted(used, chosen)).astype(np.int32),
        cuts,
        np.searchsorted(owners[order], np.arange(len(nodes) + 1)).astype(np.int32),
        codes[order],
        missing_sides,
        nodes.first_children,
        obliques,
    )
