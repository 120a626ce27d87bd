"""How alike in their classes the values of a group are."""

import math
from typing import NamedTuple

import numpy as np

from discerna.table.arrays import TIE, Array, Floats
from discerna.table.chance import Chance, runs_by_share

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
    groups, spare = groups.copy(), len(groups)
    cost = chance.bar + math.log(tries * counts.shape[1])
    for own in counts.T:
        pairs = np.column_stack([own, sizes - own])
        for members in _members(groups):
            groups[members] = spare + runs_by_share(pairs[members], chance.scale, cost, cost)
            spare += len(members)
    return groups


def _members(groups: Array) -> list[list[int]]:
    """The values of each group that has several."""
    found: dict[int, list[int]] = {}
    for code, group in enumerate(groups.tolist()):
        found.setdefault(group, []).append(code)
    return [codes for codes in found.values() if len(codes) > 1]


def widest_gap(groups: Array, counts: Floats, sizes: Floats, scale: float) -> Gap | None:
    """Among the values that have rows enough for a share to mean something."""
    common = np.flatnonzero(sizes * scale >= _LEAST_SHOWN_ROWS)
    shares, widest = (counts[common] / sizes[common, None]).T.tolist(), None
    for members in _members(groups[common]):
        for label, own in enumerate(shares):
            low, high = min(members, key=own.__getitem__), max(members, key=own.__getitem__)
            if own[high] - own[low] > (widest.width if widest else 0) + TIE:
                codes = int(common[low]), int(common[high])
                widest = Gap(own[high] - own[low], codes, label, (own[low], own[high]))
    return widest
