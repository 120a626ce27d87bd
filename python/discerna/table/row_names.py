"""Columns that only name rows: they explain any target, and say nothing of a new row."""

import math
from collections.abc import Sequence

import numpy as np

from discerna.table.arrays import Array, all_whole
from discerna.table.chance import LEAST_ROWS
from discerna.table.coded import CodedColumn
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.table import Table

_FEW_LABELS = 10
_TIES_EXPECTED = 12
"""A measurement that should by chance have this many ties, and has none, is a count of rows."""
_HEAD = 12
_COMPARED_ON_DASK = 1 << 20


def names_rows(table: Table, column: Column) -> bool:
    if isinstance(column, NominalColumn):
        labels, rows = len(column.states.levels), table.size
        return labels > _FEW_LABELS and (
            labels > rows / 2 if rows >= LEAST_ROWS else labels == rows
        )
    if column.is_whole and len(column.states.levels) < LEAST_ROWS:
        return False
    if table.size < LEAST_ROWS or table.size != len(table):
        return False
    if (
        column.categories is not None
        or column.binning is not None
        or column.dtype.kind not in "iuf"
    ):
        return False
    if table.spread:
        return _are_row_numbers_on_dask(table, column)
    if column.is_plain and _head_rules_out(column.values):
        return False
    known = column.known()
    return _is_dense(column, len(known)) and all_whole(known) and _all_differ(known)


def _head_rules_out(values: Array) -> bool:
    """A few values tell of nearly any measurement, which spares a pass over it."""
    head = values[:_HEAD].tolist()
    if values.dtype.kind == "f" and any(value % 1 > 0 for value in head):
        return True
    if len(set(head)) < len(head):
        return True
    width = max(head) - min(head)
    if width > len(values) ** 2 / (2 * _TIES_EXPECTED):
        return True
    return width == width and not _all_differ(values[: 4 * math.isqrt(int(width))])


def _all_differ(values: Array) -> bool:
    values = np.sort(values)
    return not np.count_nonzero(values[1:] == values[:-1])


def _is_dense(column: OrderedColumn, rows: int) -> bool:
    if rows < LEAST_ROWS:
        return False
    low, high = column.span().tolist()
    return bool(rows <= high - low + 1 <= rows * rows / (2 * _TIES_EXPECTED))


def _are_row_numbers_on_dask(table: Table, column: OrderedColumn) -> bool:
    is_coded, parts = isinstance(column, CodedColumn), table.parts
    if (is_coded and column.has_fewer_values(LEAST_ROWS)) or not all_whole(
        column.known().astype(float)
    ):
        return False
    rows = len(table) - (0 if column.missing is None else parts.missing_rows(column))
    if is_coded or not _is_dense(column, rows):
        return is_coded and len(column.states.levels) == rows and _is_dense(column, rows)
    return _all_differ(parts.sum(_Sample.of, column, max(rows // _COMPARED_ON_DASK, 1)).values)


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
