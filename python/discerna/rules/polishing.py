"""Moving a condition's thresholds from the edges of bins to the best gap between any two values."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import and_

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


def polished_conjunction(
    problem: Problem,
    pairs: Floats,
    conditions: list[Condition],
    lens: Lens,
    within: Mask,
    pays: Callable[[Condition, Floats, Floats], bool] | None = None,
) -> tuple[list[Condition], Mask]:
    """Each condition polished in turn, or dropped if that loses nothing; and the rows selected.

    `pays` judges a condition by the sums that it keeps and those that it alone turns away.
    """
    conditions = list(conditions)
    masks = [passing(problem, condition) for condition in conditions]
    at = 0
    while at < len(conditions):
        others = reduce(and_, masks[:at] + masks[at + 1 :], within)
        better = polished(problem, pairs, conditions[at], others, lens)
        if better != conditions[at]:
            conditions[at], masks[at] = better, passing(problem, better)
        sums = sums_of(problem, pairs, [others & masks[at], others])
        with_it, without = lens(sums)
        is_chance = pays is not None and not pays(conditions[at], sums[0], sums[1] - sums[0])
        if len(conditions) > 1 and (without >= with_it - TIE or is_chance):
            del conditions[at], masks[at]
            # The earlier thresholds were placed to suit it.
            at *= not is_chance
        else:
            at += 1
    return conditions, reduce(and_, masks, within)
