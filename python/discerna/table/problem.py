"""What a search works on: rows that count, their classes, and the candidate columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from discerna.table.amounts import refuse_amounts_as_text
from discerna.table.arrays import TIE, Floats
from discerna.table.batches import encode_small
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.guards import (
    countable,
    refuse_number_as_target,
    refuse_numbers_as_text,
    refuse_shattering,
)
from discerna.table.lazy import lazy
from discerna.table.options import real
from discerna.table.parts import Parts
from discerna.table.row_names import names_rows
from discerna.table.table import Table, as_table
from discerna.table.target import Target, one_class, open_with_target, read_target
from discerna.table.workers import Workers


@dataclass(frozen=True, eq=False)
class Problem:
    """`columns` is sorted by name, so that taking the first of equals breaks ties by name."""

    table: Table
    target: Target
    columns: list[Column]
    left_out: tuple[str, ...] = ()
    """The candidates that only name rows."""
    is_listed: bool = False
    """Whether the user has listed the columns, which are then taken as they are."""

    @lazy
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def parts(self) -> Parts:
        return self.table.parts

    @property
    def rows(self) -> int:
        return len(self.table)

    @property
    def weights(self) -> Floats | None:
        return self.table.exact_weights

    @lazy
    def ordered(self) -> list[OrderedColumn]:
        return [column for column in self.columns if isinstance(column, OrderedColumn)]

    @property
    def nominal(self) -> list[NominalColumn]:
        return [column for column in self.columns if isinstance(column, NominalColumn)]

    def least_weight(self, name: str, size: Any) -> float:
        """The weight that meets a least size: some rows or, between 0 and 1, a share of them."""
        rows, table = real(name, size, 0), self.table
        return (rows * table.total if rows < 1 else rows / table.rows_a_weight) * (1 - TIE)

    def on_raw_scales(self) -> "Problem":
        """The same with any binned column as its bins' tops, so that thresholds are raw values."""
        binned = [column for column in self.ordered if column.binning is not None]
        tops = [column.binning.tops(column) for column in binned]
        return self.with_columns(tops, tops)

    def without(self, columns: Sequence[Column]) -> "Problem":
        """The same, leaving out these columns too, unless there is no other."""
        names = {column.name for column in columns}
        others = [column for column in self.columns if column.name not in names]
        if not names or not others:
            return self
        return replace(self, columns=others, left_out=tuple(sorted({*self.left_out, *names})))

    def with_columns(self, columns: Sequence[Column], stand_ins: Sequence[Column]) -> "Problem":
        """The same, with some columns swapped for results of `parts.each`."""
        if not columns:
            return self
        table = self.table._recoded(columns, stand_ins)
        own = list(map(table.column, self.names))
        return replace(self, table=table, target=self.target.within(table), columns=own)


def pose(
    data: Any,
    target: Any,
    columns: Any,
    exclude: Any,
    *,
    states: str,
    needs_target: bool = True,
    on_dask: bool = False,
    n_jobs: int | None = 1,
    named: Any = None,
) -> Problem:
    """Check the arguments of a search.

    `states` says what it counts: "all" columns, all once it has "binned" the measurements, or
    "some". Only a search that reaches rows through `Problem.parts` alone may run `on_dask`.
    A column that the call has `named` in a mapping is never left out.
    """
    others = partial(candidate_names, columns=columns, exclude=exclude)
    table, target = open_with_target(
        data if on_dask else as_table(data), target, others, states != "some"
    )
    if target is None and needs_target:
        target = list(table.roles.target) or None
    classes = read_target(table, target) if needs_target or target is not None else one_class(table)
    for column in classes.values:
        refuse_number_as_target(column, column.name in classes.columns, amounts_too=True)
        refuse_amounts_as_text(column)
    table = table.counted()
    names = others(table, classes.columns)
    return with_inputs(table, classes, names, columns is not None, states, n_jobs, named)


def candidate_names(
    table: Table, target_columns: Sequence[str], columns: Any, exclude: Any
) -> list[str]:
    if columns is not None and exclude is not None:
        raise ValueError("give columns= or exclude=, not both")
    if columns is None:
        left_out = {*target_columns, *(() if exclude is None else table.names(exclude))}
        left_out.update(table.roles.columns)
        names = [name for name in table if name not in left_out]
    else:
        names = table.names(columns)
        for name in target_columns:
            if name in names:
                raise ValueError(f"columns= lists {name!r}, which is the target")
    if not names:
        raise ValueError("there is no column to search besides the target and those excluded")
    return names


def with_inputs(
    table: Table,
    target: Target,
    names: Sequence[str],
    are_listed: bool,
    states: str,
    n_jobs: int | None,
    named: Any = None,
) -> Problem:
    """The problem on these columns. Those that the user has listed are taken as they are."""
    with Workers(n_jobs, False, "") as workers:
        chosen = workers.each(table.column, sorted(names), 1e-9 * len(table) * len(names))
        if states != "some":
            encode_small(chosen, workers)
    for column in chosen:
        refuse_amounts_as_text(column)
    problem = Problem(table, target, chosen, is_listed=are_listed)
    if not are_listed:
        for column in chosen:
            refuse_numbers_as_text(column)
        kept = set(map(str, named)) if isinstance(named, Mapping) else ()
        problem = problem.without(
            [c for c in chosen if names_rows(table, c) and c.name not in kept]
        )
    for column in problem.ordered if states == "all" else ():
        countable(column)
        if not are_listed and len(problem.columns) > 1:
            refuse_shattering(column, table.size)
    return problem
