"""Merging the values of nominal columns as far as the classes allow."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from discerna._kernels.grouping import MOST_TRIED_VALUES, best_grouping
from discerna._kernels.partition import Blocks
from discerna.models.groups import Groups, Merge
from discerna.roughsets.likeness import kept_apart, largest_classes, widest_gap
from discerna.roughsets.many_values import without_names
from discerna.roughsets.tolerance import Tolerance
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.blocks import conflict, refine
from discerna.table.chance import LEAST_ROWS, Chance
from discerna.table.columns import Group
from discerna.table.counts import dense_counts
from discerna.table.guards import countable
from discerna.table.options import real
from discerna.table.problem import Problem, pose
from discerna.table.states import Coding, code_columns, recoded
from discerna.table.values import plain_list
from discerna.table.workers import Workers


def group_values(
    data: Any,
    target: Any,
    *,
    tolerance: float = 0,
    alpha: float | None = 0.05,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Groups:
    """Few groups of each nominal column's values that discern what those columns do.

    The two-way split of one column's values that discerns the most pairs is added until the share
    `tolerance` is left at most; then spare splits are dropped. Without a tolerance, values whose
    classes differ beyond chance, at the risk `alpha`, stay apart too. Ordered columns take part
    only if `columns` lists them.

    >>> group_values({"day": ["mon", "sat", "tue", "sun"]}, [0, 1, 0, 1])["day"]
    (('mon', 'tue'), ('sat', 'sun'))
    """
    problem = pose(data, target, columns, exclude, states="some", n_jobs=n_jobs)
    if columns is None:
        problem = without_names(replace(problem, columns=list(problem.nominal)))
    if not problem.columns:
        raise ValueError("no column is nominal; list those whose values to group in columns=")
    states = list(map(countable, problem.columns))
    chance = Chance.of(problem.table, alpha)
    aim = Tolerance(problem, real("tolerance", tolerance, 0, 1))
    gaps = [Coding(c.missing.view(np.uint8), 2) for c in problem.columns if c.missing is not None]
    blocks = start = refine(problem.target.root, gaps)

    splits: list[tuple[int, Array]] = []
    codings: list[Coding] = []
    with Workers(n_jobs, progress, "groups") as workers:
        by_weight = _Splitter(problem, problem.weights, workers)
        by_rows = by_weight if problem.weights is None else _Splitter(problem, None, workers)
        while not aim.is_met(blocks):
            # Rows too light to register by weight still count as rows.
            j, sides = by_weight.best(blocks) or by_rows.best(blocks)
            splits.append((j, sides))
            codings.append(Coding(recoded(states[j].codes, sides, 2), 2))
            blocks = refine(blocks, codings[-1:])
    kept = aim.needed(start, codings)
    sides = [[splits[at][1] for at in kept if splits[at][0] == j] for j in range(len(states))]
    return _finished(
        problem, aim, chance if not tolerance else Chance.of(problem.table, None), sides
    )


def _finished(problem: Problem, aim: Tolerance, chance: Chance, sides: list[list[Array]]) -> Groups:
    """The groups that each column's splits make, parted where the classes speak against them."""
    classes, labels = problem.target.classes, largest_classes(problem.target.counts)
    places = np.full(len(classes), len(labels))
    places[labels] = np.arange(len(labels))
    compared = Coding(
        recoded(problem.target.states.codes, places, len(labels) + 1), len(labels) + 1
    )
    groups, shares, merges, codings = {}, {}, [], []
    for column, splits in zip(problem.columns, sides, strict=True):
        name, values = column.name, plain_list(column.states.levels)
        by_class = dense_counts([column.states, compared], problem.rows, problem.weights)
        counts, sizes = by_class[: len(values), :-1], by_class[: len(values)].sum(axis=1)
        own = _numbered(
            zip(
                *(split[: len(values)].tolist() for split in splits), [0] * len(values), strict=True
            )
        )
        if chance.is_tested:
            own = _numbered(kept_apart(own, counts, sizes, chance, len(sides)).tolist())
        groups[name] = _groups(values, own)
        if len(labels) == 1 and problem.table.size >= LEAST_ROWS:
            shares[name] = tuple(
                (np.bincount(own, counts[:, 0]) / np.bincount(own, sizes)).tolist()
            )
        if (count := len(groups[name]) + column.states.has_missing) > 1:
            codings.append(
                Coding(recoded(column.states.codes, np.append(own, [count - 1]), count), count)
            )
        if (gap := widest_gap(own, counts, sizes, chance.scale)) is not None:
            pair, label = (
                tuple(values[code] for code in gap.codes),
                _plain(classes, labels[gap.label]),
            )
            merges.append((-gap.width, name, Merge(name, pair, label, gap.shares)))
    return Groups(
        {name: groups[name] for name in problem.table if name in groups},
        aim.separation(codings),
        min(merges)[2] if merges else None,
        problem.left_out,
        shares,
        _plain(classes, labels[0]),
        tuple(name for name in groups if problem.table.column(name).zoned),
    )


def _plain(classes: Array, index: int) -> Any:
    return plain_list(classes[index : index + 1])[0] if classes.ndim == 1 else tuple(classes[index])


class _Splitter:
    """Finds the split that gains most. Gains only fall, so old ones spare most columns a search."""

    def __init__(self, problem: Problem, weights: Floats | None, workers: Workers) -> None:
        self._sources = [code_columns([c.states], problem.rows) for c in problem.columns]
        self._is_exact = [c.states.cardinality <= MOST_TRIED_VALUES for c in problem.columns]
        self._bounds = [math.inf] * len(problem.columns)
        self._weights, self._workers = weights, workers

    def best(self, blocks: Blocks) -> Any:
        """(column, the side of each of its codes); None if no split gains."""
        bounds, weights, workers = self._bounds, self._weights, self._workers
        noise = 0 if weights is None else 1e3 * TIE * conflict(blocks, weights)
        seconds = 2e-9 * len(blocks.rows)
        step = workers.threads_for(seconds)

        def search(j: int) -> tuple[float, Array]:
            return best_grouping(blocks, self._sources[j], weights)

        waiting, found, most = sorted(range(len(bounds)), key=bounds.__getitem__), {}, 0.0
        while waiting and bounds[waiting[-1]] >= most * (1 - 2 * TIE):
            some, waiting = waiting[-step:], waiting[:-step]
            for j, own in zip(some, workers.each(search, some, seconds * len(some)), strict=True):
                found[j], most = own, max(most, own[0])
                bounds[j] = own[0] + noise if self._is_exact[j] else math.inf
        if most <= noise:
            return None
        first = min(j for j, (gain, _) in found.items() if gain >= most * (1 - TIE))
        return first, found[first][1]


def _numbered(keys: Iterable[Hashable]) -> Array:
    """A number for each distinct key, in the order of their first places."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _groups(values: list[Any], numbers: Array) -> tuple[Group, ...]:
    groups: dict[int, list[Any]] = {}
    for value, number in zip(values, numbers.tolist(), strict=True):
        groups.setdefault(number, []).append(value)
    return tuple(map(tuple, groups.values()))
