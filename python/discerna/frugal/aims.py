"""What a tree for a class is grown for, and trees scored by it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from discerna.models.condition import Condition
from discerna.models.costs import Costs
from discerna.models.evaluation import Evaluation
from discerna.models.frugal_tree import FrugalTree
from discerna.models.goal import Goal
from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalRows, Leaf
from discerna.rules.polishing import passing, sums_of
from discerna.rules.scores import class_pairs
from discerna.table.arrays import TIE, Floats, Mask, tie_ranks
from discerna.table.chance import Chance
from discerna.table.demands import Demands, dispersion
from discerna.table.lens import LINEAR, Lens
from discerna.table.options import one_of, real
from discerna.table.problem import Problem


class Aim(ABC):
    pairs: Floats

    @abstractmethod
    def leaf(self, members: Mask) -> Leaf: ...

    @abstractmethod
    def tree(
        self, conditions: Sequence[Condition], exits: Sequence[int], leaves: Sequence[Leaf]
    ) -> FrugalTree: ...

    @abstractmethod
    def demands(self, chance: Chance, columns: int, least: float) -> Demands: ...

    @abstractmethod
    def losses(self, trees: Sequence[FrugalTree]) -> Floats: ...

    @abstractmethod
    def distinct(self, ranked: Sequence[FrugalTree]) -> list[FrugalTree]:
        """Those that offer something that no better one does."""

    def ranked(self, trees: Sequence[FrugalTree]) -> list[FrugalTree]:
        """Best first; of equals, the simpler."""
        trees = sorted(trees, key=lambda t: (len(t.conditions), len(t.columns), t.columns, t.exits))
        return [trees[at] for at in np.argsort(tie_ranks(self.losses(trees)), kind="stable")]


class ClassAim(Aim):
    """Every aim for a class is linear: so much lost for each miss, false alarm and cue."""

    def __init__(
        self,
        problem: Problem,
        goal: Goal,
        aim: str | None,
        sensitivity_weight: float | None,
        cue_costs: Any,
        outcome_costs: Any,
    ) -> None:
        self._problem, self.goal, self.pairs = problem, goal, class_pairs(problem, goal)
        self.costs = Costs().updated(problem.table, cue_costs, outcome_costs)
        priced = cue_costs is not None or outcome_costs is not None
        default = "cost" if priced and sensitivity_weight is None else "balanced_accuracy"
        self.name = one_of(
            "aim", default if aim is None else aim, ["balanced_accuracy", "accuracy", "cost"]
        )
        if sensitivity_weight is not None and self.name != "balanced_accuracy":
            raise ValueError(
                f"sensitivity_weight= weighs balanced accuracy, and the aim is {aim!r}"
            )
        total, outcomes = goal.goal_rows + goal.other_rows, self.costs.outcomes
        self.miss = self.false_alarm = 1 / total
        self.cues = np.zeros(len(problem.columns))
        if self.name == "cost":
            self.miss = (outcomes["miss"] - outcomes["hit"]) / total
            self.false_alarm = (outcomes["false_alarm"] - outcomes["correct_rejection"]) / total
            if min(self.miss, self.false_alarm) < 0:
                raise ValueError("outcome_costs makes an error cheaper than the right decision")
            self.cues = np.array([self.costs.cues.get(name, 0) for name in problem.names]) / total
        elif self.name == "balanced_accuracy":
            weight = real(
                "sensitivity_weight",
                0.5 if sensitivity_weight is None else sensitivity_weight,
                0,
                1,
            )
            self.miss, self.false_alarm = weight / goal.goal_rows, (1 - weight) / goal.other_rows
            self.name = "balanced_accuracy" if weight == 0.5 else "weighted_accuracy"
        self.pays_cues = bool(self.cues.any())
        self.overall = Leaf(total, goal.goal_rows)

    def lens(self, exit_: int, hope: float = 1.0) -> Lens:
        """What an exit saves, if later levels leave the share `hope` of the remaining loss."""
        if exit_:
            return Lens(LINEAR, hope * self.miss, -self.false_alarm, is_strict=True)
        return Lens(LINEAR, -self.miss, hope * self.false_alarm, is_strict=True)

    def leaf(self, members: Mask) -> Leaf:
        goal_rows, other_rows = sums_of(self._problem, self.pairs, [members])[0].tolist()
        return Leaf(goal_rows + other_rows, goal_rows)

    def tree(
        self, conditions: Sequence[Condition], exits: Sequence[int], leaves: Sequence[Leaf]
    ) -> FrugalTree:
        """The tree whose conditions have these exits. Without any, it gives the cheaper class."""
        goal = self.goal
        saved = goal.goal_rows * self.miss - goal.other_rows * self.false_alarm
        # Where the aim is indifferent, as balanced accuracy is, the larger class is safer.
        base = saved > 0 if abs(saved) > TIE else goal.goal_rows > goal.other_rows
        exits = (*exits, 1 - exits[-1] if exits else int(base))
        trained = Evaluation.of(conditions, exits, leaves, self.costs)
        lost = trained.misses * self.miss + trained.false_alarms * self.false_alarm
        score = trained.cost if self.name == "cost" else 1 - lost
        hits = [leaf.goal_rows if own else -1 for leaf, own in zip(leaves, exits, strict=True)]
        return FrugalTree(
            tuple(conditions), exits, goal, None, tuple(leaves), self.overall, score,
            self.name.replace("_", " "), hits.index(max(hits)), self.costs,
            self._problem.left_out,
        )  # fmt: skip

    def lost_at(self, exit_: int, leaf: Leaf) -> float:
        """On a leaf's errors."""
        return (
            (leaf.rows - leaf.goal_rows) * self.false_alarm if exit_ else leaf.goal_rows * self.miss
        )

    def demands(self, chance: Chance, columns: int, least: float) -> Demands:
        return Demands(chance, columns, least)

    def distinct(self, ranked: Sequence[FrugalTree]) -> list[FrugalTree]:
        """Less those that decide as a better one does, or are longer for nothing."""
        kept: dict[tuple[int, ...], tuple[FrugalTree, float, float]] = {}
        for tree in ranked:
            hits, alarms = _flagged(tree)
            if not any(
                (hits <= their_hits and alarms >= their_alarms)
                or set(tree.columns) <= set(better.columns)
                if len(tree.conditions) > len(better.conditions)
                else (hits, alarms) == (their_hits, their_alarms)
                for better, their_hits, their_alarms in kept.values()
            ):
                kept.setdefault(tree.exits, (tree, hits, alarms))
        return [tree for tree, *_ in kept.values()]

    def losses(self, trees: Sequence[FrugalTree]) -> Floats:
        return np.array([tree.score if self.name == "cost" else -tree.score for tree in trees])


