"""What a search works on: rows that count, their classes, and the candidate columns."""

from dataclasses import dataclass
from typing import Any

from discerna.table.arrays import Floats
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.guards import countable, refuse_misleading
from discerna.table.table import Table, as_table
from discerna.table.target import Target, read_target


@dataclass(frozen=True, eq=False)
class Problem:
    """`columns` is sorted by name, so that taking the first of equals breaks ties by name."""

    table: Table
    target: Target
    columns: list[Column]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> int:
        return len(self.table)

    @property
    def weights(self) -> Floats | None:
        return self.table.exact_weights

    @property
    def ordered(self) -> list[OrderedColumn]:
        return [column for column in self.columns if isinstance(column, OrderedColumn)]

    @property
    def nominal(self) -> list[NominalColumn]:
        return [column for column in self.columns if isinstance(column, NominalColumn)]


def pose(data: Any, target: Any, columns: Any, exclude: Any, *, counting: bool) -> Problem:
    """Check a search's arguments. A `counting` search treats ordered columns as states too."""
    table = as_table(data)
    classes = read_target(table, target)
    table = table.counted()
    return Problem(table, classes, candidates(table, classes.columns, columns, exclude, counting))


def candidates(
    table: Table, target_columns: tuple[str, ...], columns: Any, exclude: Any, counting: bool
) -> list[Column]:
    """The columns to search, sorted by name."""
    if columns is not None and exclude is not None:
        raise ValueError("give columns= or exclude=, not both")
    if columns is None:
        left_out = {*target_columns, *(() if exclude is None else table.names(exclude))}
        names = [name for name in table if name not in left_out]
    else:
        names = table.names(columns)
        for name in target_columns:
            if name in names:
                raise ValueError(f"columns= lists {name!r}, which is the target")
    if not names:
        raise ValueError("there is no column to search besides the target and those excluded")
    chosen = [table.column(name) for name in sorted(names)]
    for column in chosen:
        if counting or isinstance(column, NominalColumn):
            countable(column)
            if columns is None:
                refuse_misleading(column, table)
    return chosen
