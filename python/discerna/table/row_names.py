"""Columns that only name rows: they explain any target, and say nothing of a new row."""

import math
from collections.abc import Sequence

import numpy as np

from discerna.table.arrays import Array, all_whole, sorted_distinct
from discerna.table.chance import LEAST_ROWS
from discerna.table.coded import CodedColumn
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.table import Table

_FEW_LABELS = 10
_TIES_EXPECTED = 12
"""A measurement that should by chance have this many ties, and has none, is a count of rows."""
_HEAD = 48
_COMPARED_ON_DASK = 1 << 20


def names_rows(table: Table, column: Column) -> bool:
    if isinstance(column, NominalColumn):
        labels, rows = len(column.states.levels), table.size
        return labels > _FEW_LABELS and (
            labels > rows / 2 if rows >= LEAST_ROWS else labels == rows
        )
    if table.size < LEAST_ROWS or column.categories is not None or column.binning is not None:
        return False
    if column.dtype.kind not in "iuf":
        return False
    head = [v for v in column.values_at(slice(_HEAD)).tolist() if v == v]
    if column.dtype.kind == "f" and not all(map(float.is_integer, head)):
        return False
    if table.spread:
        return _are_row_numbers_on_dask(table, column)
    if table.size != len(table) or (column.missing is None and len(set(head)) < len(head)):
        return False
    known = column.known()
    if not _is_dense(column, len(known)):
        return False
    # Of so many rows, some tie in nearly any measurement, which spares sorting them all.
    some = known[: 4 * math.isqrt(_width(column)) + 1]
    return all_whole(known) and all(len(sorted_distinct(v)) == len(v) for v in (some, known))


def _width(column: OrderedColumn) -> int:
    low, high = column.span().tolist()
    return int(high) - int(low) + 1


def _is_dense(column: OrderedColumn, rows: float) -> bool:
    if rows < LEAST_ROWS or not np.isfinite(column.span()).all():
        return False
    return rows <= _width(column) <= rows * rows / (2 * _TIES_EXPECTED)


def _are_row_numbers_on_dask(table: Table, column: OrderedColumn) -> bool:
    parts = table.parts
    if table.size != len(table):
        return False
    rows = len(table) - (0 if column.missing is None else parts.missing_rows(column))
    if isinstance(column, CodedColumn):
        levels = column.coded.levels
        return len(levels) == rows and all_whole(levels) and _is_dense(column, rows)
    if not _is_dense(column, rows):
        return False
    found = parts.sum(_Sample.of, column, max(rows // _COMPARED_ON_DASK, 1)).values
    return len(sorted_distinct(found)) == len(found)


class _Sample:
    """Every row of about one value in `step`, so that ties show without gathering all rows."""

    def __init__(self, values: Array) -> None:
        self.values = values

    @staticmethod
    def of(column: OrderedColumn, step: int) -> "_Sample":
        values = column.known()
        mixed = values.astype(np.float64).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        return _Sample(values[(mixed ^ mixed >> 40) % np.uint64(2 * step - 1) == 0])

    @staticmethod
    def merged(parts: Sequence["_Sample"]) -> "_Sample":
        return _Sample(np.concatenate([part.values for part in parts]))
