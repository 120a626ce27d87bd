"""The fan: trees that take the best single cues in order, as FFTrees does.

On few rows, a search over all trees mostly fits noise among equally good cues. The fan makes far
fewer choices, so the search must beat it by more than chance.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from discerna._kernels.chance import chi_squared_evidence
from discerna.frugal.aims import ClassAim
from discerna.models.condition import Condition
from discerna.models.frugal_tree import FrugalTree
from discerna.models.leaves import Leaf
from discerna.rules.masks import Conditions
from discerna.rules.polishing import passing, sums_of
from discerna.rules.scores import best_first, other_classes
from discerna.table.arrays import TIE, Floats, Mask
from discerna.table.binned_rows import BinnedRows
from discerna.table.chance import rounded
from discerna.table.lens import LINEAR, Lens
from discerna.table.problem import Problem
from discerna.table.states import Coding

_FEW_LEVELS = 2
_SPARE_CUES = 3


class _Cue(NamedTuple):
    column: int
    mask: int
    merit: float


class _Level(NamedTuple):
    cue: int
    exit: int
    leaf: Leaf


class _Plan(NamedTuple):
    levels: tuple[_Level, ...]
    rest: Leaf
    lost: float


def fan_unless_beaten(
    rows: BinnedRows, aim: ClassAim, conditions: Conditions, depth: int, searched: list[FrugalTree]
) -> list[FrugalTree]:
    problem, best = rows.problem, aim.ranked(searched)[0]
    if not rows.demands.chance.is_tested or aim.pays_cues or len(best.conditions) < 2:
        return searched
    proven = _proven_cues(rows, aim)
    # The fan is no rival to a tree whose cue shows only in company.
    if not {problem.names[cue.column] for cue in proven}.issuperset(best.columns):
        return searched
    cues, counts = _cues_in_order(problem, aim, conditions, proven, depth)
    fan = list(_plans(rows, aim, counts, 0, ()))
    if not fan:
        return searched
    rival = _tree(aim, cues, min(fan, key=lambda plan: (round(plan.lost, 11), len(plan.levels))))
    is_short = len(best.conditions) <= min(_FEW_LEVELS, len(rival.conditions))
    if (is_short and set(best.columns) <= set(rival.columns)) or _beats(rows, aim, best, rival):
        return searched
    return [_tree(aim, cues, plan) for plan in fan]


def _proven_cues(rows: BinnedRows, aim: ClassAim) -> list[_Cue]:
    """Each column's best condition that beats chance, the surest first."""
    goal, everything = aim.goal, rows.everything
    balanced = Lens(LINEAR, 1 / goal.goal_rows, -1 / goal.other_rows, is_strict=True)
    found = rows.propose(everything, [balanced], False)
    columns = [j for j in rows.proven if found.values[0, 0, j] > 0]
    masks = found.masks[0, 0, columns].tolist()
    costs = np.array(list(map(rows.cost_of, columns, masks)))
    # Half the square of z, for the difference of the shares of the goal and of the rest.
    variance = (1 / goal.goal_rows + 1 / goal.other_rows) / 4 / rows.demands.chance.scale
    merits = found.values[0, 0, columns] ** 2 / variance / 2 - costs + rows.demands.chance.bar
    return [_Cue(columns[at], masks[at], merits[at]) for at in best_first(merits)]


def _cues_in_order(
    problem: Problem, aim: ClassAim, conditions: Conditions, proven: list[_Cue], depth: int
) -> tuple[list[Condition], Floats]:
    """(the fan's cues; the rows by whether they pass each, and by class)"""
    best = proven[: depth + _SPARE_CUES]
    cues = [conditions.of(cue.column, cue.mask) for cue in best]
    sides = [problem.parts.each(_as_coding, passing(problem, cue)) for cue in cues]
    counts = problem.parts.add_up(problem.parts.dense([*sides, other_classes(problem, aim.goal)]))
    order = _least_alike(counts.sum(axis=-1), np.array([cue.merit for cue in best]), depth)
    unused = [at for at in range(len(cues)) if at not in order]
    counts = counts.transpose([*order, len(cues), *unused]).reshape(*[2] * (len(order) + 1), -1)
    return [cues[at] for at in order], counts.sum(axis=-1)


