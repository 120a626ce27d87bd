"""Moving a condition's thresholds from the edges of bins to the best gap between any two values."""

from dataclasses import replace

import numpy as np

from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.table.arrays import ROW_BITS, TIE, Floats, Mask
from discerna.table.columns import OrderedColumn
from discerna.table.lens import Lens
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between


def sums_of(pairs: Floats, members: Mask) -> Floats:
    return np.asarray(members @ pairs)


def polished(
    problem: Problem, pairs: Floats, condition: Condition, deciding: Mask, lens: Lens
) -> Condition:
    """The condition with each end at its best place, as it selects from the rows `deciding`."""
    column = problem.table.column(condition.column)
    if not isinstance(column, OrderedColumn) or len(condition.intervals or ()) != 1:
        return condition
    assert condition.intervals is not None
    (interval,) = condition.intervals
    always = np.zeros(2)
    if column.missing is not None:
        always = sums_of(pairs, deciding & column.missing) * condition.missing
        deciding = deciding & ~column.missing
    rows = np.flatnonzero(deciding)
    own = OrderedColumn(column.name, column.values[rows])
    if len(rows) < 2:
        return condition
    order = own.order
    before = np.zeros((len(rows) + 1, 2))
    np.cumsum(pairs.take(rows[order & ROW_BITS], axis=0), axis=0, out=before[1:])
    gaps = np.flatnonzero(order[:-1] > ROW_BITS) + 1
    places = [
        default if end is None else int(np.count_nonzero(own.at_most(end)))
        for end, default in ((interval.low, 0), (interval.high, len(rows)))
    ]
    for side, name in enumerate(("low", "high")):
        options = gaps[gaps < places[1]] if name == "low" else gaps[gaps > places[0]]
        if interval[side] is None or not len(options):
            continue
        options = np.append(options, [places[side]])
        values = lens(always + np.abs(before.take(options, axis=0) - before[places[1 - side]]))
        best = int(np.argmax(values >= values.max() - TIE))
        if values[best] > values[-1] + TIE:
            places[side] = options[best]
            low, high = own.values[order[places[side] - 1 : places[side] + 1, None] & ROW_BITS]
            interval = interval._replace(**{name: Binning(cuts_between(column, low, high)).cut(0)})
    return replace(condition, intervals=(interval,))


def polished_conjunction(
    problem: Problem, pairs: Floats, conditions: list[Condition], lens: Lens, within: Mask
) -> tuple[list[Condition], Mask]:
    """Each condition polished in turn, or dropped if that loses nothing; and the rows selected."""
    conditions = list(conditions)
    passing = [condition.matches(problem.table) for condition in conditions]
    at = 0
    while at < len(conditions):
        others = np.logical_and.reduce([within, *passing[:at], *passing[at + 1 :]])
        better = polished(problem, pairs, conditions[at], others, lens)
        if better != conditions[at]:
            conditions[at], passing[at] = better, better.matches(problem.table)
        with_it, without = lens(np.array([others & passing[at], others]) @ pairs)
        if len(conditions) > 1 and without >= with_it - TIE:
            del conditions[at], passing[at]
        else:
            at += 1
    return conditions, np.logical_and.reduce([within, *passing])
