"""Moving a condition's thresholds from the edges of bins to the best gap between any two values."""

from dataclasses import replace
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.rule import Rule
from discerna.table.arrays import TIE, Floats, Mask
from discerna.table.binned_part import sums_among
from discerna.table.columns import OrderedColumn
from discerna.table.lens import Lens
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.runs import Profile


def passing(problem: Problem, model: Condition | Rule) -> Mask:
    """In each part, the rows that match."""
    return problem.parts.each(model.matches, problem.table)


def sums_of(problem: Problem, pairs: Floats, masks: list[Mask]) -> Floats:
    """[mask, sum]"""
    parts = problem.parts
    return np.array(parts.add_up([parts.each(sums_among, pairs, mask) for mask in masks]))


def polished(
    problem: Problem, pairs: Floats, condition: Condition, deciding: Mask, lens: Lens
) -> Condition:
    """The condition with each end at its best place, as it selects from the rows `deciding`."""
    column = problem.table.column(condition.column)
    if not isinstance(column, OrderedColumn) or len(condition.intervals or ()) != 1:
        return condition
    assert condition.intervals is not None
    (interval,) = condition.intervals
    values, before, missing = problem.parts.sum(Profile.of, column, pairs, deciding)
    own = OrderedColumn(column.name, values)
    places = [
        default if end is None else int(np.count_nonzero(own.at_most(end)))
        for end, default in ((interval.low, 0), (interval.high, len(values)))
    ]
    for side, name in enumerate(("low", "high")):
        first, stop = (1, places[1]) if name == "low" else (places[0] + 1, len(values))
        if interval[side] is None or first >= stop:
            continue
        always, other_end = missing * condition.missing, before[places[1 - side]]
        # The selection lies above a low end, and below a high one.
        origin, sign = (always + other_end, -1) if name == "low" else (always - other_end, 1)
        best, score = lens.best_of(before[first:stop], origin, sign)
        if score > lens.best_of(before[places[side], None], origin, sign)[1] + TIE:
            places[side] = first + best
            low, high = values[places[side] - 1 : places[side] + 1, None]
            interval = interval._replace(**{name: Binning(cuts_between(column, low, high)).cut(0)})
    return (
        condition
        if (interval,) == condition.intervals
        else replace(condition, intervals=(interval,))
    )


class Conjunction(NamedTuple):
    conditions: list[Condition]
    masks: list[Mask]

    def members(self, within: Mask) -> Mask:
        return reduce(and_, self.masks, within)

    def without(self, at: int) -> "Conjunction":
        conditions, masks = self
        return Conjunction(conditions[:at] + conditions[at + 1 :], masks[:at] + masks[at + 1 :])


def conjunction_of(problem: Problem, conditions: list[Condition]) -> Conjunction:
    return Conjunction(list(conditions), [passing(problem, own) for own in conditions])


def polished_conjunction(
    problem: Problem, pairs: Floats, start: Conjunction, lens: Lens
) -> Conjunction:
    """Each condition polished in turn, or dropped if that loses nothing."""
    found, at = Conjunction(list(start.conditions), list(start.masks)), 0
    everyone = problem.parts.everyone()
    while at < len(found.conditions):
        others = found.without(at).members(everyone)
        better = polished(problem, pairs, found.conditions[at], others, lens)
        if better is not found.conditions[at]:
            found.conditions[at], found.masks[at] = better, passing(problem, better)
        with_it, without = lens(sums_of(problem, pairs, [others & found.masks[at], others]))
        if len(found.conditions) > 1 and without >= with_it - TIE:
            found = found.without(at)
        else:
            at += 1
    return found
