"""What kernels take for granted of a tree's arrays, checked for a tree that comes from a file."""

import numpy as np

from discerna.models.binary_branches import BinaryBranches
from discerna.models.state_branches import StateBranches
from discerna.models.tree import Tree
from discerna.table.arrays import Array


def _within(values: Array, low: int | Array, high: int | Array) -> bool:
    return values.dtype.kind in "iu" and bool(((low <= values) & (values < high)).all())


def _divides(starts: Array, parts: int, total: int) -> bool:
    steps = np.diff(starts.astype(np.int64), prepend=0)
    return starts.shape == (parts + 1,) and _within(steps, 0, total + 1) and starts[-1] == total


def check_tree(tree: Tree) -> None:
    nodes, branches, count = tree.nodes, tree.branches, len(tree.nodes)
    sound = (
        nodes.parents.ndim == nodes.counts.ndim == 1
        and _within(nodes.parents[1:], 0, np.arange(1, count))
        and _within(np.diff(nodes.parents[1:]), 0, count)
        and _divides(nodes.starts, count, len(nodes.counts))
        and np.array_equal(np.sort(tree.split_nodes), np.flatnonzero(nodes.child_counts))
    )
    if sound and isinstance(branches, StateBranches):
        sound = (
            branches.tuples.shape == branches.states.shape == (count, branches.tuples.shape[1])
            and _within(branches.tuples, -1, len(branches.domains))
            and _within(branches.tuples[tree.split_nodes, 0], 0, len(branches.domains))
        )
    elif sound and isinstance(branches, BinaryBranches):
        tested = np.flatnonzero(branches.tested >= 0).tolist()
        sound = (
            branches.tested.shape == branches.missing_sides.shape == (count,)
            and _within(branches.tested, -1, len(branches.scales))
            and sorted([*tested, *branches.obliques]) == sorted(tree.split_nodes.tolist())
            and _within(nodes.child_counts[tree.split_nodes], 2, 3)
            and _within(branches.missing_sides[tree.split_nodes], 0, 2)
            and np.array_equal(branches.children, nodes.first_children)
            and _divides(branches.value_starts, count, len(branches.values))
        )
    else:
        sound = False
    if not sound:
        raise ValueError("the tree's arrays do not fit together")
