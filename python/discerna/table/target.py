"""The class of each row."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from discerna._kernels.partition import whole_table
from discerna.table.arrays import Array, Floats
from discerna.table.columns import Column, NominalColumn
from discerna.table.counts import dense_counts, example_rows, joint_states
from discerna.table.guards import refuse_missing, refuse_number_as_target
from discerna.table.lazy import lazy
from discerna.table.sources import in_memory, is_spread, length, read_column, read_columns
from discerna.table.states import Coding, States, stacked
from discerna.table.table import Table, open_table
from discerna.table.values import exact, exact_list, plain_list

MISSING_ADVICE = "drop those rows or give them a class"


@dataclass(frozen=True, eq=False)
class Target:
    """Row i is of class `classes[states.codes[i]]`; with several columns, a class is a row."""

    name: str
    columns: tuple[str, ...]
    """The table's own columns that hold the target."""
    states: States
    classes: Array
    counts: Floats
    values: tuple[Column, ...]
    """The columns that it is made of."""

    @property
    def coding(self) -> States | Coding:
        """The classes of the rows, as `Parts` takes them."""
        return self.states

    @lazy
    def labels(self) -> Array:
        return self.states.codes.astype(np.uint32)

    @lazy
    def root(self) -> Any:
        """All rows as one block."""
        return whole_table(self.states.codes, len(self.classes))

    def within(self, table: Table) -> "Target":
        """The same classes, for a table of the same rows."""
        return self

    def index_of(self, goal: Any) -> int:
        """Which class `goal` is. That of a boolean target is True, unless it is given."""
        if self.classes.ndim == 1:
            goal = True if goal is None and self.classes.dtype == bool else goal
            known, wanted = exact_list(self.classes), exact(goal)
        else:
            known = [tuple(exact_list(row)) for row in self.classes]
            wanted = tuple(exact_list(goal)) if length(goal) is not None else None
        if goal is not None and isinstance(wanted, Hashable) and wanted in known:
            return known.index(wanted)
        listed = ", ".join(map(repr, plain_list(self.classes[:10])))
        listed += ", ..." if len(known) > 10 else ""
        cause = (
            "name the class to look for with goal="
            if goal is None
            else f"goal {goal!r} is no class"
        )
        raise ValueError(f"{cause}: the classes of {self.name!r} are {listed}")


def read_target(table: Table, target: Any) -> Target:
    """The target, over the rows that count: from column names, or from one value per row."""
    if table.spread:
        return _spread_target(table, table.names(_given(target)))
    counted, target = table.counted(), in_memory(target)
    names = _target_names(table, _given(target))
    if names is not None:
        columns = [counted.column(name) for name in names]
        return counted.keep("target", tuple(names), partial(_encode, counted, columns, names))
    if len(getattr(target, "shape", ())) == 2:
        columns = [load(name) for name, load in read_columns(target)[1].items()]
    else:
        own_name = getattr(target, "name", None)
        columns = [read_column(str(own_name) if own_name not in (None, "") else "target", target)]
    if not columns or len(columns[0]) != len(table):
        raise ValueError(f"the target has {length(target)} values for {len(table)} rows")
    if table.counted_rows is not None:
        columns = [column.take(table.counted_rows) for column in columns]
    # `frame["y"]` as the target means that column, which must not explain itself.
    names = [c.name for c in columns if c.name in table and _same(c, counted.column(c.name))]
    return _encode(counted, columns, names)


def one_class(table: Table) -> Target:
    """The stand-in where a method needs no target."""
    if table.spread:
        return _spread_target(table, [])
    counted = table.counted()
    states = States(np.zeros(len(counted), np.uint8), np.array(["rows"], object))
    return _encode(counted, [NominalColumn("", states)], [])


def open_with_target(
    data: Any, target: Any, others: Callable[[Table, list[str]], list[str]], counted: bool
) -> tuple[Table, Any]:
    """As `open_table`, reading the target's columns and the `others`, which may depend on them."""
    if is_spread(data):
        from discerna.table.spread.target import with_target

        data, target = with_target(data, target)

    def needed(header: Table) -> list[str]:
        own = [] if target is None else header.names(target)
        return own + others(header, own)

    return open_table(data, needed, counted), target


def _spread_target(table: Any, names: list[str]) -> Target:
    from discerna.table.spread.target import spread_target

    return table.keep("target", tuple(names), partial(spread_target, table, names))  # type: ignore[no-any-return]


def _given(target: Any) -> Any:
    if target is None:
        raise TypeError("a target is needed: a column name, a list of them, or one value per row")
    return target


def _target_names(table: Table, target: Any) -> list[str] | None:
    if length(target) is None:
        return table.names(target)
    if not isinstance(target, list | tuple):
        return None
    if not target and len(table):
        raise ValueError("the target is an empty list; name at least one column")
    all_text = all(isinstance(item, str) for item in target)
    if len(target) == len(table):
        are_names = all_text and len(set(target)) == len(target) and all(n in table for n in target)
    else:
        are_names = (all_text and len(set(target)) == len(target)) or all(
            n in table for n in target
        )
    return table.names(target) if are_names and target else None


def _same(first: Column, second: Column) -> bool:
    return np.array_equal(first.states.codes, second.states.codes)


def _encode(table: Table, columns: list[Column], names: list[str]) -> Target:
    if not len(table):
        raise ValueError("the table has no rows, or none with a weight above 0")
    for column in columns:
        refuse_missing(table.parts, column, "target", MISSING_ADVICE)
        refuse_number_as_target(column, column.name in names, amounts_too=False)
    parts = [column.states for column in columns]
    joint = joint_states(parts, len(table))
    classes = joint.levels
    if len(parts) > 1:
        examples = example_rows(joint)
        classes = stacked([part.decode(part.codes[examples]) for part in parts], len(examples))
    counts = dense_counts([joint], len(table), table.exact_weights)
    return Target(
        ", ".join(c.name for c in columns), tuple(names), joint, classes, counts, tuple(columns)
    )
