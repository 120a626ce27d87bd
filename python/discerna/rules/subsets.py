"""Rules as subsets of the best ranges: ORed within a column, ANDed across columns."""

import math
from functools import reduce
from itertools import groupby

import numpy as np

from discerna._kernels.subsets import count_subsets
from discerna.models.condition import any_of
from discerna.models.goal import Goal
from discerna.models.rule import Rule
from discerna.rules.polishing import passing
from discerna.rules.ranges import Range, best_ranges, rule_of, telling_tilings, tile_columns
from discerna.rules.scores import other_classes
from discerna.table.arrays import TIE, Array, Floats, Mask, tie_ranks
from discerna.table.chance import Chance
from discerna.table.counts import Seen
from discerna.table.lens import Lens
from discerna.table.options import optional_whole, real, whole
from discerna.table.problem import Problem
from discerna.table.selections import bitsets
from discerna.table.states import Coding
from discerna.table.workers import Workers

MOST_RANGES = 20
LEAST_SCORE = 0.01
_TASK_SECONDS, _FEWEST_WORDS = 0.005, 64


def rules_from_ranges(
    problem: Problem,
    goal: Goal,
    lenses: list[Lens],
    workers: Workers,
    *,
    alpha: float | None = None,
    beam: int = 10,
    cut: float = 0.1,
    bins: int = 16,
    edges: str = "width",
    max_conditions: int | None = None,
) -> list[list[Rule]]:
    """For each score, the best `beam` rules out of all subsets of the best `beam` ranges."""
    beam, cut = whole("beam", beam, 1, MOST_RANGES), real("cut", cut, 0, 1)
    most = optional_whole("max_conditions", max_conditions) or MOST_RANGES
    chance = Chance.of(problem.table, alpha)
    tilings = tile_columns(problem, goal, bins, edges, workers)
    telling = telling_tilings(tilings, goal, chance)
    found = (best_ranges(telling, lens, beam, workers) for lens in lenses)
    return [
        best_subsets(problem, ranges, goal, lens, beam, cut, most, chance, workers)
        for ranges, lens in zip(found, lenses, strict=True)
    ]


def best_subsets(
    problem: Problem,
    ranges: list[Range],
    goal: Goal,
    lens: Lens,
    top: int,
    cut: float,
    most: int,
    chance: Chance,
    workers: Workers,
) -> list[Rule]:
    """The `top` rules of at most `most` conditions that select different rows."""
    ranges = [r for r in ranges if r.score > 0 and r.score >= cut * ranges[0].score - TIE]
    if not ranges:
        return []
    ranges.sort(key=lambda r: (r.condition.column, r.place))
    parts = problem.parts
    seconds = 1e-9 * problem.rows * len(ranges)
    masks = workers.each(lambda r: passing(problem, r.condition), ranges, seconds)
    names = [r.condition.column for r in ranges]
    columns = np.array([names.index(name) for name in names], np.int32)
    others = other_classes(problem, goal)
    counts = parts.sum(_subset_counts, masks, columns, others, problem.weights, workers)
    scores = lens(counts)
    # Rows that match the same ranges go together, so one of each kind tells two rules apart.
    kinds = parts.sum(_kinds_of_row, masks).codes if top > 1 else np.zeros((len(ranges), 1))
    matched = bitsets(np.array(kinds, bool))

    subsets = np.flatnonzero(scores > LEAST_SCORE)
    column_count, conditions, by_name = _lengths(ranges, columns, subsets)
    keys = by_name, np.bitwise_count(subsets), conditions, column_count, tie_ranks(-scores[subsets])
    order = np.lexsort(keys)
    subsets = subsets[order[conditions[order] <= most]]
    rules: dict[bytes, Rule] = {}
    for subset in subsets[scores[subsets] >= cut * scores[subsets[:1]].sum() - TIE].tolist():
        members = [at for at in range(len(ranges)) if subset >> at & 1]
        groups = [list(group) for _, group in groupby(members, names.__getitem__)]
        rows = reduce(np.bitwise_and, (np.bitwise_or.reduce(matched[g]) for g in groups)).tobytes()
        telling = [group for group in groups if len(group) < ranges[group[0]].siblings]
        if telling and rows not in rules:
            own = tuple(any_of([ranges[at].condition for at in group]) for group in telling)
            costs = [ranges[at].cost for group in telling for at in group]
            rules[rows] = rule_of(problem, goal, chance, own, scores[subset], counts[subset], costs)
            if len(rules) == top:
                break
    return [rule for rule in rules.values() if chance.admits(rule.p_value)]


def _subset_counts(
    masks: list[Mask], columns: Array, others: Coding, weights: Floats | None, workers: Workers
) -> Floats:
    matched, is_goal = bitsets(np.array(masks)), bitsets(others.codes == 0)

    seconds = 2.0 ** len(masks) * (1e-9 if weights is None else 3e-8)
    step = max(math.ceil(_TASK_SECONDS / seconds), _FEWEST_WORDS)

    def count(start: int) -> Floats:
        words = slice(start, start + step)
        own = None if weights is None else weights[min(64 * words.start, len(weights) - 1) :]
        return count_subsets(matched[:, words].copy(), columns, is_goal[words], own)

    starts = range(0, len(is_goal), step)
    return reduce(np.add, workers.map(count, starts, len(starts), seconds * len(is_goal)))


def _kinds_of_row(masks: list[Mask]) -> Seen:
    return Seen.of([Coding(mask.view(np.uint8), 2) for mask in masks], len(masks[0]), None)


def _lengths(ranges: list[Range], columns: Array, subsets: Array) -> tuple[Array, Array, Array]:
    """Each subset's columns, its conditions, and a key that puts earlier ranges first."""
    places = np.arange(len(ranges))
    chosen = (subsets[:, None] >> places & 1).astype(np.float32)
    in_column = chosen @ (columns[:, None] == places) > 0
    ordered = np.array([r.condition.intervals is not None for r in ranges])
    touching = ordered[1:] & (np.diff(columns) == 0) & (np.diff([r.place for r in ranges]) == 1)
    conditions = (
        chosen @ ordered
        - (chosen[:, 1:] * chosen[:, :-1]) @ touching
        + (in_column & ~ordered).sum(axis=1)
    )
    return in_column.sum(axis=1), conditions, -(chosen @ 2.0**-places)