def _flagged(tree: FrugalTree) -> tuple[float, float]:
    """The goal rows and the others that leave at exits to the goal."""
    leaves = list(compress(tree.leaves, tree.exits))
    hits = sum(leaf.goal_rows for leaf in leaves)
    return hits, sum(leaf.rows for leaf in leaves) - hits


class GoalAim(Aim):
    """The lowest mean distance to heaven in a leaf that holds the share `coverage` of the rows."""

    def __init__(self, problem: Problem, heaven: Heaven, coverage: float) -> None:
        self.rows, self._left_out = GoalRows(heaven, problem.table), problem.left_out
        self.pairs = self.rows.pairs
        self.least = real("coverage", coverage, 0, 1) * problem.table.total * (1 - TIE)
        self.overall = self.leaf(problem.parts.everyone())

    def leaf(self, members: Mask) -> Leaf:
        return self.rows.leaf(members)

    def tree(
        self, conditions: Sequence[Condition], exits: Sequence[int], leaves: Sequence[Leaf]
    ) -> FrugalTree:
        """The tree with these exits. If no leaf is large enough, the largest counts."""
        enough = min(self.least, max(leaf.rows for leaf in leaves))
        distances = [
            leaf.distance if leaf.rows >= enough and leaf.rows else np.inf for leaf in leaves
        ]
        best = next(at for at, distance in enumerate(distances) if distance <= min(distances) + TIE)
        exits = (*exits, 1 - exits[-1] if exits else 1)
        return FrugalTree(
            tuple(conditions), exits, None, self.rows.heaven, tuple(leaves), self.overall,
            distances[best], "distance to heaven", best, left_out=self._left_out,
        )  # fmt: skip

    def distinct(self, ranked: Sequence[FrugalTree]) -> list[FrugalTree]:
        """Less those that part the rows as a better one does."""
        kept: dict[frozenset[tuple[float, float]], FrugalTree] = {}
        for tree in ranked:
            kept.setdefault(frozenset((x.rows, x.distance) for x in tree.leaves if x.rows), tree)
        return list(kept.values())

    def demands(self, chance: Chance, columns: int, least: float) -> Demands:
        sums = np.array([[self.overall.distance * self.overall.rows, self.overall.rows]])
        spread = float(dispersion(sums, np.array([self.rows.square_sum()]))[0])
        return Demands(chance, columns, least, spread)

    def losses(self, trees: Sequence[FrugalTree]) -> Floats:
        """Distances are at most 1, so a tree whose best leaf is too small comes last."""
        return np.array(
            [t.score + 2 * (t.leaves[t.best_leaf or 0].rows < self.least) for t in trees]
        )


@dataclass(frozen=True)
class Stem:
    """The first levels of a tree, and the rows that pass them all."""

    remaining: Mask
    conditions: tuple[Condition, ...] = ()
    exits: tuple[int, ...] = ()
    leaves: tuple[Leaf, ...] = ()

    def grown(
        self,
        problem: Problem,
        aim: Aim,
        condition: Condition,
        exit_: int,
        passes: Mask | None = None,
    ) -> "Stem":
        leaving = self.remaining & (passing(problem, condition) if passes is None else passes)
        leaves = (*self.leaves, aim.leaf(leaving))
        return Stem(
            self.remaining ^ leaving, (*self.conditions, condition), (*self.exits, exit_), leaves
        )

    def finished(self, aim: Aim) -> FrugalTree:
        return aim.tree(self.conditions, self.exits, (*self.leaves, aim.leaf(self.remaining)))
