"""Discretization."""

from collections.abc import Iterator

import numpy as np

import discerna as dc
from benchmarks.harness import Figure, peak_bytes, slowdown, timed
from benchmarks.tables import floats


def greedy_cuts() -> Iterator[Figure]:
    matrix, target = floats(1_000_000)
    ours, theirs = (
        timed(lambda: dc.find_cuts(matrix, target)),
        timed(lambda: np.argsort(matrix, axis=0)),
    )
    cuts = ours.result
    assert dc.conditional_entropy(cuts.apply(matrix), target, cuts.columns) == 0
    yield slowdown(f"greedy cuts ({cuts.count}), 1M x 20, time", ours, theirs, "np.argsort", 3)
    peak = peak_bytes(lambda: dc.find_cuts(matrix, target))
    detail = f"{peak / 1e6:.0f} MB beside an input of {matrix.nbytes / 1e6:.0f} MB"
    yield Figure("greedy cuts, 1M x 20, extra memory", peak / matrix.nbytes, 1.5, detail, True)


BENCHMARKS = [greedy_cuts]
