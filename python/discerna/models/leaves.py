"""What leaves a frugal tree at each exit."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from discerna.models.heaven import Heaven, upper_medians
from discerna.models.wording import figure, name_text
from discerna.table.arrays import Array, Floats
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
    """A table's goals, ready to be summed up over any of its rows."""

    def __init__(self, heaven: Heaven, table: Table) -> None:
        self.heaven, self.weights = heaven, table.exact_weights
        self.values = heaven.values(table)
        # On a grid, the sum of the distances does not depend on their order.
        step = 2.0 ** (math.ceil(math.log2(table.total + 1)) - 52)
        distances = np.rint(heaven.distances(self.values) / step) * step
        weights = np.ones(len(table)) if self.weights is None else self.weights
        if not table.counts_whole_rows:
            self.pairs = np.column_stack([on_grid(distances * weights), weights])
        else:
            self.pairs = np.column_stack([distances * weights, weights])

    def medians(self, rows: Array) -> Floats:
        weights = None if self.weights is None else self.weights[rows]
        return upper_medians(self.values.take(rows, axis=1), weights)

    def leaf(self, rows: Array) -> Leaf:
        total, size = (np.ones(len(rows)) @ self.pairs.take(rows, axis=0)).tolist()
        medians = dict(zip(self.heaven.columns, self.medians(rows).tolist(), strict=True))
        return Leaf(size, medians=medians, distance=total / size if size else math.nan)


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
