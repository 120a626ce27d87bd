"""Beam search for the best conjunction of a few conditions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.lens import pick_beam
from discerna.rules.masks import Step
from discerna.table.arrays import Array, Floats
from discerna.table.binned_rows import BinnedRows, Proposals, Selections
from discerna.table.lens import Lens
from discerna.table.options import whole

_AUTO_WORK = 2e6
_MOST_WORK = 1e9


def beam_width(
    rows: BinnedRows, beam: Any, default: int, depth: int, branches: int, intervals: bool
) -> int | None:
    """How many selections each lens keeps; None for all, which "auto" means on small tables.

    Trying all would only be more chances for noise, so not where chance is tested.
    """
    if beam is not None and not (isinstance(beam, str) and beam == "auto"):
        return whole("beam", beam, 1, 1000)
    if beam is not None and rows.demands.chance.is_tested:
        return default
    states = min(branches * rows.condition_count(intervals), 1e12) ** (depth - 1)
    work = states * (rows.everything.histograms.size + rows.problem.table.size)
    if beam is None and work > _MOST_WORK:
        raise ValueError(
            f"trying every choice of {depth} conditions means about {states:.0e} of them; "
            "use a beam, or fewer conditions, columns or candidates"
        )
    return None if beam is None or work <= _AUTO_WORK else default


class Picked(NamedTuple):
    """Some of the proposals, as flat arrays."""

    origins: Array
    lenses: Array
    columns: Array
    masks: Array
    sums: Floats
    marks: Array
    """A number for the columns that each has used, in any order. It is 0 for none."""


def pick(
    found: Proposals, values: Floats, marks: Array | None, groups: Array, width: int | None
) -> Picked:
    """The best of each group under each lens, or all.

    Two proposals with the same sums, whose columns are the same with their parents' `marks`, are
    taken to be the same conditions in another order.
    """
    if width is None:
        places = np.array((values > -np.inf).nonzero())
        marks = np.zeros(places.shape[1], np.uint64)
    else:
        places, marks = pick_beam(values, found.sums, marks, groups, width)
    index = origins, lenses, choices = places[0], places[1], places[2]
    columns = found.columns[choices]
    return Picked(origins, lenses, columns, found.masks[index], found.sums[index], marks)


class Level(NamedTuple):
    """The kept conjunctions of one size, and the best next condition on each column for each."""

    sums: Floats
    paths: list[list[Step]]
    next: Proposals

    def path_to(self, origin: int, column: int) -> list[Step]:
        return [*self.paths[origin], (column, int(self.next.masks[origin, 0, column]))]


def search_conjunctions(
    rows: BinnedRows,
    start: Selections,
    lenses: Sequence[Lens],
    depth: int,
    width: int | None,
    intervals: bool,
) -> Iterator[Level]:
    """Level by level. The first lens is the aim; the others keep promising wider selections."""
    selections, marks = start, np.zeros(1, np.uint64)
    paths: list[list[Step]] = [[]]
    for size in range(1, depth + 1):
        guiding = size < depth and width is not None
        found = rows.propose(selections, lenses if guiding else lenses[:1], intervals)
        if size == 1 and all(lens.is_strict for lens in lenses) and start is rows.everything:
            rows.trust(found)
        yield Level(selections.sums, paths, found)
        if size == depth:
            return
        if width is None:
            found = rows.propose_all(
                selections, [lenses[0]._replace(is_strict=lenses[-1].is_strict)], intervals
            )
        kept = pick(found, found.values, marks, np.zeros(found.values.shape[:2], np.intp), width)
        if not len(kept.origins):
            return
        selections = rows.narrow(selections, kept.origins, kept.columns, kept.masks)
        marks = kept.marks
        steps = zip(kept.columns.tolist(), kept.masks.tolist(), strict=True)
        paths = [[*paths[at], step] for at, step in zip(kept.origins.tolist(), steps, strict=True)]
