"""Scoring any model's leaves on goals to maximize and minimize."""

from typing import Any, NamedTuple

from discerna.models.heaven import Heaven
from discerna.models.leaves import GoalEvaluation, GoalRows
from discerna.models.soundness import is_of
from discerna.models.wording import name_text
from discerna.table.arrays import Array
from discerna.table.table import Table


class Goals(NamedTuple):
    """Goals by name alone, to be scaled by whichever rows they are scored on."""

    maximize: Any
    minimize: Any

    def _is_sound(self) -> Any:
        return all(is_of(names, tuple[str, ...] | None) for names in self)

    def lines(self) -> list[str]:
        verbs = zip(("maximize", "minimize"), self, strict=True)
        return [f"{verb} {', '.join(map(name_text, names))}" for verb, names in verbs if names]

    @staticmethod
    def chosen(
        own: "Goals | Heaven | None", target: Any, maximize: Any, minimize: Any
    ) -> "Goals | Heaven | None":
        """The goals that a call names, or else the model's own; None if it names a target."""
        if maximize is None and minimize is None:
            return own if target is None else None
        if target is not None:
            raise ValueError("give a target, or maximize= and minimize=, not both")
        return Goals(maximize, minimize)


def evaluate_goals(
    table: Table, reached: Array, goals: Goals | Heaven, names: list[str]
) -> GoalEvaluation:
    reached = reached if table.counted_rows is None else reached[table.counted_rows]
    table = table.counted()
    rows = GoalRows(goals if isinstance(goals, Heaven) else Heaven.of(table, *goals), table)
    leaves = tuple(rows.leaf(reached == leaf) for leaf in range(len(names)))
    return GoalEvaluation(leaves, rows.leaf(table.parts.everyone()), names)