def _least_alike(rows: Floats, merits: Floats, count: int) -> list[int]:
    """Cues in turn, each marked down for its correlation with those before it."""
    passes = np.indices(rows.shape).reshape(rows.ndim, -1)
    shares = rows.ravel() / rows.sum()
    centred = passes - (passes @ shares)[:, None]
    covariances = centred * shares @ centred.T
    spreads = np.sqrt(covariances.diagonal())
    likeness, strengths = covariances / np.outer(spreads, spreads), np.sqrt(np.maximum(merits, 0))
    order = [0]
    while len(order) < min(count, len(merits)):
        scores = strengths * (1 - likeness[order].mean(axis=0) / 2)
        scores[order] = -np.inf
        order.append(int(rounded(scores).argmax()))
    return order


def _as_coding(passes: Mask) -> Coding:
    return Coding(passes.view(np.uint8), 2)


def _plans(
    rows: BinnedRows, aim: ClassAim, counts: Floats, cue: int, above: tuple[_Level, ...]
) -> Iterator[_Plan]:
    """Those that go on from some levels. `counts` has an axis for each cue left, and the class."""
    if counts.ndim == 1:
        return
    sides, chance = counts.reshape(2, -1, 2).sum(axis=1), rows.demands.chance
    leaves = [Leaf(hits + others, hits) for hits, others in sides.tolist()]
    is_roomy = min(leaves[0].rows, leaves[1].rows) >= rows.demands.least
    if not is_roomy or chance.evidence(sides[1], sides[0]) <= chance.bar / 2:
        yield from _plans(rows, aim, counts.sum(axis=0), cue + 1, above)
        return
    for exit_ in (0, 1):
        levels = (*above, _Level(cue, exit_, leaves[exit_]))
        # Either side can be the last level's. The larger is the else.
        if exit_ == (leaves[1].rows <= leaves[0].rows):
            ends = [*(level[1:] for level in levels), (1 - exit_, leaves[1 - exit_])]
            yield _Plan(levels, leaves[1 - exit_], sum(aim.lost_at(*end) for end in ends))
        yield from _plans(rows, aim, counts[1 - exit_], cue + 1, levels)


def _tree(aim: ClassAim, cues: list[Condition], plan: _Plan) -> FrugalTree:
    tests = [cues[cue] if exit_ else (~cues[cue]).shortest() for cue, exit_, _ in plan.levels]
    leaves = [*(level.leaf for level in plan.levels), plan.rest]
    return aim.tree(tests, [level.exit for level in plan.levels], leaves)


def _beats(rows: BinnedRows, aim: ClassAim, first: FrugalTree, second: FrugalTree) -> bool:
    """By halving its loss, or by McNemar's one-sided test of the rows on which they disagree."""
    problem, chance = rows.problem, rows.demands.chance
    own, theirs = (sum(map(aim.lost_at, t.exits, t.leaves)) for t in (first, second))
    if not theirs / 2 < own < theirs - TIE:
        return own <= theirs + TIE
    disputed = sums_of(problem, aim.pairs, [_flags(problem, first) ^ _flags(problem, second)])[0]
    variance = float(disputed @ np.square([aim.miss, aim.false_alarm])) / chance.scale
    return chi_squared_evidence((theirs - own) ** 2 / variance / 2, 0.5) + math.log(2) > chance.bar


def _flags(problem: Problem, tree: FrugalTree) -> Mask:
    """In each part, the rows that the tree sends to the goal."""
    return problem.parts.each(
        np.take, np.array(tree.exits, bool), problem.parts.each(tree.apply, problem.table)
    )
