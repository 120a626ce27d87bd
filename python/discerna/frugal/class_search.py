"""The best tree of each exit pattern for a class, by beam search on the aim itself."""

from typing import Any, NamedTuple

import numpy as np

from discerna.frugal.aims import ClassAim
from discerna.frugal.fan import fan_unless_beaten
from discerna.frugal.settling import with_best_settled
from discerna.models.frugal_tree import FrugalTree
from discerna.models.leaves import Leaf
from discerna.rules.conjunctions import Picked, beam_width, pick
from discerna.rules.masks import Conditions
from discerna.table.arrays import TIE, Array, Floats
from discerna.table.binned_rows import BinnedRows, Proposals, Selections
from discerna.table.lens import Lens

_WIDTH = 2
_HOPES = (1.0, 0.5, 0.2)
"""Shares of the remaining rows' loss that later levels are taken to leave."""
_INTERVALS = False
"""Two-sided conditions fit the training rows better, and held-out rows worse."""


class _Stems(NamedTuple):
    """The beam. Each has its steps as [stem, level], and has lost `losses` on rows that left."""

    remaining: Selections
    patterns: Array
    columns: Array
    masks: Array
    leaving: Floats
    losses: Floats
    marks: Array


class _Ending(NamedTuple):
    loss: float
    columns: list[int]
    masks: list[int]
    leaving: list[list[float]]


def search_for_class(rows: BinnedRows, aim: ClassAim, depth: int, beam: Any) -> list[FrugalTree]:
    """For each pattern, the best tree that follows it, stopping early if no more levels help."""
    width = beam_width(rows, beam, _WIDTH, depth, 2, _INTERVALS)
    none = np.empty((1, 0), np.intp)
    stems = _Stems(
        rows.everything,
        np.zeros(1, np.intp),
        none,
        none.astype(np.uint64),
        np.empty((1, 0, 2)),
        np.zeros(1),
        np.zeros(1, np.uint64),
    )
    base = min(aim.goal.goal_rows * aim.miss, aim.goal.other_rows * aim.false_alarm)
    best: dict[tuple[int, ...], tuple[tuple[int, ...], _Ending]] = {
        (): ((), _Ending(base, [], [], []))
    }
    for level in range(depth):
        hopes = _HOPES if level + 1 < depth and width is not None else _HOPES[:1]
        found = rows.propose(stems.remaining, _lenses(aim, hopes), _INTERVALS)
        if not level:
            rows.trust(found)
        losses = _losses(stems, found, aim, hopes)
        best = {(*pattern, own): kept for pattern, kept in best.items() for own in (0, 1)}
        for pattern, ending in _endings(stems, found, losses, level).items():
            if ending.loss < best[pattern][1].loss - TIE:
                best[pattern] = pattern, ending
        if level + 1 == depth:
            break
        if width is None:
            found = rows.propose_all(stems.remaining, _lenses(aim, hopes), _INTERVALS)
            losses = _losses(stems, found, aim, hopes)
        stems = _grown(rows, stems, found, losses, aim, width)
        if not len(stems.losses):
            break

    conditions = Conditions(rows)
    # Negating the last level gives the same tree under another pattern.
    twins = {(round(e.loss, 11), exits[:-1], *e.columns): (exits, e) for exits, e in best.values()}
    trees = [_tree(conditions, aim, *item) for item in twins.values()]
    return fan_unless_beaten(rows, aim, conditions, depth, with_best_settled(rows, aim, trees))


def _lenses(aim: ClassAim, hopes: tuple[float, ...]) -> list[Lens]:
    return [aim.lens(exit_, hope) for hope in hopes for exit_ in (0, 1)]


def _losses(stems: _Stems, found: Proposals, aim: ClassAim, hopes: tuple[float, ...]) -> Floats:
    """The loss so far with each proposal, plus the hoped share of that of ending there."""
    sums = stems.remaining.sums
    ending = np.multiply.outer(sums[:, ::-1] * [aim.false_alarm, aim.miss], hopes)
    losses = stems.losses[:, None] + ending.transpose(0, 2, 1).reshape(len(sums), -1)
    after: Floats = losses[..., None] - found.values
    return after + _cue_losses(stems, found.columns, aim)[:, None] if aim.pays_cues else after


def _cue_losses(stems: _Stems, columns: Array, aim: ClassAim) -> Floats:
    """[stem, choice]: every remaining row pays for a column that no earlier level has looked at."""
    unseen = (stems.columns[:, :, None] != columns).all(axis=1)
    return np.asarray(unseen * aim.cues[columns] * stems.remaining.sums.sum(axis=1)[:, None])


def _endings(
    stems: _Stems, found: Proposals, losses: Floats, level: int
) -> dict[tuple[int, ...], _Ending]:
    """The best tree of each pattern that ends at this level."""
    groups = 2 * stems.patterns[:, None] + np.arange(2)
    kept = pick(found, -losses[:, :2], None, groups, 1)
    parts = (
        losses[kept.origins, kept.lenses, kept.columns],
        *_steps(stems, kept),
    )
    return {
        tuple(pattern >> at & 1 for at in range(level, -1, -1)): _Ending(*ending)
        for pattern, *ending in zip(
            groups[kept.origins, kept.lenses].tolist(), *(p.tolist() for p in parts), strict=True
        )
    }


def _steps(stems: _Stems, kept: Picked) -> tuple[Array, Array, Floats]:
    """The columns, masks and leaving rows of each level, down to the picked one."""

    def extended(earlier: Array, last: Array) -> Array:
        return np.concatenate([earlier[kept.origins], last[:, None]], axis=1)

    return (
        extended(stems.columns, kept.columns),
        extended(stems.masks, kept.masks),
        extended(stems.leaving, kept.sums),
    )


def _grown(
    rows: BinnedRows,
    stems: _Stems,
    found: Proposals,
    losses: Floats,
    aim: ClassAim,
    width: int | None,
) -> _Stems:
    groups = 2 * stems.patterns[:, None] + np.arange(losses.shape[1]) % 2
    kept = pick(found, -losses, stems.marks, groups, width)
    origins, exits = kept.origins, kept.lenses % 2
    lost = np.where(exits, kept.sums[:, 1] * aim.false_alarm, kept.sums[:, 0] * aim.miss)
    if aim.pays_cues:
        lost += _cue_losses(stems, np.arange(len(aim.cues)), aim)[origins, kept.columns]
    return _Stems(
        rows.narrow(stems.remaining, origins, kept.columns, ~kept.masks),
        2 * stems.patterns[origins] + exits,
        *_steps(stems, kept),
        stems.losses[origins] + lost,
        kept.marks,
    )


def _tree(
    conditions: Conditions, aim: ClassAim, exits: tuple[int, ...], ending: _Ending
) -> FrugalTree:
    tests, leaves, rest = [], [], aim.overall
    for column, mask, (goal_rows, other_rows) in zip(*ending[1:], strict=True):
        leaves.append(Leaf(goal_rows + other_rows, goal_rows))
        rest = Leaf(rest.rows - leaves[-1].rows, rest.goal_rows - goal_rows)
        tests.append(conditions.of(column, mask))
    return aim.tree(tests, exits, [*leaves, rest])
