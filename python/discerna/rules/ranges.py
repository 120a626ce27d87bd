"""The ranges of each column: its values, or intervals that tile its line."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.merge import merge_ranges
from discerna.models.binning import Binning
from discerna.models.condition import Condition, in_bins
from discerna.models.domain import Domain
from discerna.models.goal import Goal
from discerna.models.rule import Rule, Rules
from discerna.models.source import Source
from discerna.rules.scores import best_first, other_classes, read_goal, score_lens
from discerna.table.arrays import Array, Floats
from discerna.table.batches import each_column
from discerna.table.candidates import with_few_values_coded
from discerna.table.chance import Chance, p_value
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.even_bins import width_edges
from discerna.table.lens import Lens
from discerna.table.options import one_of, optional_whole, whole
from discerna.table.problem import Problem, pose
from discerna.table.rounding import cuts_between
from discerna.table.states import Coding
from discerna.table.workers import Workers

MOST_BINS = 100_000


class Tiling(NamedTuple):
    """A column's ranges. Their conditions are made only for those that get used."""

    matched: Floats
    """The goal and other rows that each matches, those with a missing value included."""
    condition: Callable[[int], Condition]
    seconds: float = 0
    """What the first condition takes to make."""
    cost: float = 0
    """Of choosing one of its ranges, out of all in the table."""
    is_lopsided: bool = False
    """Whether one of its first bins held over half of its known rows."""


@dataclass(frozen=True)
class Range:
    condition: Condition
    place: int
    """Its place among its column's ranges."""
    siblings: int
    """How many ranges the column has."""
    counts: tuple[float, float]
    score: float
    cost: float


