"""Histograms: the states of some columns, and how often each occurs."""

import math
from typing import Any

import numpy as np

from discerna._kernels.impurity import entropy_between
from discerna.table.arrays import Array, Floats
from discerna.table.batches import encode_small
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.from_arrays import from_array, from_list
from discerna.table.guards import countable
from discerna.table.layout import grid, number
from discerna.table.matching import locate
from discerna.table.options import nats_per_unit
from discerna.table.sources import STORED_INDEXES
from discerna.table.states import States
from discerna.table.table import Table, open_table
from discerna.table.values import plain_list
from discerna.table.workers import InlineWorkers

MOST_DENSE_CELLS = 1 << 28
_PRINTED_STATES = 20


class Histogram:
    """Counts of the joint states that occur. As `data`, it serves as weighted rows."""

    def __init__(self, states: Table) -> None:
        if not isinstance(states, Table):
            raise TypeError("make a Histogram with discerna.histogram(data)")
        self._table = states

    @property
    def columns(self) -> tuple[str, ...]:
        return self._table.columns

    @property
    def size(self) -> float:
        """The total count."""
        return int(self._table.total) if self._table.counts_whole_rows else self._table.total

    @property
    def counts(self) -> Array:
        """The count of each state, in sorted order; integers unless some are fractional."""
        return self._weights().astype(np.int64 if self._table.counts_whole_rows else np.float64)

    def domain(self, column: str) -> list[Any]:
        """A column's values in sorted order, with None last if some are missing."""
        states = self._table.column(column).states
        return plain_list(states.levels) + [None] * states.has_missing

    def reduce(self, columns: Any) -> "Histogram":
        """The histogram of these columns, with the others summed out."""
        return histogram(self._table, columns)

    def entropy(self, *, base: float | None = None) -> float:
        """The entropy of the joint state, in nats unless `base` is given."""
        total = self._table.total
        if not total:
            raise ValueError("an empty histogram has no entropy")
        return entropy_between(np.array([total]), self._weights(), total) / nats_per_unit(base)

    def to_dict(self) -> dict[tuple[Any, ...], float]:
        """{state: count}, a state being a tuple with None for a missing value."""
        values = [
            map(self.domain(name).__getitem__, self._table.column(name).states.codes.tolist())
            for name in self.columns
        ]
        states = zip(*values, strict=True) if values else [()] * len(self)
        return dict(zip(states, self.counts.tolist(), strict=True))

    def to_numpy(self) -> Array:
        """A dense array with an axis per column, each in the order of its `domain`."""
        states = [self._table.column(name).states for name in self.columns]
        shape = [column.cardinality for column in states]
        if math.prod(shape) > MOST_DENSE_CELLS:
            raise ValueError(
                f"a dense array of this histogram would have over {MOST_DENSE_CELLS:,} cells; "
                "use to_dict(), or reduce() it first"
            )
        if not states:
            return np.array(self.size)
        dense = np.zeros(shape, self.counts.dtype)
        dense[tuple(column.codes for column in states)] = self.counts
        return dense

    def to_table(self) -> Table:
        """A row for each state, weighted by its count."""
        return self._table

    def __len__(self) -> int:
        return len(self._table)

    def __add__(self, other: "Histogram") -> "Histogram":
        if not isinstance(other, Histogram):
            return NotImplemented
        if set(self.columns) != set(other.columns):
            raise ValueError(
                f"cannot add a histogram of {list(other.columns)} to one of {list(self.columns)}"
            )
        columns = (
            (name, _joined(self._table.column(name), other._table.column(name)))
            for name in self.columns
        )
        weights = np.append(self._weights(), other._weights())
        return histogram(Table.assemble(columns, len(weights), weights), self.columns)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Histogram):
            return NotImplemented
        return self.columns == other.columns and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        head = Histogram(self._table.take(np.arange(min(len(self), _PRINTED_STATES))))
        rows = [
            [*("missing" if value is None else str(value) for value in state), number(count)]
            for state, count in head.to_dict().items()
        ]
        lines = [f"Histogram of {number(self.size)} rows in {len(self):,} states"]
        lines += grid([*self.columns, "count"], rows, "<" * len(self.columns) + ">")
        if len(self) > len(head):
            lines.append(f"  ... {len(self) - len(head):,} more states")
        return "\n".join(lines)

    def _weights(self) -> Floats:
        weights = self._table.exact_weights
        return np.ones(len(self)) if weights is None else weights


def histogram(data: Any, columns: Any = None) -> Histogram:
    """Count the rows in each joint state of `columns` (default: all).

    >>> histogram({"odor": ["foul", "none", "none"], "safe": [False, True, True]})
    Histogram of 3 rows in 2 states
      odor  safe   count
      foul  False      1
      none  True       2
    """

    def names(table: Table) -> list[str]:
        every = (name for name in table if name not in STORED_INDEXES)
        return table.names(every if columns is None else columns)

    table = open_table(data, names, counted=True).counted()
    chosen = list(map(table.column, names(table)))
    encode_small(chosen, InlineWorkers())
    codes, counts, _ = table.parts.add_up(table.parts.seen(list(map(countable, chosen))))
    distinct = ((c.name, _with_codes(c, own)) for c, own in zip(chosen, codes, strict=True))
    return Histogram(Table.assemble(distinct, len(counts), counts))


def _with_codes(column: Column, codes: Array) -> Column:
    """A column of the same kind and states, with other rows."""
    levels = column.states.levels
    states = States(codes, levels, column.states.has_missing)
    if isinstance(column, NominalColumn):
        return NominalColumn(column.name, states, column.declared, column.groups).with_zone(
            column.zoned
        )
    if column.categories is not None:
        values = locate(NominalColumn(column.name, states), column.categories)
    elif len(levels):
        values = levels.take(codes, mode="clip")
    else:
        values = np.zeros(len(codes), levels.dtype)
    result = OrderedColumn(column.name, values, states.missing(), column.categories, column.binning)
    result.states = states
    return result.with_zone(column.zoned)


def _joined(first: Column, second: Column) -> Column:
    """One column above the other, ordered only if both are, and on one scale."""
    parts = [first.to_numpy(), second.to_numpy()]
    if parts[0].dtype == parts[1].dtype:
        column = from_array(first.name, np.concatenate(parts))
    else:
        column = from_list(first.name, plain_list(parts[0]) + plain_list(parts[1]))
    column.zoned = first.zoned and second.zoned
    if isinstance(first, OrderedColumn) and isinstance(second, OrderedColumn):
        if first.categories is None and second.categories is None:
            return column
        if first.categories is not None and np.array_equal(
            first.categories, np.asarray(second.categories)
        ):
            places = locate(column, first.categories)
            return OrderedColumn(first.name, places, column.missing, first.categories)
    declared = any(isinstance(part, NominalColumn) and part.declared for part in (first, second))
    return NominalColumn(first.name, column.states, declared).with_zone(column.zoned)
