"""The target of a Dask table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from discerna._kernels.histogram import joint_keys
from discerna.table.arrays import Array, code_type
from discerna.table.guards import refuse_missing, refuse_number_as_target
from discerna.table.histogram import histogram
from discerna.table.lazy import lazy
from discerna.table.sources import is_spread
from discerna.table.spread.blocks import SummedBlocks
from discerna.table.spread.parts import SpreadParts
from discerna.table.spread.table import SpreadTable
from discerna.table.states import Coding, Codings, code_columns
from discerna.table.table import Table
from discerna.table.target import MISSING_ADVICE, Target, one_class, read_target


@dataclass(frozen=True, eq=False)
class SpreadTarget(Target):
    """`states` holds each class once, and `coding` the classes of each partition's rows."""

    parts: SpreadParts
    codes: Any

    @property
    def coding(self) -> Any:
        return self.codes

    def within(self, table: Any) -> Target:
        return replace(self, parts=table.parts)

    @lazy
    def root(self) -> SummedBlocks:
        return SummedBlocks.whole(self.parts, self.codes, self.counts)


def with_target(data: Any, target: Any) -> tuple[Any, Any]:
    """The table, and the target as names of its columns. A Dask Series joins the frame."""
    if is_spread(target) and getattr(target, "ndim", 0) == 1 and not isinstance(data, Table):
        name = "target" if target.name is None else target.name
        if name in data.columns and data[name].expr._name == target.expr._name:
            return data, name
        name = str(name)
        while name in map(str, data.columns):
            name += "_"
        return data.assign(**{name: target}), name
    if hasattr(target, "shape"):
        raise TypeError(
            "on Dask, the target is a column name, a list of them, or a Series of the same frame"
        )
    return data, target


def spread_target(table: SpreadTable, names: list[str]) -> Target:
    parts, columns = table.parts, [table.column(name) for name in names]
    for column in columns:
        refuse_missing(parts, column, "target", MISSING_ADVICE)
        refuse_number_as_target(column, True, amounts_too=False)
    classes = histogram(table, names).to_table()
    found = read_target(classes, names) if names else one_class(classes)
    codes: Any = columns[0].coding if len(columns) == 1 else None
    if codes is None:
        keys = _keys([classes.column(name).states for name in names], len(classes))
        codes = parts.each(_joint_classes, [c.coding for c in columns], parts.rows, keys)
    return SpreadTarget(
        found.name,
        found.columns,
        found.states,
        found.classes,
        found.counts,
        tuple(columns),
        parts,
        codes,
    )


def _keys(columns: Codings, rows: int) -> Array:
    if np.prod([float(column.cardinality) for column in columns]) >= 2.0**63:
        raise ValueError("the target's columns have too many joint states; use fewer")
    return joint_keys(code_columns(columns, rows))


def _joint_classes(columns: Codings, rows: int, keys: Array) -> Coding:
    codes = np.searchsorted(keys, _keys(columns, rows))
    return Coding(codes.astype(code_type(len(keys))), len(keys))