def find_ranges(
    data: Any,
    target: Any,
    *,
    goal: Any = None,
    score: str = "plan",
    support: float = 2,
    bins: int = 16,
    edges: str | None = None,
    top: int | None = None,
    alpha: float | None = 0.05,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Rules:
    """The ranges of every column that beats chance, as one-condition rules for `goal`, best first.

    A nominal value is a range. An ordered column starts as `bins` bins, and neighbours that are
    small or alike merge. The `edges` are of equal "width" or "quantile"; by default, the latter
    only for a skewed column. A missing value matches every range of a column that had some.

    >>> find_ranges({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}, "y", goal=1)[0]
    x > 2.5
    """
    problem = pose(data, target, columns, exclude, states="some", on_dask=True, n_jobs=n_jobs)
    wanted = read_goal(problem.target, goal)
    chance = Chance.of(problem.table, alpha)
    lens = score_lens(score, support, wanted.goal_rows, wanted.other_rows)
    with Workers(n_jobs, progress, "ranges") as workers:
        problem = with_few_values_coded(problem.on_raw_scales(), workers)
        tilings = tile_columns(problem, wanted, bins, "width" if edges is None else edges, workers)
        if edges is None and chance.is_tested:
            tilings = _with_skewed_by_count(problem, wanted, bins, tilings, workers)
        tilings = tilings if score == "novel" else telling_tilings(tilings, wanted, chance)
        ranges = best_ranges(tilings, lens, optional_whole("top", top), workers)
    counts = np.array([r.counts for r in ranges]).reshape(-1, 2)
    rules = (
        Rule(
            (r.condition,),
            r.score,
            wanted,
            *r.counts,
            None,
            p_value(own, [r.cost]),
            problem.left_out,
        )
        for r, own in zip(ranges, _evidence(counts, wanted, chance).tolist(), strict=True)
    )
    return Rules(tuple(rules), wanted, score, problem.left_out)


def _with_skewed_by_count(
    problem: Problem, goal: Goal, bins: int, tilings: list[Tiling], workers: Workers
) -> list[Tiling]:
    """Equal widths cannot see into a column that has most of its rows in one of them."""
    skewed = [j for j, tiling in enumerate(tilings) if tiling.is_lopsided]
    if not skewed:
        return tilings
    some = replace(problem, columns=[problem.columns[j] for j in skewed])
    again = dict(zip(skewed, tile_columns(some, goal, bins, "quantile", workers), strict=True))
    return [again.get(j, own)._replace(cost=own.cost) for j, own in enumerate(tilings)]


def _evidence(counts: Floats, goal: Goal, chance: Chance) -> Floats:
    return np.abs(chance.evidence(counts, np.array([goal.goal_rows, goal.other_rows]) - counts))


def rule_of(
    problem: Problem,
    goal: Goal,
    chance: Chance,
    conditions: tuple[Condition, ...],
    score: float,
    counts: Floats,
    costs: list[float],
) -> Rule:
    """A rule of ranges that had these costs."""
    own = p_value(float(_evidence(counts, goal, chance)), costs)
    hits, others = counts.tolist()
    return Rule(conditions, float(score), goal, hits, others, None, own, problem.left_out)


def telling_tilings(tilings: list[Tiling], goal: Goal, chance: Chance) -> list[Tiling]:
    """Those with a range that beats chance."""
    if not chance.is_tested:
        return tilings
    evidence = _evidence(np.concatenate([tiling.matched for tiling in tilings]), goal, chance)
    sizes = np.array([len(tiling.matched) for tiling in tilings])
    bars = np.repeat([tiling.cost + chance.bar for tiling in tilings], sizes)
    paying = set(np.arange(len(tilings)).repeat(sizes)[evidence > bars].tolist())
    return [tiling for at, tiling in enumerate(tilings) if at in paying]


def best_ranges(
    tilings: list[Tiling], lens: Lens, top: int | None, workers: Workers
) -> list[Range]:
    """The `top` ranges of all columns that have more than one, best first."""
    tilings = [tiling for tiling in tilings if len(tiling.matched) > 1]
    owners = [(tiling, place) for tiling in tilings for place in range(len(tiling.matched))]
    counts = np.concatenate([np.empty((0, 2)), *(tiling.matched for tiling in tilings)])
    scores = lens(counts)

    def range_at(at: int) -> Range:
        tiling, place = owners[at]
        found = (
            place,
            len(tiling.matched),
            tuple(counts[at].tolist()),
            float(scores[at]),
            tiling.cost,
        )
        return Range(tiling.condition(place), *found)

    large = np.flatnonzero(scores > -np.inf)
    chosen = large[best_first(scores[large])][:top].tolist()
    return workers.each(range_at, chosen, sum(owners[at][0].seconds for at in chosen[:10]))


def tile_columns(
    problem: Problem, goal: Goal, bins: int, edges: str, workers: Workers
) -> list[Tiling]:
    bins, edges = whole("bins", bins, 2, MOST_BINS), one_of("edges", edges, ["width", "quantile"])
    parts, others = problem.parts, other_classes(problem, goal)
    # Widths mean nothing among the tops of bins.
    counted = [c for c in problem.ordered if edges == "quantile" or c.tops_of is not None]
    gaps_of, by_count = parts.quantiles(counted, bins, fill=True), {c.name for c in counted}

    def count(_: int, column: Column) -> tuple[Coding, Floats]:
        if isinstance(column, NominalColumn):
            codes = column.coding._replace(cardinality=len(column.states.levels) + 1)
        else:
            starts = gaps_of(column)[0] if column.name in by_count else width_edges(column, bins)
            codes = parts.bins(column, starts)
        return codes, parts.dense([codes, others])

    def cost(ranges: int) -> float:
        return math.log(2 * max(ranges, 1) * len(problem.columns))

    def tile(column: Column, codes: Coding, counts: Floats) -> Tiling:
        if isinstance(column, NominalColumn):
            return tile_values(column, counts)._replace(cost=cost(len(counts) - 1))
        sizes = (counts[:-1, 0] + counts[:-1, 1]).tolist()
        stops, merged = merge_ranges(counts[:-1], 1 / bins)

        def gaps() -> tuple[Array, Array]:
            lows, highs, weights = parts.runs(column, codes)
            filled = np.flatnonzero(weights)
            above = np.searchsorted(filled, stops[:-1])
            return highs[filled[above - 1]], lows[filled[above]]

        return tile_line(column, merged + counts[-1], gaps)._replace(
            seconds=2e-9 * problem.rows,
            cost=cost(2 * len(counts)),
            is_lopsided=2 * max(sizes) > sum(sizes),
        )

    seconds = 5e-9 * problem.rows * len(problem.columns)
    codes, counts = zip(*each_column(count, problem.columns, workers, seconds), strict=True)
    return list(map(tile, problem.columns, codes, parts.add_up(list(counts))))


def tile_values(column: NominalColumn, counts: Floats) -> Tiling:
    """A range for each value that occurs. The last of the counts is that of missing."""
    present = np.flatnonzero(counts[:-1].any(axis=1))
    domain = Domain.of(column)

    def condition(place: int) -> Condition:
        return replace(domain.condition(present[place]), missing=domain.has_missing)

    return Tiling(counts[present] + counts[-1], condition)


def tile_line(
    column: OrderedColumn, matched: Floats, gaps: Callable[[], tuple[Array, Array]]
) -> Tiling:
    """Intervals cut in the gaps between the nearest values on either side."""
    made: list[Binning] = []
    source = Source.of(column)

    def condition(place: int) -> Condition:
        if not made:
            made.append(Binning(cuts_between(column, *gaps()), column.categories))
        return in_bins(column.name, made[0], place, place, source.has_missing, source)

    return Tiling(matched, condition)
