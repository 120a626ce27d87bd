"""Pruning the splits of a tree that do not beat chance."""

import math
from collections.abc import Iterable, Mapping
from itertools import compress

import numpy as np

from discerna._kernels.chance import each_chi_squared_evidence
from discerna._kernels.prune import paying_splits
from discerna.models.tree import Tree
from discerna.table.arrays import Floats, Mask
from discerna.table.chance import Chance

_LATER_LOOKS = math.log(2.5)


def without_chance(
    tree: Tree,
    chance: Chance,
    columns: int,
    costs: Mapping[str, float],
    real: Iterable[str] = (),
    prune: bool = True,
) -> Tree:
    """The part of a tree that beats chance by most. `costs` are those of a split on each column.

    A split may be paid for by those below it. A column that has paid in full, here or elsewhere, is
    `real`. Its other splits need only tell something, since what counts is the score on new rows.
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

    proven = set(real) | {
        name for own in compress(names, paying(in_full) & (evidence > in_full)) for name in own
    }
    mild = 0.7 * chance.bar + 0.5 * choices
    needed = np.where([proven.issuperset(own) for own in names], mild, in_full)
    kept = splits[paying(needed)]
    return tree._without_idle_splits(kept) if prune else tree._pruned(kept)
