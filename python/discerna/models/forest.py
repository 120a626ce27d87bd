"""Frugal trees of different exit patterns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from discerna.models.evaluation import Evaluation
from discerna.models.frugal_text import score_text
from discerna.models.frugal_tree import FrugalTree
from discerna.models.leaves import GoalEvaluation
from discerna.models.model import Model
from discerna.models.wording import name_text, percent
from discerna.table.arrays import Array, Floats
from discerna.table.layout import counted, grid
from discerna.table.options import optional_whole

_PRINTED_TREES = 16


@dataclass(frozen=True, repr=False)
class Forest(Model, Sequence[FrugalTree]):
    """Frugal trees, best first. It predicts by the best."""

    trees: tuple[FrugalTree, ...]

    def _is_sound(self) -> Any:
        return len({tree.goal is None for tree in self}) == 1 and all(t.leaves for t in self)

    @property
    def best(self) -> FrugalTree:
        return self.trees[0]

    @property
    def left_out(self) -> tuple[str, ...]:
        """The columns that only name rows."""
        return self.best.left_out

    def __getitem__(self, index: Any) -> Any:
        return self.trees[index]

    def __len__(self) -> int:
        return len(self.trees)

    def apply(self, data: Any) -> Array:
        return self.best.apply(data)

    def predict(self, data: Any) -> Array:
        return self.best.predict(data)

    def predict_proba(self, data: Any) -> Floats:
        return self.best.predict_proba(data)

    def to_sql(self, dialect: str | None = None) -> str | dict[str, str]:
        return self.best.to_sql(dialect)

    def evaluate(
        self, data: Any, target: Any = None, **options: Any
    ) -> Evaluation | GoalEvaluation:
        return self.best.evaluate(data, target, **options)

    def to_text(self, max_trees: int | None = None) -> str:
        """The best tree, then a line for each."""
        if len(self) == 1:
            return self.best.to_text()
        shown = self.trees[: optional_whole("max_trees", max_trees, 0)]
        extras = ["rows"] if self.best.goal is None else ["sensitivity", "specificity"]
        rows = [
            [
                tree.pattern or "-",
                score_text(tree),
                *_figures(tree),
                ", ".join(name_text(c.column) for c in tree.conditions),
            ]
            for tree in shown
        ]
        lines = grid(
            ["exits", self.best.aim, *extras, "cues"], rows, "<>" + ">" * len(extras) + "<"
        )
        if len(shown) < len(self):
            lines.append(f"  ... {len(self) - len(shown):,} more")
        return "\n".join(
            [self.best.to_text(), "", f"That is the best of {counted(len(self), 'tree')}:", *lines]
        )

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_TREES)


def _figures(tree: FrugalTree) -> list[str]:
    if tree.goal is None:
        return tree.leaves[tree.best_leaf or 0].cells()[:1]
    trained = Evaluation.of(tree.conditions, tree.exits, tree.leaves, tree.costs)
    return [percent(trained.sensitivity), percent(trained.specificity)]
