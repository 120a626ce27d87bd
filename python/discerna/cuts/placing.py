"""From the places that a search chose, to the cuts of a model."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from discerna.models.bin_table import BinCounts
from discerna.models.binning import Binning
from discerna.models.cuts import Cuts
from discerna.table.arrays import Array, sorted_distinct
from discerna.table.columns import OrderedColumn
from discerna.table.counts import Seen
from discerna.table.parts import binned
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.sources import length, read_column
from discerna.table.states import Coding, exact_as_floats
from discerna.table.values import exact_list, families, floors_in, plain_list


class Placed(NamedTuple):
    """A column's cuts, and the training rows' bins under them. Missing is the last code."""

    cuts: Array
    bins: Coding


def place(column: OrderedColumn, cuts: Array) -> Placed:
    return Placed(cuts, binned(column, cuts))


def place_above(column: OrderedColumn, lows: Array) -> Placed:
    """Cut between each of these sorted values and the column's next higher one."""
    bins, highs = column.bins_by_order(lows)
    return Placed(cuts_between(column, lows, highs), Coding(bins, len(lows) + 2, column.name))


def distinct_values(column: OrderedColumn) -> Array:
    """The column's sorted values, as positions if they are categories."""
    # Sorting floats is much quicker than giving each row its rank.
    unranked = type(column) is OrderedColumn and "states" not in vars(column)
    if column.categories is not None or (unranked and column.dtype.kind == "f"):
        return sorted_distinct(column.known())
    return column.states.levels


def cuts_at(column: OrderedColumn, gaps: Array) -> Array:
    """The cuts above the distinct values of these ranks."""
    values = distinct_values(column)
    return cuts_between(column, values[gaps], values[gaps + 1])


def every_cut(column: OrderedColumn) -> Array:
    values = distinct_values(column)
    return cuts_between(column, values[:-1], values[1:])


def joined(column: OrderedColumn, first: Array, second: Array) -> Array:
    """Two sets of cuts as one."""
    if not len(first) or not len(second):
        return first if len(first) else second
    if first.dtype.kind != second.dtype.kind:
        return np.unique(floors_in(column.dtype, (*first, *second)))
    return np.union1d(first, second)


def read_cuts(problem: Problem, given: Any, option: str) -> list[Array]:
    """The user's cuts for each of `problem.ordered`, sorted and in the column's own type."""
    given = {} if given is None else given
    if not isinstance(given, Mapping):
        raise TypeError(f"{option} must map column names to cuts, not be {type(given).__name__}")
    by_name = dict(zip(problem.table.names(given), given.values(), strict=True))
    strangers = by_name.keys() - {column.name for column in problem.ordered}
    if strangers:
        raise ValueError(
            f"{option} names {min(strangers)!r}, which is not an ordered candidate; name only "
            "searched columns of numbers, dates or ordered categories"
        )
    return [_typed(column, by_name.get(column.name, []), option) for column in problem.ordered]


def _typed(column: OrderedColumn, cuts: Any, option: str) -> Array:
    dtype, cuts = column.dtype, [cuts] if length(cuts) is None else cuts
    if not len(cuts):
        return cuts_between(column, *np.empty((2, 0), dtype))
    if dtype.kind == "M" and families(cuts) == {"text"}:
        cuts = np.array(cuts, "M8")
    given = read_column(column.name, cuts)
    values = given.states.levels
    if column.categories is not None:
        known = exact_list(column.categories)
        if given.missing is None and set(exact_list(values)) <= set(known):
            return np.sort([known.index(value) for value in exact_list(values)])
    elif given.missing is None and families(values) == families(np.zeros(1, dtype)):
        if dtype.kind == "f":
            return np.unique(values.astype(dtype))
        small = values.dtype.kind in "iub" and exact_as_floats(values)
        return values.astype(np.float64) if small else values
    raise ValueError(
        f"{option} gives {plain_list(given.to_numpy())} for {column.name!r}, which are not all "
        "values of that column's kind"
    )


def check_room(fixed: list[Array], bins: int | None, max_cuts: int | None = None) -> None:
    if bins is not None and any(len(cuts) >= bins for cuts in fixed):
        raise ValueError(f"fixed= makes more than the {bins} bins that bins= allows")
    if max_cuts is not None and sum(map(len, fixed)) > max_cuts:
        raise ValueError(f"fixed= has more than the {max_cuts} cuts that max_cuts= allows")


def bin_counts(problem: Problem, seen: Seen, span: Array) -> BinCounts:
    """From the counts of a column's bins by class, and the column's extremes."""
    return BinCounts(problem.target.classes, seen.codes[0], seen.codes[1], seen.counts, span)


def as_cuts(
    problem: Problem, method: str, cuts: list[Array], counts: list[BinCounts] | None, **more: Any
) -> Cuts:
    """The model of these cuts of `problem.ordered`, with its columns in the table's order."""
    ordered = problem.ordered
    places = {column.name: j for j, column in enumerate(ordered)}
    names = [name for name in problem.table if name in places]

    def binning(j: int) -> Binning:
        extremes = ordered[j].span() if counts is None else counts[j].extremes
        return Binning(cuts[j], ordered[j].categories, extremes, ordered[j].zoned)

    return Cuts(
        {n: binning(places[n]) for n in names},
        method,
        tuple(column.name for column in problem.nominal),
        target=problem.target.name,
        counts={} if counts is None else {name: counts[places[name]] for name in names},
        left_out=problem.left_out,
        **more,
    )
