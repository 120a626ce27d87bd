"""Rules as subsets of the best ranges: ORed within a column, ANDed across columns."""

from functools import reduce
from itertools import groupby

import numpy as np

from discerna._kernels.subsets import count_subsets
from discerna.models.condition import any_of
from discerna.models.rule import Rule
from discerna.rules.ranges import Range
from discerna.rules.scores import Score
from discerna.table.arrays import TIE, Array, tie_ranks
from discerna.table.problem import Problem
from discerna.table.selections import bitsets

MOST_RANGES = 20
_LEAST_SCORE = 0.01


def rules_from_ranges(
    problem: Problem, ranges: list[Range], score: Score, beam: int, cut: float
) -> list[Rule]:
    """The best `beam` rules that select different rows, out of all subsets of the ranges."""
    ranges = [r for r in ranges if r.score > 0 and r.score >= cut * ranges[0].score - TIE]
    if not ranges:
        return []
    ranges.sort(key=lambda r: (r.condition.column, r.place))
    matched = np.array([bitsets(r.condition.matches(problem.table)) for r in ranges])
    columns = np.unique([r.condition.column for r in ranges], return_inverse=True)[1].astype(
        np.int32
    )
    goal = bitsets(problem.target.states.codes == score.goal.index)
    counts = count_subsets(matched, columns, goal, problem.weights)
    scores = score(counts)

    subsets = np.flatnonzero((scores > _LEAST_SCORE) & (scores >= cut * scores.max() - TIE))
    subsets = subsets[
        np.lexsort((*_lengths(ranges, columns, subsets), tie_ranks(-scores[subsets])))
    ]
    rules: dict[bytes, Rule] = {}
    for subset in subsets.tolist():
        members = [at for at in range(len(ranges)) if subset >> at & 1]
        groups = [list(group) for _, group in groupby(members, columns.__getitem__)]
        rows = reduce(np.bitwise_and, (np.bitwise_or.reduce(matched[g]) for g in groups)).tobytes()
        telling = [group for group in groups if len(group) < ranges[group[0]].siblings]
        if telling and rows not in rules:
            conditions = tuple(any_of([ranges[at].condition for at in group]) for group in telling)
            rules[rows] = Rule(
                conditions, float(scores[subset]), score.goal, *counts[subset].tolist()
            )
            if len(rules) == beam:
                break
    return list(rules.values())


def _lengths(ranges: list[Range], columns: Array, subsets: Array) -> tuple[Array, ...]:
    """Sort keys, the last leading: columns, conditions, ranges, then names and lower cuts."""
    column_count, conditions, by_name = np.zeros((3, len(subsets)), np.int64)
    for at, own in enumerate(ranges):
        chosen = subsets >> at & 1
        earlier = sum(1 << other for other in range(at) if columns[other] == columns[at])
        opens_column = chosen * (subsets & earlier == 0)
        column_count += opens_column
        if own.condition.intervals is None:
            conditions += opens_column
        elif earlier and ranges[at - 1].place == own.place - 1:
            conditions += chosen * (subsets >> (at - 1) & 1 == 0)
        else:
            conditions += chosen
        by_name = 2 * by_name - chosen
    return by_name, np.bitwise_count(subsets), conditions, column_count
