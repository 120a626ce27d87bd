"""The level-by-level tuple search, in any number of leaves at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna._kernels.tuples import Shortlists
from discerna.table.blocks import AnyBlocks
from discerna.table.options import whole
from discerna.table.tuple_counts import Handicap, TupleCounts
from discerna.table.workers import Workers

AUTO_SECONDS = 4.0
"""What `beam="auto"` may spend on all tuples of one size, by a machine-independent estimate."""
AUTO_BEAM = 50
MOST_SECONDS = 86_400.0
MOST_KEPT = 100_000


@dataclass(frozen=True)
class Plan:
    """Score all tuples of up to `full_size` columns, then go on with a beam of `width`."""

    max_size: int
    full_size: int
    width: int
    top: int


def plan(counts: TupleCounts, max_size: Any, beam: Any, top: Any) -> Plan:
    max_size = min(whole("max_size", max_size), len(counts.names))
    top = whole("top", top)
    sizes = range(2, max_size + 1)
    if beam is None:
        _refuse_endless(counts, sizes)
        full_size, width = max_size, top
    elif isinstance(beam, str):
        if beam != "auto":
            raise ValueError(f"beam must be a width, None or 'auto', not {beam!r}")
        too_costly = (size for size in sizes if counts.seconds_for_all(size) > AUTO_SECONDS)
        full_size, width = next(too_costly, max_size + 1) - 1, max(top, AUTO_BEAM)
    else:
        full_size, width = 1, whole("beam", beam)
    columns = len(counts.names)
    if min(width, math.comb(columns, min(max_size, columns // 2))) > MOST_KEPT:
        raise ValueError(f"beam and top keep at most {MOST_KEPT:,} tuples of a size, not {width:,}")
    return Plan(max_size, full_size, width, min(top, width))


def _refuse_endless(counts: TupleCounts, sizes: range) -> None:
    for size in sizes:
        if counts.real_seconds_for_all(size) > MOST_SECONDS:
            raise ValueError(
                f"scoring every tuple of {size} out of {len(counts.names):,} columns would take "
                "over a day; lower max_size, or use beam='auto'"
            )


def search_levels(
    counts: TupleCounts,
    leaves: AnyBlocks,
    plan: Plan,
    varying_only: bool,
    handicap: Handicap | None,
    workers: Workers,
) -> Iterator[Shortlists]:
    """What each leaf keeps of each size, from one column up."""
    for size in range(1, plan.max_size + 1):
        feeds_beam = plan.full_size <= size < plan.max_size
        places = min(plan.width if feeds_beam else plan.top, math.comb(len(counts.names), size))
        if size <= plan.full_size:
            kept = counts.score_all(leaves, size, places, varying_only, handicap, workers)
        else:
            parents = np.where(kept.entropies[..., None] > 0, kept.tuples, -1)
            if (parents < 0).all():
                return
            kept = counts.extend(leaves, parents, places, varying_only, handicap, workers)
        yield kept
