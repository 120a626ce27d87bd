"""The smallest consistent set of cuts: local search to find it, an integer program to prove it."""

import time
from typing import Any

import numpy as np

from discerna._kernels.cover import CoverSearch
from discerna.cuts.discernibility import Start, greedy, pruned
from discerna.cuts.placing import cuts_at, place
from discerna.cuts.program import load_solver, solve_cover
from discerna.models.cuts import Cuts
from discerna.table.arrays import Array
from discerna.table.options import real, whole
from discerna.table.pairs import CutDiscerners
from discerna.table.problem import Problem
from discerna.table.workers import Workers

_PAIRS_A_ROUND = 50
_FIRST_PAIRS_TO_PROVE = 100
_FIRST_STEPS = 12_000


def minimum_cuts(
    problem: Problem,
    workers: Workers,
    *,
    time_limit: float = 10,
    fixed: Any = None,
    random_state: int = 0,
) -> Cuts:
    """Take ever longer turns at shrinking the greedy set and at bounding it from below."""
    deadline = time.monotonic() + real("time_limit", time_limit, 0)
    random = np.random.default_rng(whole("random_state", random_state, least=0))
    load_solver()
    start, columns = Start(problem, fixed, workers), problem.ordered
    chosen, left = greedy(start, workers)
    space = CutDiscerners(problem, start.codings)
    first = [space.firsts[j] + columns[j].states.codes[row] for j, row, _ in chosen]
    search = _Search(space, np.array(first, np.int32), random)

    steps, seconds = _FIRST_STEPS, 0.25
    while search.is_open() and time.monotonic() < deadline:
        search.swap(steps, deadline)
        search.prove(min(time.monotonic() + seconds, deadline), workers)
        steps, seconds = 2 * steps, 2 * seconds
        workers.tick()

    placed = [
        place(c, cuts_at(c, gaps)) for c, gaps in zip(columns, space.gaps(search.best), strict=True)
    ]
    bound = start.count + search.lower_bound
    return start.finish("minimum", pruned(start.blocks, placed), left, None, lower_bound=bound)


class _Search:
    """Both halves work on a pool of pairs, grown by those that a candidate leaves together."""

    def __init__(self, space: CutDiscerners, best: Array, random: np.random.Generator) -> None:
        self._space, self._random = space, random
        self.best, self.lower_bound = best, min(len(best), 1)
        self._chosen = best[:-1].copy()
        self._lows, self._highs = np.empty((2, len(space.firsts) - 1, 0), np.int32)
        self._weights = np.empty(0, np.int32)
        self._ages, self._clock = np.zeros(space.count, np.int64), 0
        self._to_prove = np.empty(0, np.intp)

    def is_open(self) -> bool:
        return self.lower_bound < len(self.best)

    def swap(self, steps: int, deadline: float) -> None:
        """Look for a consistent set with one cut fewer than the best."""
        stop = self._clock + steps
        while self.is_open() and self._clock < stop and time.monotonic() < deadline:
            search = CoverSearch(
                self._lows, self._highs, self._space.column_of, self._chosen, self._weights,
                self._ages, int(self._random.integers(1 << 62)),
            )  # fmt: skip
            burst = max(10_000_000 // (len(self._weights) + self._space.count + 1000), 1)
            parted, self._clock = search.run(self._clock, min(burst, stop - self._clock))
            if parted and self._accept(self._chosen):
                self._chosen = np.delete(self._chosen, search.least_needed())

    def prove(self, deadline: float, workers: Workers) -> None:
        """The fewest cuts for some of the pairs bound those for all. The hardest pairs go first."""
        hardest = np.argsort(-self._weights, kind="stable")[:_FIRST_PAIRS_TO_PROVE]
        self._to_prove = np.union1d(self._to_prove, hardest)
        while self.is_open() and (seconds := deadline - time.monotonic()) > 0:
            lows, highs = self._lows[:, self._to_prove], self._highs[:, self._to_prove]
            bound, chosen = solve_cover(
                lows, highs, self.lower_bound, len(self.best) - 1, seconds, workers
            )
            self.lower_bound, known = max(self.lower_bound, bound), len(self._weights)
            if chosen is None:
                return
            if self._accept(chosen):
                self._chosen = chosen[:-1].copy()
            self._to_prove = np.append(self._to_prove, np.arange(known, len(self._weights)))

    def _accept(self, chosen: Array) -> bool:
        """Make this the best set if it is consistent; else pool some pairs that it leaves."""
        pairs = self._space.unparted(chosen, _PAIRS_A_ROUND)
        if not len(pairs):
            self.best = np.unique(chosen)
            return True
        lows, highs = self._space.spans(pairs)
        self._lows = np.ascontiguousarray(np.hstack([self._lows, lows]))
        self._highs = np.ascontiguousarray(np.hstack([self._highs, highs]))
        self._weights = np.append(self._weights, np.ones(len(pairs), np.int32))
        return False
