"""The ranges of each column: its values, or intervals that tile its line."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.rule import Rule, Rules
from discerna.models.state_branches import Domain
from discerna.rules.merging import merged_stops
from discerna.rules.scores import Score, best_first, read_score
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.counts import dense_counts
from discerna.table.even_bins import quantile_edges, width_edges
from discerna.table.options import one_of, optional_whole, whole
from discerna.table.problem import Problem, pose
from discerna.table.rounding import cuts_between
from discerna.table.states import Coding
from discerna.table.workers import Workers

MOST_BINS = 100_000


@dataclass(frozen=True)
class Range:
    condition: Condition
    place: int
    """Its place among its column's ranges."""
    siblings: int
    """How many ranges the column has."""
    counts: tuple[float, float]
    """The goal and other rows that it matches, those with a missing value included."""
    score: float


def find_ranges(
    data: Any,
    target: Any,
    *,
    goal: Any = None,
    score: str = "plan",
    support: float = 2,
    bins: int = 16,
    edges: str = "width",
    top: int | None = None,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Rules:
    """Every column's ranges as one-condition rules for the class `goal`, best first.

    A nominal value is a range. An ordered column starts as `bins` bins of equal width (or count,
    with `edges="quantile"`), and neighbours that are small or alike merge. A missing value matches
    every range.

    >>> find_ranges({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, "y", goal=1)[0]
    x > 2.5 or missing
    """
    problem = pose(data, target, columns, exclude, states="nominal")
    scorer = read_score(problem.target, goal, score, support)
    with Workers(n_jobs, progress, "ranges") as workers:
        ranges = ranked_ranges(problem, scorer, bins, edges, optional_whole("top", top), workers)
    rules = (Rule((r.condition,), r.score, scorer.goal, *r.counts) for r in ranges)
    return Rules(tuple(rules), scorer.goal, score)


def ranked_ranges(
    problem: Problem, score: Score, bins: int, edges: str, top: int | None, workers: Workers
) -> list[Range]:
    """The `top` ranges of all columns, best first."""
    bins, edges = whole("bins", bins, 2, MOST_BINS), one_of("edges", edges, ["width", "quantile"])
    others = Coding((problem.target.states.codes != score.goal.index).view(np.uint8), 2)

    def tile(column: Column) -> tuple[Domain | Binning, Floats]:
        if isinstance(column, NominalColumn):
            states = column.states
            return Domain.of(column), _count(states.codes, len(states.levels), others, problem)
        return _intervals(column.contiguous(), others, problem, bins, edges)

    tilings = workers.each(tile, problem.columns, 5e-9 * problem.rows * len(problem.columns))
    matched = [counts[:-1] + counts[-1] for _, counts in tilings]
    owners = [(j, at) for j, rows in enumerate(matched) if len(rows) > 1 for at in range(len(rows))]
    counts = np.concatenate([np.empty((0, 2)), *(rows for rows in matched if len(rows) > 1)])
    scores = score(counts)
    ranges = []
    for at in best_first(scores)[:top].tolist():
        j, place = owners[at]
        tiling = tilings[j][0]
        if isinstance(tiling, Binning):
            condition = tiling.condition(problem.columns[j].name, place, missing=True)
        else:
            condition = replace(tiling.condition(place), missing=True)
        goal_rows, other_rows = counts[at].tolist()
        ranges.append(
            Range(condition, place, len(matched[j]), (goal_rows, other_rows), float(scores[at]))
        )
    return ranges


def _count(codes: Array, known: int, others: Coding, problem: Problem) -> Floats:
    """The goal and other rows of each known code, and last of missing."""
    return dense_counts([Coding(codes, known + 1), others], problem.rows, problem.weights)


def _intervals(
    column: OrderedColumn, others: Coding, problem: Problem, bins: int, edges: str
) -> tuple[Binning, Floats]:
    if edges == "width":
        starts = width_edges(column, bins)
    else:
        starts = quantile_edges(column, bins, problem.weights)
    codes = column.bins(starts)
    counts = _count(codes, len(starts) + 1, others, problem)
    known = counts[:-1]
    stops = np.array(merged_stops(known, known.sum() / bins * (1 - TIE)))
    # Cut in the gap between the nearest values on either side, so the cut can be short.
    lows, highs = column.extremes(codes, len(known))
    filled = np.flatnonzero(known.any(axis=1))
    above = np.searchsorted(filled, stops[:-1])
    cuts = cuts_between(column, highs[filled[above - 1]], lows[filled[above]])
    return Binning(cuts, column.categories), np.add.reduceat(counts, np.append(0, stops))
