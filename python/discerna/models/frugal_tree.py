"""Fast-and-frugal trees."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discerna.models import sql
from discerna.models.condition import Condition, first_passed
from discerna.models.costs import Costs
from discerna.models.evaluation import Evaluation, class_leaves
from discerna.models.frugal_text import tree_in_words, tree_text
from discerna.models.goal import Goal
from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalEvaluation, Leaf
from discerna.models.model import Model, row_by_row
from discerna.models.parsing import Parser
from discerna.models.rule import Rule
from discerna.models.scoring import Goals, evaluate_goals
from discerna.table.arrays import Array, Floats
from discerna.table.lazy import lazy
from discerna.table.table import as_table


@dataclass(frozen=True, eq=False, repr=False)
class FrugalTree(Model):
    """A row leaves at the first of `conditions` that it passes, or else at the last leaf.

    `exits` has a 1 for each leaf that leads to the goal and a 0 for the others. The final else is
    the opposite of the exit before it.
    """

    conditions: tuple[Condition, ...]
    exits: tuple[int, ...]
    goal: Goal | None = None
    goals: Goals | Heaven | None = None
    leaves: tuple[Leaf, ...] = ()
    """The training rows that left at each exit; none for a tree written by hand."""
    overall: Leaf | None = None
    score: float = math.nan
    """Its training value by the aim. Cost and distance to heaven are better lower."""
    aim: str = ""
    best_leaf: int | None = None
    costs: Costs = field(default_factory=Costs)
    left_out: tuple[str, ...] = ()
    """The columns that only name rows."""

    def _is_sound(self) -> Any:
        if len(self.exits) != len(self.conditions) + 1 or not set(self.exits) <= {0, 1}:
            return False
        if self.overall is None:
            return self.goal is not None and not self.leaves and self.best_leaf is None
        return (
            len(self.leaves) == len(self.exits)
            and 0 <= (self.best_leaf or 0) < len(self.leaves)
            and any(leaf.rows for leaf in self.leaves)
            and (self.goal is None) == isinstance(self.goals, Heaven)
            and (self.goal is not None or self.best_leaf is not None)
        )

    @staticmethod
    def parse(text: str, *, goal: Any = None, missing: bool = False) -> "FrugalTree":
        """A tree from its printed form, or as written by hand.

        `goal` names the outcome that is the goal, unless that is 1 or True. With `missing`, a
        missing value passes every condition; otherwise only those that say so.

        >>> tree = FrugalTree.parse("if age > 60 then sick; if sport = yes then well; else sick")
        >>> tree.predict({"age": [70, 30], "sport": ["yes", "yes"]}).tolist()
        ['sick', 'well']
        """
        written = Parser(text, missing).tree()
        if not written.outcomes:
            raise ValueError("the text has no level; write lines such as: if x > 3 then 1")
        wanted = Goal.written(
            written.target, written.outcomes, written.goal if goal is None else goal
        )
        exits = [int(wanted.is_exit_to_goal(outcome)) for outcome in written.outcomes]
        if len(exits) == len(written.conditions):
            exits.append(1 - exits[-1])
        if len(exits) > 1 and exits[-1] == exits[-2]:
            raise ValueError("the final else must differ from the outcome of the last condition")
        goals = (
            Goals(written.maximize, written.minimize)
            if written.maximize + written.minimize
            else None
        )
        return FrugalTree(tuple(written.conditions), tuple(exits), wanted, goals)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(sorted({name for c in self.conditions for name in c.columns}))

    @property
    def pattern(self) -> str:
        """The exits of the conditions, such as "101"."""
        return "".join(map(str, self.exits[:-1]))

    @property
    def region(self) -> Rule:
        """The best leaf as a rule, with the earlier tests negated."""
        best = self.best_leaf
        if best is None:
            best = self.exits.index(1) if 1 in self.exits else 0
        passed_by = ((~condition).shortest() for condition in self.conditions[:best])
        conditions = (*passed_by, *self.conditions[best : best + 1])
        leaf = self.leaves[best] if self.leaves else Leaf(math.nan)
        return Rule(
            conditions, math.nan, self.goal, leaf.goal_rows, leaf.rows - leaf.goal_rows, self.goals
        )

    @row_by_row
    def apply(self, data: Any) -> Array:
        """The number of the leaf that each row leaves at, from 0."""
        return first_passed(self.conditions, as_table(data)).astype(np.intp)

    @row_by_row
    def predict(self, data: Any) -> Array:
        """The class of each row's exit; for goals, the mean distance to heaven of its leaf."""
        return self._outcomes.take(first_passed(self.conditions, as_table(data)), axis=0)

    def to_sql(self, dialect: str | None = None) -> str | dict[str, str]:
        """An expression for `predict`."""
        database = sql.dialect_named(dialect)
        tests = [sql.predicate(condition, database) for condition in self.conditions]
        return sql.outcomes(tests, self._outcomes, self.goal.target if self.goal else "", database)

    @lazy
    def _outcomes(self) -> Array:
        if self.goal is not None:
            return self.goal.labels(np.array(self.exits, bool))
        assert self.overall is not None
        return np.array([(leaf if leaf.rows else self.overall).distance for leaf in self.leaves])

    @row_by_row
    def predict_proba(self, data: Any) -> Floats:
        """The training shares in each row's leaf, in the order of `classes`."""
        if self.goal is None or not self.leaves:
            raise ValueError("only a tree grown for a class has class shares")
        pairs = zip(self.leaves, self.exits, strict=True)
        shares = np.array([leaf.goal_rows / leaf.rows if leaf.rows else own for leaf, own in pairs])
        goal_first = len(self.goal.classes) == 2 and self.goal.index == 0
        both = np.column_stack([shares, 1 - shares] if goal_first else [1 - shares, shares])
        return both.take(self.apply(data), axis=0)

    @property
    def classes(self) -> Array:
        """The labels that `predict` gives."""
        if self.goal is None:
            raise AttributeError("a tree grown for goals has no classes")
        return self.goal.classes if len(self.goal.classes) == 2 else np.array([False, True])

    def evaluate(
        self,
        data: Any,
        target: Any = None,
        *,
        goal: Any = None,
        maximize: Any = None,
        minimize: Any = None,
        cue_costs: Any = None,
        outcome_costs: Any = None,
    ) -> Evaluation | GoalEvaluation:
        """Confusion counts and their shares on any rows; or, for goals, each leaf's medians.

        The target, goal and costs default to the tree's own.
        """
        table = as_table(data)
        reached = self.apply(table)
        goals = Goals.chosen(self.goals, target, maximize, minimize)
        if goals is not None:
            return evaluate_goals(table, reached, goals, [*map(str, self.conditions), "else"])
        if self.goal is not None and not self.goal.is_named:
            if isinstance(goal, np.ndarray) or goal not in self.goal.classes.tolist():
                listed = " or ".join(map(repr, self.goal.classes))
                raise ValueError(f"say which outcome is the goal, {listed}, with goal= in parse()")
            return FrugalTree.parse(self.to_text(), goal=goal).evaluate(
                table, target, cue_costs=cue_costs, outcome_costs=outcome_costs
            )
        leaves = class_leaves(table, reached, len(self.exits), self.goal, target, goal)
        costs = self.costs.updated(table, cue_costs, outcome_costs)
        return Evaluation.of(self.conditions, self.exits, leaves, costs)

    def in_words(self) -> str:
        """The tree as plain sentences."""
        return tree_in_words(self)

    def to_text(self) -> str:
        return tree_text(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FrugalTree) and (self.conditions, self.exits) == (
            other.conditions,
            other.exits,
        )

    def __hash__(self) -> int:
        return hash((self.conditions, self.exits))

    def __repr__(self) -> str:
        return self.to_text()
