"""What leaves a frugal tree at each exit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from discerna.models.heaven import Heaven, upper_medians
from discerna.models.soundness import MOST_ROWS
from discerna.models.wording import figure, name_text
from discerna.table.arrays import Array, Floats, Mask
from discerna.table.binned_part import sums_among
from discerna.table.layout import counted, grid, number
from discerna.table.table import Table
from discerna.table.weights import on_grid


@dataclass(frozen=True, eq=False)
class Leaf:
    """Some rows: for a class, how many are of the goal; for goals, their medians and distance."""

    rows: float
    goal_rows: float = math.nan
    medians: Mapping[str, float] = field(default_factory=dict)
    distance: float = math.nan
    """The mean distance to heaven."""

    def _is_sound(self) -> Any:
        return 0 <= self.rows < MOST_ROWS and not self.goal_rows > self.rows

    def __eq__(self, other: object) -> bool:
        """NaN stands for "does not apply", and equals itself here."""
        if not isinstance(other, Leaf) or list(self.medians) != list(other.medians):
            return False
        own, theirs = (
            [x.rows, x.goal_rows, x.distance, *x.medians.values()] for x in (self, other)
        )
        return np.array_equal(own, theirs, equal_nan=True)

    def cells(self) -> list[str]:
        medians = [figure(median) for median in self.medians.values()]
        return [
            number(self.rows),
            "-" if math.isnan(self.distance) else f"{self.distance:.3f}",
            *medians,
        ]


class GoalRows:
    """A table's goals, ready to be summed up over any of its rows, given as `Parts` masks."""

    def __init__(self, heaven: Heaven, table: Table) -> None:
        self.heaven, self._parts = heaven, table.parts
        self._values = table.parts.each(heaven.values, table)
        own = heaven, self._values, table.exact_weights, table.total, table.counts_whole_rows
        self.pairs = table.parts.keep(table.parts.each(_distance_pairs, *own))
        self._spread_medians = None
        if table.spread:
            from discerna.table.spread.quantiles import Medians

            self._spread_medians = Medians(table.parts, list(map(table.column, heaven.columns)))

    def medians(self, rows: Array) -> Floats:
        """Of the rows with these numbers, in memory."""
        weights = None if self._parts.weights is None else self._parts.weights[rows]
        return upper_medians(self._values.take(rows, axis=1), weights)

    def leaf(self, members: Mask) -> Leaf:
        total, size = self._parts.sum(sums_among, self.pairs, members).tolist()
        if self._spread_medians is None:
            found = self.medians(np.flatnonzero(members))
        else:
            found = self._spread_medians(members)
        medians = dict(zip(self.heaven.columns, found.tolist(), strict=True))
        return Leaf(size, medians=medians, distance=total / size if size else math.nan)

    def square_sum(self) -> float:
        """Of the rows' distances, weighted."""
        return self._parts.sum(_square_sum, self.pairs)

    def least_distance(self) -> float:
        return self._parts.sum(_Least.distance, self.pairs).value


def _distance_pairs(
    heaven: Heaven, values: Floats, weights: Floats | None, total: float, whole: bool
) -> Floats:
    # On a grid, the sum of the distances does not depend on their order.
    step = 2.0 ** (math.ceil(math.log2(total + 1)) - 52)
    distances = np.rint(heaven.distances(values) / step) * step
    weights = np.ones(len(distances)) if weights is None else weights
    weighed = distances * weights
    return np.column_stack([weighed if whole else on_grid(weighed), weights])


def _square_sum(pairs: Floats) -> float:
    return float((pairs[:, 0] ** 2 / pairs[:, 1]).sum())


class _Least(NamedTuple):
    value: float

    @staticmethod
    def distance(pairs: Floats) -> "_Least":
        return _Least(float((pairs[:, 0] / pairs[:, 1]).min()))

    @staticmethod
    def merged(parts: Sequence["_Least"]) -> "_Least":
        return min(parts)


@dataclass(frozen=True, repr=False)
class GoalEvaluation:
    """The goals in each leaf of a model, and over all the rows."""

    leaves: Sequence[Leaf]
    overall: Leaf
    names: Sequence[str]

    def __repr__(self) -> str:
        rows = [[name, *leaf.cells()] for name, leaf in zip(self.names, self.leaves, strict=True)]
        header = ["", "rows", "distance", *map(name_text, self.overall.medians)]
        lines = grid(header, [*rows, ["all", *self.overall.cells()]], "<" + ">" * (len(header) - 1))
        return "\n".join(
            [f"Mean distance to heaven and medians, on {counted(self.overall.rows, 'row')}", *lines]
        )
