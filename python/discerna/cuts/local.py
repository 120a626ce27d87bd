"""The cuts of a discernibility tree."""

from typing import Any

import numpy as np

from discerna.cuts.discernibility import Start, pruned
from discerna.cuts.placing import place
from discerna.models.binary_branches import BinaryBranches
from discerna.models.binning import Binning
from discerna.models.cuts import Cuts
from discerna.roughsets.trees import grow
from discerna.table.blocks import conflict, refine
from discerna.table.counts import dense_counts
from discerna.table.discerning import contradictions
from discerna.table.options import flag, impurity_named, optional_whole
from discerna.table.problem import Problem
from discerna.table.workers import Workers


def local_cuts(
    problem: Problem,
    workers: Workers,
    *,
    criterion: str = "discernibility",
    max_depth: int | None = None,
    prune: bool = False,
    fixed: Any = None,
) -> Cuts:
    """Every cut that the tree makes in some node, less those that part no training rows."""
    max_depth, prune = optional_whole("max_depth", max_depth, least=0), flag("prune", prune)
    start = Start(problem, fixed, workers)
    branches = grow(problem, workers, impurity_named(criterion), max_depth).branches
    assert isinstance(branches, BinaryBranches)
    placed = []
    for column, none in zip(problem.ordered, start.fixed, strict=True):
        scale = branches.scales.get(column.name)
        cuts = scale.cuts if isinstance(scale, Binning) else none[:0]
        sizes = dense_counts([place(column, cuts).bins], problem.rows, None)
        placed.append(place(column, cuts[np.flatnonzero(sizes[: len(cuts)])]))
    left = conflict(refine(start.blocks, [own.bins for own in placed]), problem.weights)
    floor = contradictions(problem) if left else None
    return start.finish("local", pruned(start.blocks, placed) if prune else placed, left, floor)
