"""Intervals of an ordered column, their unions and their complements."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from discerna.models.wording import value_text
from discerna.table.arrays import Array, Mask
from discerna.table.columns import OrderedColumn


class Interval(NamedTuple):
    """The values from `low` to `high`. An end of None is unbounded."""

    low: Any = None
    high: Any = None
    low_closed: bool = False
    high_closed: bool = True

    def holds(self, column: OrderedColumn) -> Mask:
        if self.high is None and self.low is None:
            return np.ones(len(column), bool)
        if self.low is None:
            return column.at_most(self.high, strict=not self.high_closed)
        inside = column.at_most(self.low, strict=self.low_closed)
        np.logical_not(inside, out=inside)
        if self.high is not None:
            inside &= column.at_most(self.high, strict=not self.high_closed)
        return inside

    def text(self, subject: str, categories: Sequence[Any] | Array | None = None) -> str:
        low, high = (
            "" if end is None else value_text(end if categories is None else categories[end])
            for end in (self.low, self.high)
        )
        if self.high is None:
            if self.low is None:
                return f"{subject} is known"
            return f"{subject} {'>=' if self.low_closed else '>'} {low}"
        upper = f"{subject} {'<=' if self.high_closed else '<'} {high}"
        return upper if self.low is None else f"{low} {'<=' if self.low_closed else '<'} {upper}"


def joined(intervals: Iterable[Interval]) -> tuple[Interval, ...]:
    """Intervals in the order of their low ends, with those that touch or overlap made one."""
    apart: list[Interval] = []
    for interval in intervals:
        last = apart[-1] if apart else None
        if last is None or not _reaches(last, interval):
            apart.append(interval)
        elif last.high is not None and (
            interval.high is None
            or (interval.high, interval.high_closed) > (last.high, last.high_closed)
        ):
            apart[-1] = last._replace(high=interval.high, high_closed=interval.high_closed)
    return tuple(apart)


def in_order(intervals: Iterable[Interval]) -> tuple[Interval, ...]:
    """Any intervals as sorted and disjoint ones that hold the same values."""
    filled = (own for own in intervals if not _is_empty(own))
    return joined(sorted(filled, key=lambda i: (i.low is not None, i.low, not i.low_closed)))


def _is_empty(interval: Interval) -> bool:
    low, high, low_closed, high_closed = interval
    if low is None or high is None:
        return False
    return bool(low > high or (low == high and not (low_closed and high_closed)))


def ends_of(intervals: Iterable[Interval] | None) -> list[Any]:
    return [end for part in intervals or () for end in part[:2] if end is not None]


def has_gaps_in_any_order(intervals: Sequence[Interval]) -> bool:
    """Whether `gaps_between` is right however the ends compare: for one interval, or two tails."""
    if len(intervals) != 2:
        return len(intervals) < 2
    first, second = intervals
    return first.low is None and second.high is None and len(ends_of(intervals)) == 2


def _reaches(first: Interval, second: Interval) -> bool:
    if first.high is None or second.low is None or first.high > second.low:
        return True
    return bool(first.high == second.low and (first.high_closed or second.low_closed))


def gaps_between(intervals: tuple[Interval, ...]) -> tuple[Interval, ...]:
    """The rest of the line, beside these sorted and disjoint intervals."""
    gaps, low, low_closed = [], None, False
    for interval in intervals:
        if interval.low is not None:
            gaps.append(Interval(low, interval.low, low_closed, not interval.low_closed))
        if interval.high is None:
            return tuple(gaps)
        low, low_closed = interval.high, not interval.high_closed
    return (*gaps, Interval(low, None, low_closed))
