"""One class of a target, against the rest."""

from dataclasses import dataclass

import numpy as np

from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Goal:
    target: str
    classes: Array
    index: int
    goal_rows: float
    other_rows: float

    def labels(self, is_goal: Mask) -> Array:
        """The target's own labels; booleans, where "not the goal" is more than one class."""
        if len(self.classes) > 2:
            return is_goal
        return self.classes[np.where(is_goal, self.index, len(self.classes) - 1 - self.index)]

    def text(self, is_goal: bool = True) -> str:
        if not is_goal and len(self.classes) == 2:
            return f"{name_text(self.target)} = {value_text(self.classes[1 - self.index])}"
        sign = "=" if is_goal else "!="
        return f"{name_text(self.target)} {sign} {value_text(self.classes[self.index])}"
