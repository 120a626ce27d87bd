"""Choosing columns one at a time by their information, after Brown and others (2012)."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from discerna._kernels.impurity import block_impurities
from discerna.cuts.measurements import by_quantiles
from discerna.information.measures import entropy_of_last, target_entropy
from discerna.information.significance import Claim, Members, Significance
from discerna.models.selection import Selection
from discerna.table.arrays import TIE, Floats
from discerna.table.chance import Chance
from discerna.table.counts import counts_against
from discerna.table.discerning import state_count
from discerna.table.options import flag, nats_per_unit, one_of, whole
from discerna.table.problem import Problem, pose
from discerna.table.states import Coding, States
from discerna.table.tuple_counts import TupleCounts
from discerna.table.workers import Workers

_MOST_DENSE_CELLS = 1 << 22
_MOST_FAILED_COUNTS = 2
_MOST_OFFERS = 6
"""When so many of the best columns fail, the selection ends."""


def select_columns(
    data: Any,
    target: Any,
    *,
    k: int = 10,
    method: str = "jmi",
    correct: bool = True,
    alpha: float | None = 0.05,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Selection:
    """Up to `k` columns in order of choice, by "jmi", "cmim", "mrmr" or "joint".

    With `correct`, what a column of that many values would tell by chance is taken off every
    mutual information, so that many values are no advantage; and a column must tell more than
    chance at the risk `alpha`, alone or with one chosen before. Measurements are counted in bins,
    which are the result's `cuts`.

    >>> data = {"a": [0, 0, 1, 1], "copy": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 0, 1, 2]}
    >>> select_columns(data, "y", k=2).columns
    ('a', 'b')
    """
    method, k = one_of("method", method, ["jmi", "cmim", "mrmr", "joint"]), whole("k", k)
    problem = pose(data, target, columns, exclude, states="binned", on_dask=True, n_jobs=n_jobs)
    chance = Chance.of(problem.table, alpha)
    is_tested = flag("correct", correct) and chance.is_tested
    with Workers(n_jobs, progress, "columns") as workers:
        wholes = "amounts" if is_tested or columns is None else "none"
        problem, cuts = by_quantiles(problem, wholes, workers)
        information = _Information(problem, bool(correct), workers)
        admits = _Admission(problem, chance, information, method).admits if is_tested else None
        steps = list(islice(_choices(information, method, admits), k))
    names = tuple(problem.names[j] for j, _ in steps)
    scores, is_exhausted = (
        tuple(score for _, score in steps),
        len(steps) < min(k, len(problem.names)),
    )
    return Selection(
        names, scores, method, problem.target.name, cuts, problem.left_out, is_exhausted
    )


def _choices(
    information: "_Information", method: str, admits: Callable[[int, list[int]], bool] | None
) -> Iterator[tuple[int, float]]:
    """Each column in turn, with its score. The first is the most informative by every method."""
    scores = alone = information.alone
    chosen: list[int] = []
    total = np.full(len(alone), np.inf if method == "cmim" else 0.0)
    while len(chosen) < len(alone):
        offers = islice(_best_first(scores, chosen), _MOST_OFFERS)
        last = next((j for j in offers if admits is None or admits(j, chosen)), None)
        if last is None:
            return
        yield last, float(scores[last])
        chosen.append(last)
        if method == "jmi":
            scores = total = total + information.together_with([last])
        elif method == "cmim":
            scores = total = np.minimum(total, information.together_with([last]) - alone[last])
        elif method == "mrmr":
            total = total + information.shared_with(last)
            scores = alone - total / len(chosen)
        else:
            scores = information.together_with(chosen)


def _best_first(scores: Floats, chosen: list[int]) -> Iterator[int]:
    scores = scores.copy()
    scores[chosen] = -np.inf
    for _ in range(len(scores) - len(chosen)):
        best = int(np.argmax(scores >= scores.max() - TIE))
        yield best
        scores[best] = -np.inf


class _Admission:
    """A column must beat chance alone, or with the chosen ones that the method pairs it with."""

    def __init__(
        self, problem: Problem, chance: Chance, information: "_Information", method: str
    ) -> None:
        self._tests, self._told = Significance(problem, chance), information.told
        self._is_joint = method == "joint"
        # The risk is shared between columns alone, columns in company, and the repeated offers.
        self._cost = math.log(3 * len(problem.columns))
        self._failed: set[tuple[int, Members]] = set()

    def admits(self, column: int, chosen: list[int]) -> bool:
        tests, doubtful = self._tests, []
        givens = [tuple(chosen)] if self._is_joint else list(self._told)
        for given in givens:
            before = self._told[given[:-1]][given[-1]] if given else 0.0
            gain = float(self._told[given][column] - before)
            cost = self._cost + (math.log(max(len(givens) - 1, 1)) if given else 0.0)
            if tests.is_possible(gain, cost) and (column, given) not in self._failed:
                doubtful.append(Claim((*given, column), given, gain, cost))
                if tests.is_sure(doubtful[-1]):
                    return True
        if not doubtful or len(self._failed) >= _MOST_FAILED_COUNTS:
            return False
        claim = max(doubtful, key=tests.strength)
        if not (holds := tests.holds(claim)):
            self._failed.add((column, claim.given))
        return holds


class _Information:
    """Mutual informations of every candidate column at once."""

    def __init__(self, problem: Problem, correct: bool, workers: Workers) -> None:
        self._problem, self._correct, self._workers = problem, correct, workers
        self._counts, self._entropy = TupleCounts.of(problem), target_entropy(problem.target)
        self._codings = [column.coding for column in problem.columns]
        self._cardinalities = np.array([states.cardinality for states in self._codings], np.float64)
        self.told: dict[Members, Floats] = {}
        """The plain informations so far, by the chosen columns that they were together with."""
        self.alone = self.together_with([])

    def together_with(self, chosen: list[int]) -> Floats:
        """I(each column and the chosen ones; target)"""
        found: Floats = self._entropy - self._counts.entropies_with(chosen, self._workers)
        self.told[tuple(chosen)] = found.copy()
        codings = [self._codings[j] for j in chosen]
        given = math.prod(coding.cardinality for coding in codings)
        if len(chosen) > 1:
            given = state_count(self._problem, codings)
        found -= self._by_chance(given * self._cardinalities, len(self._problem.target.classes))
        return found

    def shared_with(self, column: int) -> Floats:
        """I(each column; this one)"""
        other = self._codings[column]
        found = _informations(self._problem, other, other.cardinality, self._workers)
        found -= self._by_chance(self._cardinalities, other.cardinality)
        return np.maximum(found, 0, out=found)

    def _by_chance(self, states: Floats, classes: int) -> Floats:
        """Miller and Madow's bias of a mutual information. There are no more states than rows."""
        rows = self._problem.table.size
        freedom: Floats = (np.minimum(states, rows) - 1) * (classes - 1)
        return freedom * (self._correct / (2 * rows))


