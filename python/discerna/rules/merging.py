"""Merging neighbouring bins of a column until each one says something of its own."""

import math
from typing import NamedTuple

from discerna.table.arrays import TIE, Floats

_KEPT_ENTROPY = 0.95


class _Range(NamedTuple):
    stop: int
    goal: float
    other: float


def merged_stops(counts: Floats, least_rows: float) -> list[int]:
    """Where each range ends, from the goal and other rows in each bin.

    A sweep merges a pair of neighbours if either is small, or if keeping them apart explains
    little, and moves on past the pair. Sweeps repeat until one merges nothing.
    """
    ranges = [_Range(stop, *row) for stop, row in enumerate(counts.tolist(), 1)]
    goal_total, other_total = (total or 1.0 for total in counts.sum(axis=0).tolist())

    def cost(part: _Range) -> float:
        """Size times entropy, with goal and other rows weighted to equal totals."""
        goal, other = part.goal / goal_total, part.other / other_total
        return sum(share * math.log((goal + other) / share) for share in (goal, other) if share)

    while True:
        swept: list[_Range] = []
        at = 0
        while at < len(ranges):
            left = ranges[at]
            at += 1
            if at < len(ranges):
                right = ranges[at]
                both = _Range(right.stop, left.goal + right.goal, left.other + right.other)
                small = min(left.goal + left.other, right.goal + right.other) < least_rows
                last_two = len(ranges) == 2
                if small or (
                    not last_two and _KEPT_ENTROPY * cost(both) <= cost(left) + cost(right) + TIE
                ):
                    left = both
                    at += 1
            swept.append(left)
        if len(swept) == len(ranges):
            return [part.stop for part in ranges]
        ranges = swept
