"""The tuples of columns that leave a target least uncertain."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any, Literal

import numpy as np

from discerna.cuts.measurements import by_quantiles
from discerna.information.levels import Plan, plan, search_levels
from discerna.information.measures import target_entropy
from discerna.information.significance import Claim, Members, Significance
from discerna.models.ranking import ScoredTuple, TupleRanking
from discerna.table.arrays import tie_ranks
from discerna.table.chance import Chance, choice_cost, p_value
from discerna.table.options import one_of, whole
from discerna.table.problem import Problem, pose
from discerna.table.tuple_counts import Handicap, TupleCounts
from discerna.table.workers import Workers

_LEAST_TESTED = 10


def search_tuples(
    data: Any,
    target: Any,
    *,
    max_size: int = 3,
    beam: int | Literal["auto"] | None = "auto",
    top: int = 10,
    rank: str = "reliable",
    alpha: float | None = 0.05,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> TupleRanking:
    """The `top` tuples of up to `max_size` columns, by what they tell about the target.

    By `rank="reliable"`, every column of a tuple must tell more than chance at the risk `alpha`, so
    there may be none. `rank="entropy"` ranks all by the target's entropy given each, as published.
    Measurements are counted in bins, which are the result's `cuts`.

    With a width as `beam`, each size extends only that many tuples of the size before. None scores
    every tuple. "auto" scores every tuple of each size that takes a few seconds at most, and goes
    on by beam.

    >>> xor = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "c": [0, 0, 0, 1], "y": [0, 1, 1, 0]}
    >>> best = search_tuples(xor, "y")[0]
    >>> best.columns, best.entropy
    (('a', 'b'), 0.0)
    """
    top, by_entropy = whole("top", top), one_of("rank", rank, ["reliable", "entropy"]) == "entropy"
    problem = pose(data, target, columns, exclude, states="binned", on_dask=True, n_jobs=n_jobs)
    chance = Chance.of(problem.table, alpha)
    is_tested = chance.is_tested and not by_entropy
    with Workers(n_jobs, progress, "tuples") as workers:
        wholes = "amounts" if is_tested or columns is None else "none"
        problem, cuts = by_quantiles(problem, wholes, workers)
        counts = TupleCounts.of(problem)
        steps = plan(counts, max_size, beam, max(top, _LEAST_TESTED * is_tested))
        scorer = _Scorer(problem, counts, chance, steps)
        handicap = scorer.handicap() if is_tested else None
        by_size = {}
        levels = search_levels(counts, counts.root, steps, False, handicap, workers)
        for size, kept in enumerate(levels, 1):
            found = zip(kept.tuples[0].tolist(), kept.entropies[0].tolist(), strict=True)
            level = {tuple(members): entropy for members, entropy in found if members[0] >= 0}
            best = list(level)[: steps.top]
            scorer.learn(best, {} if handicap else level)
            scored = scorer.reliable(best) if is_tested else list(map(scorer.plain, best))
            by_size[size] = _ranked(scored)[:top]

    ranked = _ranked([scored for level in by_size.values() for scored in level])[:top]
    full_sizes = tuple(range(1, steps.full_size + 1))
    return TupleRanking(
        ranked, by_size, full_sizes, problem.target.name, scorer.entropies[()], is_tested, cuts,
        problem.left_out,
    )  # fmt: skip


def _ranked(tuples: list[ScoredTuple]) -> tuple[ScoredTuple, ...]:
    """Sizes and names are in order already, so a stable sort settles ties."""
    if len(tuples) < 2:
        return tuple(tuples)
    ranks = tie_ranks(np.array([-scored.score for scored in tuples]))
    return tuple(tuples[at] for at in ranks.argsort(kind="stable").tolist())


def _subsets(members: Members) -> list[Members]:
    return list(combinations(members, len(members) - 1))


class _Scorer:
    def __init__(self, problem: Problem, counts: TupleCounts, chance: Chance, steps: Plan) -> None:
        self._problem, self._counts, self._chance = problem, counts, chance
        self._tests, columns = Significance(problem, chance), len(problem.columns)
        self._costs = [
            [
                math.log(steps.max_size) + choice_cost(columns - given, size - given)
                for given in range(size)
            ]
            for size in range(steps.max_size + 1)
        ]
        self.entropies: dict[Members, float] = {(): target_entropy(problem.target)}
        self._found: dict[Members, float] = {(): 0.0}
        """The findings so far, and their scores."""

    def handicap(self) -> Handicap | None:
        """None where all columns have as many values, since it would then change no order."""
        if len({column.states.cardinality for column in self._problem.columns}) == 1:
            return None
        classes, rows = len(self._problem.target.classes), self._tests.rows
        return Handicap.of(*(np.array([own], float) for own in (self.entropies[()], classes, rows)))

    def learn(self, tuples: list[Members], known: dict[Members, float]) -> None:
        """The entropies of these tuples, which are of one size, and of their subsets."""
        self.entropies |= known
        for wanted in (set(tuples), {subset for own in tuples for subset in _subsets(own)}):
            if unknown := sorted(wanted - self.entropies.keys()):
                found = self._counts.entropies(np.array(unknown)).tolist()
                self.entropies.update(zip(unknown, found, strict=True))

    def plain(self, members: Members) -> ScoredTuple:
        told = self._gain(members, ())
        return self._scored(members, told, self._tests.at_least(members, (), told))

    def reliable(self, tuples: list[Members]) -> list[ScoredTuple]:
        """Those in which every column pays, in the order given."""
        tests, found, doubtful = self._tests, {}, []
        for members in tuples:
            weakest = self._claim(members, min(_subsets(members), key=self.entropies.__getitem__))
            if not tests.is_possible(weakest.gain, weakest.cost):
                continue
            claims = self._claims(members) if tests.is_sure(weakest) else [weakest]
            if unsure := [
                claim for claim in claims if claim is weakest or not tests.is_sure(claim)
            ]:
                doubtful.append((-min(map(tests.strength, unsure)), members))
            else:
                found[members] = self._less_chance(members, is_counted=False)
        # Counting takes a pass over the rows, so the first failure ends it.
        for _, members in sorted(doubtful):
            if not all(map(tests.holds, self._claims(members))):
                break
            found[members] = self._less_chance(members, is_counted=True)
        self._found |= {members: own.score for members, own in found.items()}
        return [found[members] for members in tuples if members in found]

    def _claims(self, members: Members) -> Iterator[Claim]:
        """Each column adds to the others, and all add to any finding among them, and to nothing."""
        subsets = sorted(_subsets(members), key=self.entropies.__getitem__)
        yield from (self._claim(members, given) for given in subsets)
        for given in {self._finding_within(members), ()}.difference(subsets):
            yield self._claim(members, given)

    def _claim(self, members: Members, given: Members) -> Claim:
        return Claim(members, given, self._gain(members, given), self._cost(members, given))

    def _finding_within(self, members: Members) -> Members:
        """The largest and best."""
        own = set(members)
        within = filter(own.issuperset, self._found)
        return max(within, key=lambda found: (len(found), self._found[found]))

    def _less_chance(self, members: Members, is_counted: bool) -> ScoredTuple:
        """Its score builds on that of a finding within it, which it so always outranks."""
        tests, base = self._tests, self._finding_within(members)
        if is_counted:
            evidence, by_chance = tests.counted(members, ())[0], tests.counted(members, base)[1]
        else:
            evidence = tests.at_least(members, (), self._gain(members, ()))
            by_chance = tests.freedom(members, base) / 2 / tests.rows
        score = self._found[base] + self._gain(members, base) - by_chance
        return self._scored(members, score, evidence)

    def _gain(self, members: Members, given: Members) -> float:
        return max(self.entropies[given] - self.entropies[members], 0.0)

    def _added(self, members: Members) -> float:
        """The gain over its best subset."""
        best = min(map(self.entropies.__getitem__, _subsets(members)))
        return max(best - self.entropies[members], 0.0)

    def _cost(self, members: Members, given: Members) -> float:
        return self._costs[len(members)][len(given)]

    def _scored(self, members: Members, score: float, evidence: float) -> ScoredTuple:
        return ScoredTuple(
            tuple(self._problem.names[j] for j in members),
            self.entropies[members],
            self._added(members),
            score,
            p_value(evidence, [self._cost(members, ())]),
        )
