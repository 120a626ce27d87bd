"""How alike in their classes the values of a group are."""

import math
from typing import NamedTuple

import numpy as np

from discerna.table.arrays import Array, Floats
from discerna.table.chance import Chance, rounded, runs_by_share

_MOST_CLASSES = 8
_LEAST_SHOWN_ROWS = 20


class Gap(NamedTuple):
    """Two values, by their codes, and their shares of one class."""

    width: float
    codes: tuple[int, int]
    label: int
    shares: tuple[float, float]


def largest_classes(counts: Floats) -> Array:
    """Those whose shares are compared. Of two, one says it all."""
    return np.argsort(-counts, kind="stable")[len(counts) == 2 : _MOST_CLASSES]


def kept_apart(groups: Array, counts: Floats, sizes: Floats, chance: Chance, tries: int) -> Array:
    """Each value's group, parted wherever a class's shares in it differ beyond chance.

    `counts` is [value, class], and `sizes` are the values' rows.
    """
    groups, cost = groups.copy(), chance.bar + math.log(tries * counts.shape[1])
    for own in counts.T:
        pairs = np.column_stack([own, sizes - own])
        for members in _members(groups):
            groups[members] = (
                groups.max() + 1 + runs_by_share(pairs[members], chance.scale, cost, cost)
            )
    return groups


def _members(groups: Array) -> list[Array]:
    """The values of each group that has several."""
    order = groups.argsort(kind="stable")
    ends = np.flatnonzero(np.diff(groups[order], prepend=-1, append=-1))
    several = np.flatnonzero(np.diff(ends) > 1)
    return [order[ends[at] : ends[at + 1]] for at in several.tolist()]


def widest_gap(groups: Array, counts: Floats, sizes: Floats, scale: float) -> Gap | None:
    """Among the values that have rows enough for a share to mean something."""
    common = np.flatnonzero(sizes * scale >= _LEAST_SHOWN_ROWS)
    widest = None
    for members in _members(groups[common]):
        codes = common[members]
        shares = rounded(counts[codes] / sizes[codes, None])
        label = int(np.ptp(shares, axis=0).argmax())
        ends = [shares[:, label].argmin(), shares[:, label].argmax()]
        low, high = shares[ends, label].tolist()
        if high - low > (widest.width if widest else 0):
            widest = Gap(high - low, tuple(codes[ends].tolist()), label, (low, high))
    return widest
