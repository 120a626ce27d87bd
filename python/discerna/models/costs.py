"""The prices of a frugal tree's cues and outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from discerna.table.options import one_of, real
from discerna.table.table import Table

OUTCOMES = {"hit": 0.0, "false_alarm": 1.0, "miss": 1.0, "correct_rejection": 0.0}


@dataclass(frozen=True)
class Costs:
    """What each row costs: for each column looked at, once, and for its outcome."""

    cues: Mapping[str, float] = field(default_factory=dict)
    outcomes: Mapping[str, float] = field(default_factory=OUTCOMES.copy)

    def _is_sound(self) -> Any:
        return self.outcomes.keys() == OUTCOMES.keys()

    def updated(self, table: Table, cue_costs: Any, outcome_costs: Any) -> "Costs":
        """These costs, with those that the user gives, checked, in their place."""
        cues, outcomes = self.cues, self.outcomes
        if cue_costs is not None:
            given = _as_dict("cue_costs", cue_costs)
            costs = (real("a cue's cost", cost, 0, 1e100) for cost in given.values())
            cues = dict(zip(table.names(given), costs, strict=True))
        if outcome_costs is not None:
            outcomes = OUTCOMES.copy()
            for name, cost in _as_dict("outcome_costs", outcome_costs).items():
                outcome = one_of("an outcome", name, OUTCOMES)
                outcomes[outcome] = real(f"the cost of {name}", cost, -1e100, 1e100)
        return Costs(cues, outcomes)


def _as_dict(option: str, costs: Any) -> dict[Any, Any]:
    if not hasattr(costs, "items"):
        raise TypeError(f"{option} must map names to costs, not be {type(costs).__name__}")
    return dict(costs.items())
