"""Few cuts that keep all classes apart, chosen greedily over the whole table."""

from typing import Any

import numpy as np

from discerna._kernels.prune import needed_cuts
from discerna.cuts.placing import (
    Placed,
    as_cuts,
    bin_counts,
    check_room,
    joined,
    place,
    place_above,
    read_cuts,
)
from discerna.models.binning import Binning
from discerna.models.cuts import Cuts, Step
from discerna.roughsets.tolerance import Tolerance, separation
from discerna.table.batches import sort_all
from discerna.table.blocks import AnyBlocks, each_against_the_rest, parts_by, refine
from discerna.table.cut_scanner import Cut, scanner_for, uncut_codings
from discerna.table.discerning import Pairs, contradictions
from discerna.table.options import flag, impurity_named, optional_whole, real
from discerna.table.problem import Problem
from discerna.table.states import Coding, recoded
from discerna.table.workers import Workers


class Start:
    """What discerns rows before a search begins: nominal values, gaps, and the user's cuts."""

    def __init__(self, problem: Problem, fixed: Any, workers: Workers) -> None:
        self.problem, self.fixed = problem, read_cuts(problem, fixed, "fixed=")
        # Every search sorts, and sorting first finds the gaps on the way.
        sort_all(problem.ordered, workers)
        self.count = sum(map(len, self.fixed))
        pairs = zip(problem.ordered, self.fixed, strict=True)
        self.codings = uncut_codings(problem) + [
            place(c, cuts).bins for c, cuts in pairs if len(cuts)
        ]
        self.blocks = refine(problem.target.root, self.codings)

    def finish(
        self, method: str, placed: list[Placed], left: float, floor: Pairs | None, **more: Any
    ) -> Cuts:
        """The model of the fixed cuts and these, which leave a conflict of `left`."""
        problem = self.problem
        outcome = separation(
            problem, self.codings + [p.bins for p in placed if len(p.cuts)], left, floor
        )
        placed = [
            place(column, joined(column, own.cuts, fixed)) if len(fixed) else own
            for column, own, fixed in zip(problem.ordered, placed, self.fixed, strict=True)
        ]
        parts, target = problem.parts, problem.target
        seen = parts.add_up([parts.seen([own.bins, target.coding]) for own in placed])
        counts = [
            bin_counts(problem, own, column.span())
            for column, own in zip(problem.ordered, seen, strict=True)
        ]
        return as_cuts(
            problem, method, [p.cuts for p in placed], counts, separation=outcome, **more
        )


def discernibility_cuts(
    problem: Problem,
    workers: Workers,
    *,
    criterion: str = "discernibility",
    max_cuts: int | None = None,
    tolerance: float = 0,
    prune: bool = True,
    bins: int | None = None,
    fixed: Any = None,
) -> Cuts:
    """Add the cut that gains most over all blocks until none does, then drop redundant ones."""
    kind, tolerance = impurity_named(criterion), real("tolerance", tolerance, 0, 1)
    max_cuts, bins = optional_whole("max_cuts", max_cuts, least=0), optional_whole("bins", bins)
    prune = flag("prune", prune)
    start, columns = Start(problem, fixed, workers), problem.ordered
    check_room(start.fixed, bins, max_cuts)
    allowed = Tolerance(problem, tolerance).allowed if tolerance else -1.0
    chosen, left = greedy(start, workers, kind, max_cuts, bins, allowed)

    rows: list[list[int]] = [[] for _ in columns]
    for cut in chosen:
        rows[cut.column].append(cut.row)
    lows = [np.sort(column.values_at(own)) for column, own in zip(columns, rows, strict=True)]
    seconds = 5e-9 * problem.rows * len(columns)
    placed = workers.each(lambda j: place_above(columns[j], lows[j]), range(len(columns)), seconds)
    in_order_chosen = [
        iter(Binning(own.cuts, c.categories).values[np.searchsorted(low, c.values_at(at))])
        for c, own, low, at in zip(columns, placed, lows, rows, strict=True)
    ]
    steps = tuple(Step(columns[j].name, next(in_order_chosen[j]), gain) for j, _, gain in chosen)
    floor = None
    if left and (tolerance or max_cuts is not None or bins is not None):
        floor = contradictions(problem)
    placed = pruned(start.blocks, placed) if prune else placed
    return start.finish("discernibility", placed, left, floor, steps=steps)


def greedy(
    start: Start,
    workers: Workers,
    kind: str = "conflict",
    max_cuts: int | None = None,
    bins: int | None = None,
    allowed: float = -1.0,
) -> tuple[list[Cut], float]:
    """The cuts in order of choice, and the conflict that they leave."""
    scanner = scanner_for(start.problem, start.blocks, kind, workers)
    chosen: list[Cut] = []
    sizes = [len(cuts) + 1 for cuts in start.fixed]
    has_room = np.array([size != bins for size in sizes], bool)
    while start.count + len(chosen) != max_cuts and (allowed < 0 or scanner.conflict() > allowed):
        cut = scanner.take_best(has_room)
        if cut is None:
            break
        chosen.append(cut)
        sizes[cut.column] += 1
        has_room[cut.column] = sizes[cut.column] != bins
    return chosen, scanner.conflict()


def pruned(start: AnyBlocks, placed: list[Placed]) -> list[Placed]:
    """Each column in turn keeps the fewest of its cuts that lose nothing, given the others."""
    result = list(placed)
    cut_columns = [j for j, column in enumerate(placed) if len(column.cuts)]

    def settle(at: int, blocks: AnyBlocks) -> Coding:
        cuts, bins = placed[cut_columns[at]]
        needed = needed_cuts(*parts_by(blocks, bins), len(cuts))
        if not needed.all():
            merged = np.cumsum([0, *needed, 1])
            count = int(merged[-1]) + 1
            bins = Coding(recoded(bins.codes, merged, count), count, bins.column)
            result[cut_columns[at]] = Placed(cuts[needed], bins)
        return bins

    each_against_the_rest(start, [placed[j].bins for j in cut_columns], settle)
    return result
