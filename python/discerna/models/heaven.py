"""Goals to maximize and minimize, and each row's distance from the best of all."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discerna.table.arrays import Array, Floats
from discerna.table.chance import LEAST_ROWS
from discerna.table.columns import OrderedColumn
from discerna.table.guards import refuse_missing
from discerna.table.options import one_of
from discerna.table.table import Table

_QUANTILES = 32
_HEAVY_BELOW = 0.3
"""The share of a goal's range that its middle 80% must span."""


class Objective(NamedTuple):
    """One goal column, which `np.interp(value, knots, scaled)` takes to 0..1."""

    column: str
    maximize: bool
    knots: Floats
    scaled: Floats

    def _is_sound(self) -> Any:
        is_scale = len(self.knots) < 2 or len(self.knots) == len(self.scaled)
        return is_scale and (abs(self.knots) < 1e300).all() and (abs(self.scaled) <= 1).all()

    def shortfalls(self, values: Floats) -> Floats:
        """How far values are from the best, on that scale. A constant goal falls short by 0."""
        if len(self.knots) < 2:
            return np.zeros(len(values))
        scaled = np.interp(values, self.knots, self.scaled)
        return np.asarray(1 - scaled if self.maximize else scaled, np.float64)


@dataclass(frozen=True, eq=False)
class Heaven:
    objectives: tuple[Objective, ...]

    @staticmethod
    def of(table: Table, maximize: Any, minimize: Any, scale: str = "auto") -> "Heaven":
        """The goals, scaled by the range or the ranks of their values in this table.

        "auto" takes the range, unless a goal has a heavy tail.
        """
        one_of("scale", scale, ["auto", "range", "rank"])
        raised, lowered = (
            table.names(() if names is None else names) for names in (maximize, minimize)
        )
        if both := set(raised) & set(lowered):
            raise ValueError(f"{min(both)!r} is in both maximize= and minimize=")
        if not raised + lowered:
            raise ValueError("maximize= and minimize= name no column")
        if not len(table):
            raise ValueError("the table has no rows, or none with a weight above 0")
        names, objectives = sorted(raised + lowered), []
        every_values = [goal_values(table, name) for name in names]
        by_quantiles = _heavy_tailed(table, names) if scale == "auto" else {}
        for name, values in zip(names, every_values, strict=True):
            knots, scaled = np.unique([values.min(), values.max()]), np.array([0.0, 1.0])
            knots, scaled = by_quantiles.get(name, (knots, scaled))
            if scale == "rank" and len(knots) > 1:
                column = table.column(name)
                counts = table.parts.add_up(table.parts.dense([column.coding]))
                middles = np.cumsum(counts) - counts / 2
                knots = column.states.levels.astype(np.float64)
                scaled = (middles - middles[0]) / (middles[-1] - middles[0])
            objectives.append(Objective(name, name in raised, knots, scaled))
        return Heaven(tuple(objectives))

    def _is_sound(self) -> Any:
        return self.objectives

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(objective.column for objective in self.objectives)

    def values(self, table: Table) -> Floats:
        """[goal, row]"""
        return np.array([goal_values(table, name) for name in self.columns])

    def shortfalls(self, values: Floats) -> Floats:
        return np.array([o.shortfalls(own) for o, own in zip(self.objectives, values, strict=True)])

    def distances(self, values: Floats) -> Floats:
        """Distance to heaven: the root mean square of the shortfalls."""
        return np.asarray(np.sqrt((self.shortfalls(values) ** 2).mean(axis=0)))

    def prefers(self, first: Floats, second: Floats) -> bool:
        """Zitzler's indicator: whether the first values of the goals beat the second."""
        shortfalls = self.shortfalls(np.column_stack([first, second]))
        return bool(np.sinh((shortfalls[:, 1] - shortfalls[:, 0]) / len(first)).sum() > 0)

    def names(self, maximize: bool) -> list[str]:
        return [o.column for o in self.objectives if o.maximize == maximize]


def _heavy_tailed(table: Table, names: list[str]) -> dict[str, tuple[Floats, Floats]]:
    """Some values of each goal and their ranks, if any goal's range squeezes most rows together."""
    columns = [c for c in map(table.column, names) if isinstance(c, OrderedColumn)]
    if table.size < LEAST_ROWS:
        return {}
    parts, scales, is_heavy = table.parts, {}, False
    gaps_of = parts.quantiles(columns, _QUANTILES)
    for column in columns:
        lows, highs, weights = parts.runs(column, parts.bins(column, gaps_of(column)[0])).filled()
        after = weights.cumsum() / weights.sum()
        before, middles = np.append([0.0], after[:-1]), after - weights / weights.sum() / 2
        ranks = np.column_stack([before, after])
        ranks[lows == highs] = middles[lows == highs, None]
        knots, firsts = np.unique(np.column_stack([lows, highs]).astype(float), return_index=True)
        ranks = ranks.ravel()[firsts]
        low, high = np.interp([0.1, 0.9], ranks, knots)
        is_heavy |= high - low < _HEAVY_BELOW * (knots[-1] - knots[0])
        if len(knots) > 1:
            scales[column.name] = knots, (ranks - ranks[0]) / (ranks[-1] - ranks[0])
    return scales if is_heavy else {}


def goal_values(table: Table, name: str) -> Floats:
    column = table.column(name)
    refuse_missing(table.parts, column, "goal", "drop those rows")
    values: Array = column.to_numpy()
    if values.dtype.kind not in "biuf":
        raise TypeError(f"goal {column.name!r} must hold numbers, not values such as {values[0]!r}")
    if not (np.abs(values := values.astype(np.float64)) < 1e300).all():
        raise ValueError(f"goal {column.name!r} holds an infinity, so it cannot be scaled; clip it")
    return values


def upper_medians(values: Floats, weights: Floats | None) -> Floats:
    """Each goal's `sorted[n // 2]`; NaN if there are no rows."""
    rows = values.shape[1]
    if not rows:
        return np.full(len(values), np.nan)
    if weights is None:
        return np.partition(values, rows // 2, axis=1)[:, rows // 2]
    order = np.argsort(values, axis=1)
    places = (2 * np.cumsum(weights[order], axis=1) <= weights.sum()).sum(axis=1)
    goals = np.arange(len(values))
    return np.asarray(values[goals, order[goals, places]])
