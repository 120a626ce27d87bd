"""The counting protocol: run a function of rows on each part of a table, and add the results up.

A table in memory is one part, and each step here is a plain call. On Dask, `spread/parts.py` runs
the same functions on every partition. A driver that reaches rows only this way serves both.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from discerna.table.arrays import Array, Floats, Mask
from discerna.table.coded import CodedColumn
from discerna.table.columns import Column, OrderedColumn
from discerna.table.counts import Seen, dense_counts
from discerna.table.even_bins import quantile_gaps
from discerna.table.runs import Runs
from discerna.table.states import Coding, Codings

Value = TypeVar("Value")
Gaps = tuple[Array, Array]


class Parts:
    spread = False
    """Whether the rows are on Dask, where a column object holds only its distinct values."""

    def __init__(self, rows: int, weights: Floats | None) -> None:
        self.rows, self.weights = rows, weights

    def each(self, run: Callable[..., Value], *arguments: Any) -> Value:
        """`run` on each part, with its own share of any table, column, coding or such result.

        The result may only be passed on, to `each`, `keep` or `add_up`, or be combined by & | ^ ~.
        """
        return run(*arguments)

    def keep(self, value: Value) -> Value:
        """A result of `each` that is worked out once, and stays with its part."""
        return value

    def add_up(self, value: Value) -> Value:
        """A result of `each`, or a list of them, over all parts. This is one round trip.

        Numbers and arrays add, and other types have a `merged` of their own.
        """
        return value

    def sum(self, run: Callable[..., Value], *arguments: Any) -> Value:
        return self.add_up(self.each(run, *arguments))

    def everyone(self) -> Mask:
        return self.each(np.ones, self.rows, bool)

    def dense(self, codings: Codings) -> Floats:
        """Each part's weight in every joint state."""
        return self.each(dense_counts, codings, self.rows, self.weights)

    def seen(self, codings: Codings) -> Seen:
        """Each part's weight in the joint states that occur."""
        return self.each(Seen.of, codings, self.rows, self.weights)

    def bins(self, column: OrderedColumn, cuts: Array) -> Coding:
        """Each part's rows by bin. Missing is the last code."""
        return self.each(binned, column, cuts)

    def runs(self, column: OrderedColumn, bins: Coding) -> Runs:
        return self.sum(Runs.of, column, bins, self.weights)

    def missing_rows(self, column: Column) -> int:
        return self.sum(_missing_rows, column)

    def quantiles(
        self, columns: Sequence[OrderedColumn], bins: int, fill: bool = False
    ) -> Callable[[OrderedColumn], Gaps]:
        """What gives the `quantile_gaps` of any of these columns."""
        coded = [column for column in columns if isinstance(column, CodedColumn)]
        counts = self.add_up([self.dense([column.coding]) for column in coded])
        others = [column for column in columns if not isinstance(column, CodedColumn)]
        known = self._wide_quantiles(others, bins, fill)
        for column, own in zip(coded, counts, strict=True):
            known[column.name] = quantile_gaps(column.levels(), bins, own, fill)
        return lambda c: (
            known[c.name] if c.name in known else quantile_gaps(c, bins, self.weights, fill)
        )

    def _wide_quantiles(
        self, columns: Sequence[OrderedColumn], bins: int, fill: bool
    ) -> dict[str, Gaps]:
        """Those that are best found together. In memory, each is sorted when it is asked for."""
        return {}


def binned(column: OrderedColumn, cuts: Array) -> Coding:
    return Coding(column.bins(cuts), len(cuts) + 2, column.name)


def _missing_rows(column: Column) -> int:
    return 0 if column.missing is None else int(np.count_nonzero(column.missing))
