"""The tree of each exit pattern for goals, by beam search on the best leaf's distance to heaven.

The leaf of a 1 exit is a conjunction: its own test, and the negations of the 0 exits just before
it. So a pattern is a row of conjunctions, each the best one among the rows that are left.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from discerna.frugal.aims import GoalAim, Stem
from discerna.models.condition import Condition
from discerna.models.frugal_tree import FrugalTree
from discerna.rules.conjunctions import beam_width, search_conjunctions
from discerna.rules.masks import Conditions
from discerna.rules.polishing import (
    conjunction_of,
    passing,
    polished,
    polished_conjunction,
    sums_of,
)
from discerna.rules.scores import best_first
from discerna.table.arrays import TIE, Mask
from discerna.table.binned_rows import BinnedRows
from discerna.table.lens import LINEAR, LOWEST_MEAN, Lens
from discerna.table.problem import Problem

_WIDTH = 1
_PATIENCE = (0.25, 0.5, 1.0)
"""A row counts for a selection if it is better than this far from the best rows to the mean."""
_PRIOR_SHARE = 0.1
_CLOSE_BY = 0.02


def search_for_goals(rows: BinnedRows, aim: GoalAim, depth: int, beam: Any) -> list[FrugalTree]:
    width = beam_width(rows, beam, _WIDTH, depth, 1, intervals=False)
    problem, conditions = rows.problem, Conditions(rows)
    lenses = _lenses(aim, problem.table.total)

    def extensions(stem: Stem) -> Iterator[Stem]:
        """By the best conjunction of each length that beats the shorter, among the rows left."""
        start = rows.selection(stem.remaining) if stem.exits else rows.everything
        bar = lenses[0](start.sums)[0]
        for level in search_conjunctions(
            rows, start, lenses, depth - len(stem.exits), width, False
        ):
            values = level.next.values[:, 0]
            if values.max() > bar + TIE:
                bar = values.max()
                column, origin = np.argwhere(bar - TIE <= values.T)[0].tolist()
                # Two steps on one column stay two: negated, their interval would be no shorter.
                own = [conditions.of(*step) for step in level.path_to(origin, column)]
                orders = [own]
                if not stem.exits:
                    orders.append(_polished(rows, aim, own, lenses[0]))
                orders.append(_near_misses_last(problem, aim, orders[-1], stem.remaining))
                grown = (_grown(problem, aim, stem, order) for order in reversed(orders))
                yield next((own for own in grown if _is_roomy(own, rows, aim)), stem)

    trees: dict[tuple[int, ...], FrugalTree] = {}
    stems = [Stem(problem.parts.everyone())]
    while stems:
        stem = stems.pop()
        longer = extensions(stem) if len(stem.exits) < depth else ()
        found = {own.exits: own for own in longer if own is not stem}
        if not found:
            trees[stem.exits] = stem.finished(aim)
        stems += found.values()
    return list(trees.values())


def _grown(problem: Problem, aim: GoalAim, stem: Stem, conditions: list[Condition]) -> Stem:
    for condition in conditions[:-1]:
        stem = stem.grown(problem, aim, (~condition).shortest(), 0)
    return stem.grown(problem, aim, conditions[-1], 1)


def _is_roomy(stem: Stem, rows: BinnedRows, aim: GoalAim) -> bool:
    sizes = [leaf.rows for leaf in stem.leaves]
    return min(*sizes, aim.overall.rows - sum(sizes)) >= rows.demands.least


def _polished(
    rows: BinnedRows, aim: GoalAim, conditions: list[Condition], lens: Lens
) -> list[Condition]:
    """Where chance is tested, a threshold moves only to a step in the distances close by."""
    problem, everyone = rows.problem, rows.problem.parts.everyone()
    found = conjunction_of(problem, conditions)
    if not rows.demands.chance.is_tested:
        return polished_conjunction(problem, aim.pairs, found, lens).conditions
    conditions, masks = found
    for at, condition in enumerate(conditions):
        others = found.without(at).members(everyone)
        inside, outside = sums_of(problem, aim.pairs, [others & masks[at], others & ~masks[at]])
        if not outside[1]:
            continue
        halfway = (inside[0] / inside[1] + outside[0] / outside[1]) / 2
        step = Lens(LINEAR, -1, halfway, aim.least)
        moved = polished(problem, aim.pairs, condition, others, step)
        if moved is not condition:
            mask = passing(problem, moved)
            after = sums_of(problem, aim.pairs, [others & mask])[0]
            if abs(after[1] - inside[1]) <= _CLOSE_BY * (inside[1] + outside[1]):
                conditions[at], masks[at] = moved, mask
    return conditions


def _near_misses_last(
    problem: Problem, aim: GoalAim, conditions: list[Condition], within: Mask
) -> list[Condition]:
    """Last comes the condition whose lone failures do best: they become the runner-up leaf."""
    if len(conditions) == 1:
        return conditions
    found = conjunction_of(problem, conditions)
    alone = [found.without(at).members(within & ~own) for at, own in enumerate(found.masks)]
    totals, sizes = sums_of(problem, aim.pairs, alone).T
    # A few rows say little, so each mean is drawn towards the whole table's.
    prior = _PRIOR_SHARE * aim.least + TIE
    means = (totals + prior * aim.overall.distance) / (sizes + prior)
    return [conditions[at] for at in best_first(means)]


def _lenses(aim: GoalAim, total: float) -> list[Lens]:
    best, mean = aim.rows.least_distance(), aim.overall.distance
    return [
        Lens(LOWEST_MEAN, least_b=aim.least, is_strict=True),
        *(
            Lens(
                LINEAR,
                -1 / total,
                (best + share * (mean - best)) / total,
                aim.least,
                is_strict=True,
            )
            for share in _PATIENCE
        ),
    ]
