"""Finishing the best tree for a class: exact thresholds, and no level that the others replace."""

from typing import NamedTuple

import numpy as np

from discerna.frugal.aims import ClassAim, Stem
from discerna.models.condition import Condition
from discerna.models.frugal_tree import FrugalTree
from discerna.models.leaves import Leaf
from discerna.rules.polishing import passing, polished, sums_of
from discerna.table.arrays import TIE, Floats, Mask
from discerna.table.binned_rows import BinnedRows
from discerna.table.problem import Problem

_MOST_SETTLED = 3


class _Level(NamedTuple):
    condition: Condition
    exit: int
    passes: Mask


def with_best_settled(rows: BinnedRows, aim: ClassAim, trees: list[FrugalTree]) -> list[FrugalTree]:
    """The trees, of which the best is settled. Settling can cost it the lead, so it may repeat."""
    waiting, done = aim.ranked(trees), list[FrugalTree]()
    while waiting and len(done) < _MOST_SETTLED:
        if done and aim.losses(waiting[:1])[0] >= aim.losses(done).min() - TIE:
            break
        done.append(_settled(rows, aim, waiting.pop(0)))
    bar = aim.losses(done).min() + TIE
    return done + [
        tree for tree, loss in zip(waiting, aim.losses(waiting), strict=True) if loss > bar
    ]


def _settled(rows: BinnedRows, aim: ClassAim, tree: FrugalTree) -> FrugalTree:
    if aim.pays_cues or not tree.conditions:
        return tree
    problem = rows.problem
    steps = zip(tree.conditions, tree.exits, strict=False)
    levels = _polished(problem, aim, [_Level(c, own, passing(problem, c)) for c, own in steps])
    while rows.demands.chance.is_tested and (shorter := _shorter(rows, aim, levels)):
        levels = shorter
    stem = Stem(problem.parts.everyone())
    for level in levels:
        stem = stem.grown(problem, aim, level.condition, level.exit, level.passes)
    found = _without_idle_levels(aim, stem.finished(aim))
    return found if min(leaf.rows for leaf in found.leaves) >= rows.demands.least else tree


def _deciding(problem: Problem, levels: list[_Level], at: int) -> Mask:
    """The rows that reach a level, and that the later levels would send the other way."""
    own, everyone = levels[at].exit, problem.parts.everyone()
    rows = everyone if levels[-1].exit == own else ~everyone
    for later in levels[:at:-1]:
        rows = rows | later.passes if later.exit != own else rows & ~later.passes
    for earlier in levels[:at]:
        rows = rows & ~earlier.passes
    return rows


def _polished(problem: Problem, aim: ClassAim, levels: list[_Level]) -> list[_Level]:
    """Each level's threshold at its best place, for the rows whose outcome that level decides."""
    levels = list(levels)
    for at, (condition, own, _) in enumerate(levels):
        deciding = _deciding(problem, levels, at)
        better = polished(problem, aim.pairs, condition, deciding, aim.lens(own))
        if better is not condition:
            levels[at] = _Level(better, own, passing(problem, better))
    return levels


def _shorter(rows: BinnedRows, aim: ClassAim, levels: list[_Level]) -> list[_Level] | None:
    """Without the weakest level, if it only made up for another's coarse threshold."""
    if len(levels) == 1:
        return None
    surpluses, decided = _merits(rows, aim, levels)
    at = int(np.argmin(surpluses))
    if surpluses[at] > 0 and decided[at] > rows.bin_weight:
        return None
    shorter = _polished(rows.problem, aim, levels[:at] + levels[at + 1 :])
    if surpluses[at] <= 0:
        return shorter
    again = _merits(rows, aim, [*shorter[:at], levels[at], *shorter[at:]])[0]
    return shorter if again[at] <= 0 else None


def _merits(rows: BinnedRows, aim: ClassAim, levels: list[_Level]) -> tuple[Floats, Floats]:
    """Of each level: its evidence beyond what it needs, and the rows on its smaller side."""
    problem = rows.problem
    deciding = [_deciding(problem, levels, at) for at in range(len(levels))]
    leaving = [own & level.passes for own, level in zip(deciding, levels, strict=True)]
    left, reached = np.split(sums_of(problem, aim.pairs, leaving + deciding), 2)
    signs = [1 if level.exit else -1 for level in levels]
    costs = [rows.further_cost(problem.names.index(level.condition.column)) for level in levels]
    evidence = rows.demands.chance.evidence(left, reached - left) * signs
    return evidence - costs, np.minimum(left.sum(axis=1), (reached - left).sum(axis=1))


def _without_idle_levels(aim: ClassAim, tree: FrugalTree) -> FrugalTree:
    """A moved threshold can take all the rows of a later leaf. The decisions stay the same."""
    kept = [at for at, leaf in enumerate(tree.leaves) if leaf.rows]
    leaves = [tree.leaves[at] for at in kept]
    while len(kept) > 1 and tree.exits[kept[-2]] == tree.exits[kept[-1]]:
        last, before = leaves.pop(), leaves.pop()
        leaves.append(Leaf(before.rows + last.rows, before.goal_rows + last.goal_rows))
        kept.pop()
    conditions = [tree.conditions[at] for at in kept[:-1]]
    exits = [tree.exits[at] for at in kept[:-1]]
    if conditions and leaves[-2].rows > leaves[-1].rows:
        # What passes no condition, as a missing value may, then gets the commoner outcome.
        conditions[-1], exits[-1] = (~conditions[-1]).shortest(), 1 - exits[-1]
        leaves[-2:] = leaves[:-3:-1]
    return aim.tree(conditions, exits, leaves)
