"""Few cuts that keep all classes apart, chosen greedily over the whole table."""

import numpy as np

from discerna._kernels.partition import Blocks
from discerna._kernels.prune import needed_cuts
from discerna.cuts.placing import Placed, place_above
from discerna.models.cuts import Cuts, Separation, Step
from discerna.table.blocks import conflict, each_against_the_rest, refine, split
from discerna.table.counts import distinct_count
from discerna.table.cut_scanner import CutScanner, uncut_codings
from discerna.table.problem import Problem
from discerna.table.states import Coding, recoded
from discerna.table.workers import Workers


def discernibility_cuts(problem: Problem, workers: Workers, prune: bool) -> Cuts:
    """Add the cut that discerns the most pairs until none does, then drop redundant ones."""
    columns, uncut = problem.ordered, uncut_codings(problem)
    start = refine(problem.target.root, uncut)
    scanner = CutScanner(problem, start, workers)
    chosen = []
    while cut := scanner.best():
        scanner.split(cut)
        chosen.append(cut)
    left = scanner.conflict()
    del scanner

    lows = [
        np.sort(column.values[[cut.row for cut in chosen if cut.column == j]])
        for j, column in enumerate(columns)
    ]
    seconds = 5e-9 * problem.rows * len(columns)
    placed = workers.each(lambda j: place_above(columns[j], lows[j]), range(len(columns)), seconds)
    values = [p.binning(column).values for p, column in zip(placed, columns, strict=True)]
    steps = tuple(
        Step(columns[j].name, values[j][np.searchsorted(lows[j], columns[j].values[row])], gain)
        for j, row, gain in chosen
    )
    if prune:
        placed = pruned(start, placed)

    blocks = distinct_count([*uncut, *(p.bins for p in placed if len(p.cuts))], problem.rows)
    pairs = conflict(problem.target.root, problem.weights)
    separation = Separation(problem.table.total, blocks, pairs, left, left)
    binnings = {column.name: p.binning(column) for p, column in zip(placed, columns, strict=True)}
    return Cuts(
        {name: binnings[name] for name in problem.table if name in binnings},
        "discernibility",
        tuple(column.name for column in problem.nominal),
        separation,
        steps,
    )


def pruned(start: Blocks, placed: list[Placed]) -> list[Placed]:
    """Each column in turn keeps the fewest of its cuts that lose nothing, given the others."""
    result = list(placed)
    cut_columns = [j for j, column in enumerate(placed) if len(column.cuts)]

    def settle(at: int, blocks: Blocks) -> Coding:
        cuts, bins = placed[cut_columns[at]]
        needed = needed_cuts(*split(blocks, bins, keep_pure=True), bins.codes, len(cuts))
        if not needed.all():
            merged = np.cumsum([0, *needed, 1])
            bins = Coding(recoded(bins.codes, merged, merged[-1] + 1), int(merged[-1]) + 1)
            result[cut_columns[at]] = Placed(cuts[needed], bins)
        return bins

    each_against_the_rest(start, [placed[j].bins for j in cut_columns], settle)
    return result
