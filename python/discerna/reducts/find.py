"""Reducts: minimal sets of columns that discern what all columns do."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from discerna.cuts.measurements import Counted, by_class
from discerna.models.reduct import Reduct
from discerna.roughsets.hitting_sets import minimal_hitting_sets
from discerna.roughsets.many_values import without_names
from discerna.roughsets.tolerance import Tolerance
from discerna.table.arrays import TIE
from discerna.table.blocks import AnyBlocks, each_against_the_rest, refine
from discerna.table.options import flag, one_of, optional_whole, real
from discerna.table.pairs import ColumnDiscerners, simplified
from discerna.table.problem import Problem, pose
from discerna.table.states import States
from discerna.table.tuple_counts import TupleCounts
from discerna.table.workers import InlineWorkers, Workers

_PAIRS_A_ROUND = 2000


def find_reduct(
    data: Any,
    target: Any,
    *,
    exact: bool = False,
    max_size: int | None = None,
    tolerance: float = 0,
    criterion: str = "discernibility",
    time_limit: float = 60,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Reduct | None:
    """A reduct, chosen greedily by `criterion` ("discernibility" or "entropy"), then pruned.

    `exact` seeks the smallest, for up to `time_limit` seconds; the result says whether it is
    `optimal`. `max_size` asks for one of at most that many columns, and gives None if there is
    none. `tolerance` is the share of the discernible pairs that may be left together.
    Measurements are counted in bins, which are the result's `cuts`.

    >>> find_reduct({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "c": [0, 0, 0, 1]}, [0, 1, 1, 0]).columns
    ('a', 'b')
    """
    deadline = time.monotonic() + real("time_limit", time_limit, 0)
    tolerance, max_size = (
        real("tolerance", tolerance, 0, 1),
        optional_whole("max_size", max_size, 0),
    )
    by_conflict = one_of("criterion", criterion, ["discernibility", "entropy"]) != "entropy"
    greedy_only = not flag("exact", exact) and max_size is None
    if tolerance and not greedy_only:
        raise ValueError("tolerance= is for the greedy search; drop it, or exact= and max_size=")
    with Workers(n_jobs, progress, "reduct") as workers:
        problem, cuts = _counted(data, target, columns, exclude, greedy_only, workers)
        aim = Tolerance(problem, tolerance)
        best = _greedy(problem, aim, by_conflict, workers)

    lower_bound = None
    if exact or (max_size is not None and len(best) > max_size):
        search = _SmallerSets(problem, deadline)
        try:
            if max_size is not None and len(best) > max_size:
                within = search.within(max_size)
                if within is None:
                    return None
                best = within
            while exact and best and (smaller := search.within(len(best) - 1)) is not None:
                best = smaller
            lower_bound = len(best) if exact else None
        except TimeoutError:
            if max_size is not None and len(best) > max_size:
                raise TimeoutError(
                    f"{time_limit} s did not settle whether {max_size} columns are enough "
                    f"({len(best)} are); raise time_limit"
                ) from None
            lower_bound = search.lower_bound()
    codings = [problem.columns[j].coding for j in best]
    names = tuple(problem.names[j] for j in sorted(best))
    return Reduct(
        names, tuple(problem.names), aim.separation(codings), lower_bound, cuts, problem.left_out
    )


def _counted(
    data: Any, target: Any, columns: Any, exclude: Any, on_dask: bool, workers: Workers
) -> Counted:
    problem = pose(
        data, target, columns, exclude, states="binned", on_dask=on_dask, n_jobs=workers.threads
    )
    return by_class(without_names(problem), "amounts" if columns is None else "none", workers)


def _greedy(problem: Problem, aim: Tolerance, by_conflict: bool, workers: Workers) -> list[int]:
    counts, blocks = TupleCounts.of(problem), problem.target.root
    chosen: list[int] = []
    while not aim.is_met(blocks):
        left = counts.costs_left(blocks, by_conflict, workers)
        left[chosen] = np.inf
        chosen.append(int(np.argmax(left <= left.min() * (1 + TIE))))
        blocks = refine(blocks, [problem.columns[chosen[-1]].coding])
    codings = [problem.columns[j].coding for j in chosen]
    return [chosen[at] for at in aim.needed(problem.target.root, codings)]


class _SmallerSets:
    """Solves for the pairs met so far, then adds pairs that the solution leaves together."""

    def __init__(self, problem: Problem, deadline: float) -> None:
        self._space, self._deadline = ColumnDiscerners(problem), deadline
        self._clauses = self._space.clauses(np.empty((0, 2), np.intp))

    def within(self, size: int) -> list[int] | None:
        """A reduct of at most `size` columns, if there is one."""
        space = self._space
        while True:
            chosen = next(
                minimal_hitting_sets(self._clauses, space.count, size, self._deadline), None
            )
            if chosen is None or not len(pairs := space.unparted(chosen, _PAIRS_A_ROUND)):
                return chosen
            self._clauses = simplified(np.concatenate([self._clauses, space.clauses(pairs)]))

    def lower_bound(self) -> int:
        """Clauses with no column in common each need a column of their own."""
        used, count = np.zeros(self._clauses.shape[1], np.uint64), 0
        for clause in self._clauses:
            if not (clause & used).any():
                used, count = used | clause, count + 1
        return count


def all_reducts(
    data: Any,
    target: Any,
    *,
    max_size: int | None = None,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Iterator[Reduct]:
    """Every reduct (of at most `max_size` columns), lazily: there can be exponentially many."""
    max_size = optional_whole("max_size", max_size, least=0)
    with Workers(n_jobs, progress, "clauses") as workers:
        problem, cuts = _counted(data, target, columns, exclude, False, workers)
        space, names = ColumnDiscerners(problem), tuple(problem.names)
        found = minimal_hitting_sets(space.all_clauses(workers), space.count, max_size)
    return (
        Reduct(tuple(names[j] for j in chosen), names, None, None, cuts, problem.left_out)
        for chosen in found
    )


def find_core(
    data: Any, target: Any, *, columns: Any = None, exclude: Any = None
) -> tuple[str, ...]:
    """The columns that are in every reduct: those that alone discern some pair."""
    problem = _counted(data, target, columns, exclude, False, InlineWorkers()).problem
    aim, codings = Tolerance(problem), [column.states for column in problem.columns]
    core = []

    def note(at: int, others: AnyBlocks) -> States:
        if not aim.is_met(others):
            core.append(problem.names[at])
        return codings[at]

    each_against_the_rest(problem.target.root, codings, note)
    return tuple(core)
