"""Splitting a table by its best tuple, and each impure part by its own."""

import math
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from discerna._kernels.impurity import block_impurities
from discerna.cuts.measurements import by_class
from discerna.information.levels import Plan, plan, search_levels
from discerna.information.measures import target_entropy
from discerna.information.significance import Significance
from discerna.models.domain import Domain
from discerna.models.nodes import Nodes
from discerna.models.state_branches import StateBranches
from discerna.models.tree import Tree
from discerna.roughsets.many_values import without_names
from discerna.roughsets.pruning import without_chance
from discerna.table.arrays import TIE, Array, Floats, tie_ranks
from discerna.table.blocks import AnyBlocks
from discerna.table.chance import Chance
from discerna.table.options import optional_whole
from discerna.table.problem import Problem, pose
from discerna.table.tuple_counts import Handicap, TupleCounts
from discerna.table.workers import Workers

_ROWS_A_SPLIT = 10
_CUT_COST = 5.0
"""Of a cut by MDLP, which has tried every gap."""


def decompose(
    data: Any,
    target: Any,
    *,
    max_size: int = 1,
    beam: int | Literal["auto"] | None = 10,
    max_splits: int | Literal["auto"] | None = None,
    alpha: float | None = 0.05,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """A tree that splits the leaf of largest size times entropy by the states of its best tuple.

    It stops when every leaf is pure or has no column that varies, or at `max_splits`. With
    "auto" it keeps the splits that beat chance at the risk `alpha`. `max_size` and `beam` are those
    of `search_tuples`. Measurements are counted in bins, which are the tree's `cuts`.

    >>> xor = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": ["no", "yes", "yes", "no"]}
    >>> decompose(xor, "y").predict({"a": [1], "b": [0]})
    array(['yes'], dtype=object)
    """
    problem = pose(data, target, columns, exclude, states="binned", on_dask=True, n_jobs=n_jobs)
    is_auto = isinstance(max_splits, str) and max_splits == "auto"
    limit = None if is_auto else optional_whole("max_splits", max_splits, least=0)
    chance = Chance.of(problem.table, alpha)
    is_tested = is_auto and chance.is_tested
    problem = without_names(problem)
    with Workers(n_jobs, progress, "decomposition") as workers:
        wholes = "most" if is_auto else "amounts" if columns is None else "none"
        problem, cuts = by_class(problem, wholes, workers)
        if is_tested:
            limit = int(problem.table.size // _ROWS_A_SPLIT) + 3
        counts = TupleCounts.of(problem)
        grown = _grow(
            problem, counts, max_size, beam, limit, chance.scale if is_tested else None, workers
        )
        tree = grown._pruned(grown.split_nodes[:limit])
        if is_tested:
            costs = {name: _CUT_COST * (name in (cuts or ())) for name in problem.names}
            real = _real_alone(problem, counts, chance, costs, workers)
            tree = without_chance(tree, chance, len(costs), costs, real)
    return replace(tree, left_out=problem.left_out, cuts=cuts, is_full=limit is None)


def _real_alone(
    problem: Problem, counts: TupleCounts, chance: Chance, costs: dict[str, float], workers: Workers
) -> list[str]:
    gains = (target_entropy(problem.target) - counts.entropies_with([], workers)).tolist()
    tests, bar = Significance(problem, chance), chance.bar + math.log(len(gains))
    return [
        name
        for j, name in enumerate(problem.names)
        if tests.at_least((j,), (), gains[j]) > bar + costs[name]
    ]


def _grow(
    problem: Problem,
    counts: TupleCounts,
    max_size: int,
    beam: Any,
    limit: int | None,
    scale: float | None,
    workers: Workers,
) -> Tree:
    """At least the first `limit` splits. With a `scale`, many states are no advantage."""
    steps = plan(counts, max_size, beam, top=1)
    # A leaf always costs less than its parent, so best-first order is just the order of cost.
    # That lets whole levels grow at once, to be ranked and trimmed afterwards.
    leaves, parents = counts.root, np.array([-1])
    levels: list[Nodes] = []
    tuples, states = [], [np.zeros((1, steps.max_size), np.uint32)]
    split_costs, node_count = np.empty(0), 0
    while len(leaves):
        level = Nodes(parents, *leaves.class_counts(problem.weights))
        costs, classes = (
            block_impurities(level.counts, level.starts, "entropy"),
            np.diff(level.starts),
        )
        contenders = np.flatnonzero((classes > 1) & (costs >= _bar(split_costs, limit)))
        best = np.full((len(leaves), steps.max_size), -1, np.int32)
        if len(contenders):
            handicap = None
            if scale is not None:
                sizes = level.sizes[contenders]
                handicap = Handicap.of(
                    costs[contenders] / sizes, classes[contenders], sizes * scale
                )
            best[contenders] = _best_tuples(
                counts, leaves.take(contenders), steps, handicap, workers
            )
        splitting = np.flatnonzero(best[:, 0] >= 0)
        leaves, origins, leaf_states = counts.split(leaves.take(splitting), best[splitting])
        parents = node_count + splitting[origins]
        node_count += len(level)
        split_costs = np.append(split_costs, costs[splitting])
        levels.append(level)
        tuples.append(best)
        states.append(leaf_states)
    all_tuples = np.concatenate(tuples)
    # Of equal costs, the shallower split is first.
    by_cost = np.argsort(tie_ranks(-split_costs, TIE * split_costs), kind="stable")
    splits = np.flatnonzero(all_tuples[:, 0] >= 0)[by_cost]
    branches = StateBranches(
        tuple(map(Domain.of, problem.columns)), all_tuples, np.concatenate(states)
    )
    target = problem.target
    return Tree(target.name, target.classes, Nodes.of_levels(levels), branches, splits)


def _bar(split_costs: Floats, max_splits: int | None) -> float:
    """The cost below which a leaf cannot be among the first `max_splits`."""
    if max_splits is None or len(split_costs) < max_splits:
        return 0.0
    return np.partition(split_costs, -max_splits)[-max_splits] if max_splits else np.inf


def _best_tuples(
    counts: TupleCounts, leaves: AnyBlocks, steps: Plan, handicap: Handicap | None, workers: Workers
) -> Array:
    """Each leaf's best tuple among the columns that vary in it, padded with -1."""
    best = np.full((len(leaves), steps.max_size), -1, np.int32)
    lowest = np.full(len(leaves), np.inf)
    for size, kept in enumerate(search_levels(counts, leaves, steps, True, handicap, workers), 1):
        better = kept.entropies[:, 0] + TIE < lowest
        best[better, :size] = kept.tuples[better, 0]
        lowest[better] = kept.entropies[better, 0]
    return best
