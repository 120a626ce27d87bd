"""Rules by beam search over thresholds and sets of values."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from discerna.models.goal import Goal
from discerna.models.rule import Rule
from discerna.rules.conjunctions import Level, beam_width, search_conjunctions
from discerna.rules.findings import Candidate, Findings
from discerna.rules.finishing import Finisher
from discerna.rules.polishing import (
    passing,
)
from discerna.rules.ranges import best_ranges, tile_columns
from discerna.rules.scores import best_first, class_pairs, is_against_goal, patient
from discerna.rules.subsets import LEAST_SCORE, best_subsets
from discerna.table.arrays import TIE, Array
from discerna.table.binned_rows import BinnedRows, candidate_count
from discerna.table.candidates import candidate_limit, with_candidates
from discerna.table.chance import Chance
from discerna.table.demands import Demands
from discerna.table.lens import LINEAR, NOVEL, Lens
from discerna.table.options import real, whole
from discerna.table.problem import Problem
from discerna.table.workers import Workers

_CANDIDATES = 15
_WIDTH = 3
_BLAMES = (1.0, 0.3)
"""Of the lenses that guide the beam. They take conditions that may pay only with later ones."""
_UNTESTED_BLAMES = (0.4, 0.1)
_MOST_TRIED = 1000


def rules_by_search(
    problem: Problem,
    goal: Goal,
    lenses: list[Lens],
    workers: Workers,
    *,
    alpha: float | None = 0.05,
    max_conditions: int = 4,
    top: int = 10,
    max_overlap: float = 0.9,
    beam: Any = "auto",
    candidates: int | None = None,
    cut: float = 0.1,
) -> list[list[Rule]]:
    """For each score, the best rules that beat chance and are unlike each other."""
    depth, top = whole("max_conditions", max_conditions, 1, 20), whole("top", top)
    max_overlap, cut = real("max_overlap", max_overlap, 0, 1 - TIE), real("cut", cut, 0, 1)
    chance = Chance.of(problem.table, alpha)
    if lenses[0].kind == NOVEL:
        # Being rare is no claim about the goal.
        chance = Chance.of(problem.table, None)
    candidates = candidate_limit(problem, candidates)
    problem = with_candidates(problem, candidates, workers)
    count = candidate_count(problem, candidates, _CANDIDATES)
    demands = Demands(chance, len(problem.columns))
    rows = BinnedRows(problem, class_pairs(problem, goal), count, demands, workers)
    width = beam_width(rows, beam, _WIDTH, depth, 1, intervals=True)
    searches = (_Search(rows, goal, lens, depth, width, workers) for lens in lenses)
    return [search.best(top, max_overlap, cut) for search in searches]


class _Search:
    def __init__(
        self, rows: BinnedRows, goal: Goal, lens: Lens, depth: int, width: int | None,
        workers: Workers,
    ) -> None:  # fmt: skip
        self._rows, self._goal, self._lens, self._depth = rows, goal, lens, depth
        self._workers, self._is_tested = workers, rows.demands.chance.is_tested
        sign = 0 if lens.kind == NOVEL else -1 if is_against_goal(lens) else 1
        self._findings = Findings(rows, goal, sign)
        self._finisher = Finisher(rows, goal, lens, self._findings)
        blames = _BLAMES if self._is_tested else _UNTESTED_BLAMES
        lenses = [lens._replace(is_strict=True), *(patient(lens, blame) for blame in blames)]
        levels = list(search_conjunctions(rows, rows.everything, lenses, depth, width, True))
        self._found = _Found(levels, lens, 0.0 if lens.kind == LINEAR else LEAST_SCORE)

    def best(self, top: int, max_overlap: float, cut: float) -> list[Rule]:
        first = self._surest() if self._is_tested else self._highest()
        if first is None:
            return []
        found, problem = self._found, self._rows.problem
        others = self._findings.unlike(
            passing(problem, first),
            np.array([first.goal_rows, first.other_rows]),
            found.candidates(best_first(found.scores), cut * first.score - TIE),
            max_overlap,
        )
        rules = [first]
        for candidate in islice(others, max(top - 1, self._is_tested)):
            leads = len(rules) == 1 and self._finisher.score(candidate.sums) > first.score + TIE
            rules.append((self._finisher.polished if leads else self._finisher.plain)(candidate))
        order = best_first(np.array([rule.score for rule in rules]))
        return [
            rules[at] for at in order[:top] if rules[at].score >= cut * rules[order[0]].score - TIE
        ]

    def _surest(self) -> Rule | None:
        """Noise can lift a vaguer rule's score above it, so the others must add to this one."""
        order = best_first(self._findings.evidence(self._found.sums))
        return next(
            map(self._finisher.polished, self._findings.real(self._found.candidates(order))), None
        )

    def _highest(self) -> Rule | None:
        """The published method may OR ranges, which this search does not, so its best competes."""
        problem, goal, lens, workers = self._rows.problem, self._goal, self._lens, self._workers
        best = islice(self._found.candidates(best_first(self._found.scores)), 1)
        ranges = best_ranges(tile_columns(problem, goal, 16, "width", workers), lens, 10, workers)
        chance = self._rows.demands.chance
        ored = best_subsets(problem, ranges, goal, lens, 1, 0.1, self._depth, chance, workers)
        rules = [
            *map(self._finisher.polished, best),
            *(r for r in ored if r.score > self._found.least),
        ]
        if not rules:
            return None
        return rules[-1] if rules[-1].score > rules[0].score + TIE else rules[0]


class _Found:
    """The proposals that score above their parents, and above `least`."""

    def __init__(self, levels: list[Level], lens: Lens, least: float) -> None:
        self._levels, self.least = levels, least
        places, sums = [], []
        for size, level in enumerate(levels):
            bar = np.maximum(lens(level.sums) if size else np.zeros(1), least) + TIE
            origins, columns = np.nonzero(level.next.values[:, 0] > bar[:, None])
            places.append(np.column_stack([np.full(len(origins), size), origins, columns]))
            sums.append(level.next.sums[origins, 0, columns])
        self._places, self.sums = np.concatenate(places), np.concatenate(sums)
        self.scores = lens(self.sums)

    def candidates(self, order: Array, least: float = 0.0) -> Iterator[Candidate]:
        for at in order[self.scores[order] >= least][:_MOST_TRIED].tolist():
            size, origin, column = self._places[at].tolist()
            yield Candidate(self._levels[size].path_to(origin, column), self.sums[at])
