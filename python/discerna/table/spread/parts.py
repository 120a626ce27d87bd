"""The counting protocol on Dask: a task for each partition, and a tree of sums."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import dask
import numpy as np

from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.parts import Gaps, Parts
from discerna.table.spread.quantiles import quantile_gaps_of
from discerna.table.states import Coding, recoded
from discerna.table.table import Table
from discerna.table.workers import InlineWorkers, Workers

_SUMMED_AT_ONCE = 8


class PerPart:
    """A value in each partition, as a call still to be made. Calls nest within a single task."""

    def __init__(self, run: Callable[..., Any] | None, *arguments: Any) -> None:
        self._run, self._arguments = run, arguments
        self.stored: list[Any] = []
        self.sources: dict[int, PerPart] = {}
        for argument in arguments:
            if isinstance(argument, PerPart):
                self.sources |= {id(argument): argument} if argument.stored else argument.sources

    @staticmethod
    def of(values: Iterable[Any]) -> "PerPart":
        """From a Delayed for each partition. One that has no rows gives None."""
        value = PerPart(None)
        value.stored = list(values)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return PerPart, (self._run, *self._arguments)

    def tasks(self) -> list[Any]:
        if self.stored:
            return self.stored
        sources = list(self.sources.values())
        task = dask.delayed(_Task(self, sources), traverse=False)
        return [task(*inputs) for inputs in zip(*(s.stored for s in sources), strict=True)]

    def kept(self) -> "PerPart":
        return PerPart.of(dask.persist(*self.tasks()))

    def evaluate(self, known: dict[int, Any]) -> Any:
        if id(self) not in known:
            assert self._run is not None
            own = (a.evaluate(known) if isinstance(a, PerPart) else a for a in self._arguments)
            known[id(self)] = self._run(*own)
        return known[id(self)]

    def __and__(self, other: "PerPart") -> "PerPart":
        return PerPart(operator.and_, self, other)

    def __or__(self, other: "PerPart") -> "PerPart":
        return PerPart(operator.or_, self, other)

    def __xor__(self, other: "PerPart") -> "PerPart":
        return PerPart(operator.xor, self, other)

    def __invert__(self) -> "PerPart":
        return PerPart(operator.invert, self)


class _Task:
    __name__ = "discerna"

    def __init__(self, value: PerPart, sources: list[PerPart]) -> None:
        self._value, self._sources = value, sources

    def __call__(self, *inputs: Any) -> Any:
        if any(value is None for value in inputs):
            return None
        return self._value.evaluate(dict(zip(map(id, self._sources), inputs, strict=True)))


def merged(*parts: Any) -> Any:
    """The sum of some partitions' results."""
    values = [value for value in parts if value is not None]
    if not values:
        return None
    if hasattr(values[0], "merged"):
        return values[0].merged(values)
    if isinstance(values[0], list | tuple):
        return [merged(*items) for items in zip(*values, strict=True)]
    return sum(values[1:], values[0])


def summed(tasks: list[Any], finish: Callable[[Any], Any] | None = None) -> Any:
    """A Delayed for the sum of these tasks, or for what `finish` makes of it on a worker."""
    while len(tasks) > _SUMMED_AT_ONCE:
        starts = range(0, len(tasks), _SUMMED_AT_ONCE)
        tasks = [dask.delayed(merged)(*tasks[at : at + _SUMMED_AT_ONCE]) for at in starts]
    return dask.delayed(_Finish(finish), traverse=False)(*tasks)


class _Finish:
    __name__ = "discerna-sum"

    def __init__(self, finish: Callable[[Any], Any] | None) -> None:
        self._finish = finish

    def __call__(self, *parts: Any) -> Any:
        return merged(*parts) if self._finish is None else self._finish(merged(*parts))


class SpreadParts(Parts):
    """`tables` holds each partition as a Table, whose codes are those of the whole."""

    spread = True

    def __init__(self, tables: PerPart, weighted: bool) -> None:
        self.tables = tables
        self.rows: Any = PerPart(len, tables)
        self.weights: Any = PerPart(operator.attrgetter("weights"), tables) if weighted else None

    def each(self, run: Callable[..., Any], *arguments: Any) -> Any:
        return PerPart(run, *map(self._local, arguments))

    def keep(self, value: Any) -> Any:
        return value.kept()

    def add_up(self, value: Any) -> Any:
        return self.add_up_all([(value, None)])[0] if value != [] else []

    def add_up_all(self, jobs: Iterable[tuple[Any, Callable[[Any], Any] | None]]) -> list[Any]:
        """Each value added up, and passed through its finishing function, in one round trip."""
        sums = [summed(self._local(value).tasks(), finish) for value, finish in jobs]
        return list(dask.compute(*sums))

    def _wide_quantiles(
        self, columns: Sequence[OrderedColumn], bins: int, fill: bool
    ) -> dict[str, Gaps]:
        return quantile_gaps_of(self, columns, bins, fill)

    def _local(self, value: Any) -> Any:
        """What stands for an argument in a partition."""
        if isinstance(value, Table):
            return self.tables
        if isinstance(value, NominalColumn | OrderedColumn):
            return PerPart(Table.column, self.tables, value.name)
        if isinstance(value, Coding) and value.column is not None:
            column = PerPart(Table.column, self.tables, value.column)
            return PerPart(partial(_coding_of, value), column)
        if isinstance(value, Workers):
            return PerPart(InlineWorkers)
        if type(value) is list:
            return PerPart(_listed, *map(self._local, value))
        return value


def _listed(*items: Any) -> list[Any]:
    return list(items)


def _coding_of(of_state: Coding, column: Column) -> Coding:
    """A coding of a column's distinct values, carried over to its rows."""
    codes = column.states.codes
    if (of_state.codes != np.arange(len(of_state.codes))).any():
        codes = recoded(codes, of_state.codes, of_state.cardinality)
    return Coding(codes, of_state.cardinality)
