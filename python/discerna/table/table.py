"""The table that every method works on."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from discerna.table.arrays import Array, Floats, all_whole, frozen
from discerna.table.batches import each_column, encode_small
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.lazy import lazy
from discerna.table.names import UnknownColumnError
from discerna.table.parts import Parts
from discerna.table.sources import (
    STORED_INDEXES,
    Loader,
    in_memory,
    is_spread,
    length,
    read_column,
    read_columns,
    refuse_spread,
)
from discerna.table.states import stacked
from discerna.table.weights import checked_weights, on_grid
from discerna.table.workers import InlineWorkers

MOST_ROWS = 1 << 30

Kept = TypeVar("Kept")


class Roles(NamedTuple):
    """The columns that a file's header marks as something other than inputs."""

    maximize: tuple[str, ...] = ()
    minimize: tuple[str, ...] = ()
    target: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.maximize + self.minimize + self.target + self.ignored


_NO_ROLES = Roles()


class Table:
    """A table, checked and encoded once, for use in any number of calls.

    Parameters
    ----------
    data : a pandas, polars or Arrow table, a dict of columns, a 2-D array or a Table
        It is copied, so later changes to it do not reach the table. The partitions of a Dask
        DataFrame are encoded where they lie, and stay there.
    nominal : column names
        Columns of numbers or dates to treat as unordered labels.
    weights : one number per row, or the name of a column that holds them
        A whole weight counts as that many rows.

    >>> table = Table({"size": [1.5, 2.0, None], "zip": [10115, 80331, 10115]}, nominal=["zip"])
    >>> table
    Table of 3 rows: size (number), zip (nominal)
    >>> table["size"]
    array([1.5, 2. , nan])
    """

    _columns: dict[str, Column | Loader]
    _rows: int
    _weights: Floats | None
    _roles: Roles
    _kept: dict[str, tuple[Hashable, Any]]

    spread = False

    def __new__(cls, data: Any = None, **_: Any) -> Self:
        if cls is Table and is_spread(data):
            from discerna.table.spread.table import SpreadTable

            return object.__new__(SpreadTable)  # type: ignore[return-value]
        return object.__new__(cls)

    def __init__(self, data: Any, *, nominal: Any = None, weights: Any = None) -> None:
        source, weights = as_table(data), in_memory(weights)
        names, row_weights = source.columns, source._weights
        if weights is not None and length(weights) is None:
            row_weights = checked_weights(source.column(weights), len(source))
            names = tuple(name for name in names if name != str(weights))
        elif weights is not None:
            row_weights = checked_weights(read_column("weights", weights), len(source))
        declared = set(source.names(nominal)) if nominal is not None else set()
        columns, workers = list(map(source.column, names)), InlineWorkers()
        if source is not data:
            columns = each_column(lambda _, own: own.owned(), columns, workers, 0)
        encode_small(columns, workers)
        own = [_as_labels(c) if c.name in declared else c for c in columns]
        self._set(dict(zip(names, own, strict=True)), len(source), row_weights, source.roles)

    def _set(
        self, columns: dict[str, Any], rows: int, weights: Floats | None, roles: Roles
    ) -> None:
        if rows > MOST_ROWS:
            raise ValueError(f"a table holds at most {MOST_ROWS:,} rows, not {rows:,}")
        if weights is not None and len(weights) != rows:
            raise ValueError(f"there are {len(weights)} weights for {rows} rows")
        self._columns, self._rows, self._weights, self._kept = columns, rows, weights, {}
        self._roles = roles
        if roles is not _NO_ROLES:
            self._roles = Roles(*(tuple(n for n in names if n in columns) for names in roles))

    @classmethod
    def assemble(
        cls,
        columns: Iterable[tuple[str, Column | Loader]],
        rows: int,
        weights: Floats | None,
        roles: Roles = _NO_ROLES,
    ) -> Self:
        """A table of columns that are already checked. Nothing is copied."""
        table = cls.__new__(cls)
        table._set(dict(columns), rows, weights, roles)
        return table

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    @property
    def weights(self) -> Floats | None:
        """The row weights as they were given, if any."""
        return None if self._weights is None else frozen(self._weights)

    @property
    def roles(self) -> Roles:
        """The goals, class and ignored columns. Searches use these as inputs only if told to."""
        return self._roles

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __contains__(self, name: object) -> bool:
        return str(name) in self._columns

    def __getitem__(self, name: str) -> Array:
        """A column's values. Missing is NaN, NaT or None."""
        return self.column(name).to_numpy()

    def __repr__(self) -> str:
        shown = [f"{name} ({_kind(self.column(name))})" for name in self.columns[:12]]
        if len(self._columns) > len(shown):
            shown.append(f"and {len(self._columns) - len(shown):,} more columns")
        weighted = "" if self._weights is None else "weighted "
        return f"Table of {self._rows:,} {weighted}rows: {', '.join(shown)}"

    def __reduce__(self) -> tuple[Any, ...]:
        columns = [(name, self.column(name).owned()) for name in self]
        return Table.assemble, (columns, self._rows, self._weights, self._roles)

    def to_numpy(self) -> Array:
        """The values as a 2-D array; of objects, unless one number type holds all columns."""
        return stacked([self[name] for name in self], self._rows)

    def to_pandas(self) -> Any:
        import pandas as pd

        def series(column: Column) -> Any:
            if isinstance(column, OrderedColumn) and column.categories is not None:
                return pd.Categorical(column.to_numpy(), column.categories, ordered=True)
            if column.zoned and column.states.levels.dtype.kind == "M":
                return pd.to_datetime(column.to_numpy(), utc=True)
            return column.to_numpy()

        return pd.DataFrame({name: series(self.column(name)) for name in self})

    def column(self, name: Any) -> Column:
        """A column in its encoded form."""
        name = str(name)
        column = self._columns.get(name)
        if column is None:
            raise UnknownColumnError(name, self.columns)
        if callable(column):
            column = self._columns[name] = column(name)
        return column

    def names(self, names: Any) -> list[str]:
        """One name or several, checked, each once."""
        several = isinstance(names, Iterable) and not isinstance(names, str | bytes)
        several = several and getattr(names, "ndim", 1) != 0
        listed = list(dict.fromkeys(map(str, names if several else [names])))
        for name in listed:
            if name not in self._columns:
                raise UnknownColumnError(name, self.columns)
        return listed

    def replacing(self, columns: Iterable[Column]) -> "Table":
        """This table with some columns swapped for others of the same name."""
        new = {column.name: column for column in columns}
        for column in new.values():
            if len(column) != self._rows:
                raise ValueError(f"column {column.name!r} has {len(column)} rows, not {self._rows}")
        return Table.assemble(
            ((name, new[name] if name in new else self.column(name).owned()) for name in self),
            self._rows,
            self._weights,
            self._roles,
        )

    def _recoded(self, columns: Sequence[Column], stand_ins: Sequence[Column]) -> Self:
        """The same for results of `parts.each`, within one call. On Dask, drivers see stand-ins."""
        own = self._columns | {c.name: c.with_zone(self.column(c.name).zoned) for c in columns}
        table = object.__new__(type(self))
        vars(table).update(vars(self), _columns=own, _kept={})
        return table

    @lazy
    def parts(self) -> Parts:
        return Parts(self._rows, self.exact_weights)

    def take(self, rows: Array) -> "Table":
        """The rows with these numbers."""
        rows = np.asarray(rows)
        if rows.ndim != 1 or rows.dtype.kind not in "iu":
            raise TypeError("take() needs an array of row numbers; use np.flatnonzero on a mask")
        if len(rows) and not -self._rows <= int(rows.min()) <= int(rows.max()) < self._rows:
            raise ValueError(f"row numbers must be below {self._rows}")
        loaders = dict.fromkeys(self, lambda name: self.column(name).take(rows)).items()
        return Table.assemble(
            loaders, len(rows), None if self._weights is None else self._weights[rows], self._roles
        )

    @lazy
    def counted_rows(self) -> Array | None:
        """The rows that count, if a weight of 0 leaves some out."""
        if self._weights is None or self._weights.all():
            return None
        return np.flatnonzero(self._weights)

    def counted(self) -> "Table":
        """The table without its rows of weight 0."""
        rows = self.counted_rows
        return self if rows is None else self.keep("counted", None, lambda: self.take(rows))

    @lazy
    def exact_weights(self) -> Floats | None:
        """The weights that kernels add up; None if every row counts once."""
        weights = self._weights
        if weights is None or weights.min(initial=1) == 1 == weights.max(initial=1):
            return None
        return on_grid(weights)

    @lazy
    def total(self) -> float:
        return float(self._rows if self.exact_weights is None else self.exact_weights.sum())

    @lazy
    def counts_whole_rows(self) -> bool:
        weights = self.exact_weights
        return weights is None or (self.total < 2**53 and all_whole(weights))

    @property
    def size(self) -> float:
        """The rows for size thresholds: whole weights count, and fractional ones do not."""
        return self.total if self.counts_whole_rows else self._rows

    @property
    def rows_a_weight(self) -> float:
        """What scales weights that are not all whole to a mean of 1."""
        return self.size / self.total

    def keep(self, slot: str, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Make something derived from this table, unless the slot holds it already."""
        held = self._kept.get(slot)
        if held is None or held[0] != key:
            held = self._kept[slot] = key, make()
        result: Kept = held[1]
        return result


def as_table(data: Any) -> Table:
    """The data as a table for one call: borrowed, and converted only as far as it is used."""
    if type(data) is Table:
        return data
    if is_spread(data):
        refuse_spread()
    if isinstance(data, Table):
        return data
    if type(data).__module__.startswith("discerna.") and hasattr(data, "to_table"):
        table: Table = data.to_table()
        return table
    rows, loaders = read_columns(data)
    table = object.__new__(Table)
    indexes = tuple(filter(loaders.__contains__, STORED_INDEXES))
    table._set(loaders, rows, None, Roles(ignored=indexes) if indexes else _NO_ROLES)
    return table


def open_table(data: Any, needed: Callable[[Table], Iterable[str]], counted: bool) -> Table:
    """As `as_table`, for a method that also runs on Dask.

    There, only the columns that `needed` picks from the header are read. If `counted`, they all
    serve as states.
    """
    if not is_spread(data):
        return as_table(data)
    if isinstance(data, Table):
        return data
    from discerna.table.spread.table import SpreadTable, header_of

    return SpreadTable.of(data, list(dict.fromkeys(needed(header_of(data)))), counted)


def _as_labels(column: Column) -> NominalColumn:
    groups = column.groups if isinstance(column, NominalColumn) else ()
    return NominalColumn(column.name, column.states, True, groups).with_zone(column.zoned)


def _kind(column: Column) -> str:
    if isinstance(column, NominalColumn):
        return "nominal"
    if column.categories is not None:
        return "ordered"
    if column.binning is not None:
        return "bins"
    return {"M": "date", "m": "duration"}.get(column.dtype.kind, "number")
