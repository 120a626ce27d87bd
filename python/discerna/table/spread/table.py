"""A Dask DataFrame as a Table. Its partitions are encoded once, and stay on the workers."""

from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NoReturn, Self

import dask
import numpy as np

from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.sources import refuse_spread
from discerna.table.spread.parts import PerPart, SpreadParts, summed
from discerna.table.spread.survey import Survey, compact
from discerna.table.table import Table, as_table
from discerna.table.weights import checked_weights


class Partition(Table):
    """One partition's rows. Dask weighs it, and may spill it to disk."""

    def __sizeof__(self) -> int:
        columns = map(self.column, self)
        arrays = [c.values if type(c) is OrderedColumn else c.states.codes for c in columns]
        return sum(array.nbytes for array in [*arrays, self._weights] if array is not None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition.assemble, (list(self._columns.items()), self._rows, self._weights)


class SpreadTable(Table):
    """What `Table` gives for a Dask DataFrame. Its column objects hold only distinct values."""

    spread = True
    frame: Any
    parts: SpreadParts

    def __init__(self, data: Any, *, nominal: Any = None, weights: Any = None) -> None:
        if isinstance(data, SpreadTable):
            raise TypeError("this is a Table already; pass the Dask DataFrame itself")
        header = header_of(data)
        if weights is not None and not isinstance(weights, str | int):
            raise TypeError("on Dask, weights= is the name of a column")
        weighing = None if weights is None else header.names(weights)[0]
        names = [name for name in header if name != weighing]
        self._read(data, names, False, header.names(() if nominal is None else nominal), weighing)

    @classmethod
    def of(cls, frame: Any, names: list[str], counted: bool) -> Self:
        """For one call: only these columns are read. If `counted`, all will serve as states."""
        table = cls.__new__(cls)
        table._read(frame, names, counted, [], None)
        return table

    def _read(
        self, frame: Any, names: list[str], counted: bool, nominal: list[str], weights: str | None
    ) -> None:
        wanted = {*names, weights}
        chosen = frame[[label for label in frame.columns if str(label) in wanted]]
        encode = dask.delayed(partial(_encoded, names, counted, nominal, weights))
        raw = PerPart.of(dask.persist(*map(encode, chosen.to_delayed())))
        found = summed(PerPart(itemgetter(1), raw).tasks()).compute()
        if found is None:
            raise ValueError("the table has no rows, or none with a weight above 0")
        rows, self.total, surveys = found
        # One copy of the distinct values travels to each worker.
        shared = PerPart.of([dask.delayed(_Surveys(surveys), traverse=False)] * len(raw.stored))
        self.parts = SpreadParts(PerPart(_conformed, raw, shared).kept(), weights is not None)
        unread = dict.fromkeys((str(c) for c in frame.columns if str(c) != weights), refuse_spread)
        self._columns = {**unread, **{s.name: s.stand_in(s.name in nominal) for s in surveys}}
        header = header_of(frame)
        for name in names:
            if not callable(column := self._columns[name]):
                column.zoned = header.column(name).zoned
        self.frame, self._rows, self._weights, self._kept = frame, rows, None, {}
        self._roles, self.exact_weights = header.roles, self.parts.weights
        self.counts_whole_rows = True

    def _recoded(self, columns: Sequence[Any], stand_ins: Sequence[Column]) -> Self:
        if not columns:
            return self
        table = super()._recoded(stand_ins, stand_ins)
        tables = self.parts.each(_with_columns, self, list(columns)).kept()
        table.parts = SpreadParts(tables, self.parts.weights is not None)
        table.exact_weights = table.parts.weights
        return table

    def __repr__(self) -> str:
        weighted = "" if self.parts.weights is None else "weighted "
        where = f"in {len(self.parts.tables.stored):,} Dask partitions"
        return f"Table of {self._rows:,} {weighted}rows {where}: {', '.join(self.columns)}"

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        refuse_spread()

    __getitem__ = __reduce__ = to_pandas = take = replacing = _refuse


def header_of(frame: Any) -> Table:
    """The frame's columns, without rows."""
    if not hasattr(frame, "columns"):
        raise TypeError(
            f"of Dask's collections only a DataFrame is a table, not a {type(frame).__name__}; "
            "make one with .to_frame() or dask.dataframe.from_dask_array()"
        )
    return as_table(frame._meta)


def _encoded(
    names: list[str], counted: bool, nominal: list[str], weighing: str | None, frame: Any
) -> tuple[Partition, tuple[int, float, list[Survey]]] | None:
    table, weights = as_table(frame), None
    if weighing is not None and len(table):
        weights = checked_weights(table.column(weighing), len(table))
        if (weights != np.floor(weights)).any():
            raise ValueError(f"on Dask, weights are whole numbers; scale and round {weighing!r}")
        table, weights = table.take(np.flatnonzero(weights)), weights[weights > 0]
    if not len(table):
        return None

    def read(name: str) -> tuple[Column, Survey]:
        column = table.column(name)
        return compact(NominalColumn(name, column.states) if name in nominal else column, counted)

    found = {name: read(name) for name in names}
    partition = Partition.assemble(((n, c) for n, (c, _) in found.items()), len(table), weights)
    return partition, (len(table), partition.total, [survey for _, survey in found.values()])


class _Surveys:
    """A wrapper that Dask does not look into."""

    def __init__(self, surveys: list[Survey]) -> None:
        self.all = surveys


def _conformed(encoded: tuple[Partition, Any], surveys: _Surveys) -> Partition:
    raw = encoded[0]
    columns = (survey.conformed(raw.column(survey.name)) for survey in surveys.all)
    return Partition.assemble(
        ((c.name, c) for c in columns if c is not None), len(raw), raw.weights
    )


def _with_columns(partition: Partition, columns: list[Column]) -> Partition:
    own = {name: partition.column(name) for name in partition} | {c.name: c for c in columns}
    return Partition.assemble(own.items(), len(partition), partition.weights)