def _informations(
    problem: Problem, other: States | Coding, classes: int, workers: Workers
) -> Floats:
    """I(each column; a coding of `classes` states)"""
    parts, codings = problem.parts, [column.coding for column in problem.columns]
    sizes, total = np.array([coding.cardinality for coding in codings]), problem.table.total
    if sizes.sum() * classes > _MOST_DENSE_CELLS:
        pairs = [[other], *([coding, other] for coding in codings)]
        seen = parts.add_up(workers.each(parts.seen, pairs, 5e-9 * problem.rows * len(pairs)))
        before, *left = (entropy_of_last(own, total) for own in seen)
        return np.asarray(np.maximum(before - np.array(left), 0))

    def count(start: int, stop: int) -> Floats:
        return parts.each(counts_against, codings[start:stop], other, problem.weights)

    found = workers.each_slice(count, len(codings), 3e-10 * problem.rows)
    counts = np.concatenate(parts.add_up(found))
    counts = np.vstack([counts[: sizes[0]].sum(axis=0), counts])
    starts = np.arange(0, counts.size + 1, classes, dtype=np.uint32)
    costs = block_impurities(counts.ravel(), starts, "entropy")
    return np.asarray(
        np.maximum(costs[0] - np.add.reduceat(costs[1:], sizes.cumsum() - sizes), 0) / total
    )


def column_information(
    data: Any,
    target: Any,
    *,
    base: float | None = None,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> dict[str, float]:
    """Each column's plain mutual information with the target, in the table's order.

    >>> column_information({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 0, 1, 1], base=2)
    {'a': 1.0, 'b': 0.0}
    """
    problem, unit = (
        pose(data, target, columns, exclude, states="all", on_dask=True, n_jobs=n_jobs),
        nats_per_unit(base),
    )
    with Workers(n_jobs, progress, "information") as workers:
        target = problem.target
        found = _informations(problem, target.coding, len(target.classes), workers) / unit
    by_name = dict(zip(problem.names, found.tolist(), strict=True))
    return {name: by_name[name] for name in problem.table if name in by_name}
