"""Counting the joint states of columns: in a dense array where that is small, else by hashing."""

import math

import numpy as np

from discerna._kernels import histogram
from discerna.table.arrays import Array, Floats
from discerna.table.states import Coding, Codings, States, code_columns, number_states

_ALWAYS_DENSE = 1 << 12


def dense_counts(columns: Codings, rows: int, weights: Floats | None) -> Floats:
    """The weight of every joint state, seen or not, with an axis for each column."""
    counts = histogram.dense_counts(code_columns(columns, rows), weights)
    return counts.reshape([column.cardinality for column in columns])


def joint_states(columns: Codings, rows: int) -> States:
    """Several columns as one, whose codes follow the sorted order of the joint states."""
    if len(columns) == 1 and isinstance(columns[0], States):
        return columns[0]
    return number_states(_joint_keys(columns, rows), None)


def distinct_count(columns: Codings, rows: int) -> int:
    """How many joint states occur."""
    keys = _joint_keys(columns, rows)
    keys.sort()
    return int(np.count_nonzero(keys[1:] != keys[:-1])) + 1


def _joint_keys(columns: Codings, rows: int) -> Array:
    group: list[States | Coding] = []
    cells = 1
    for column in columns:
        if cells * column.cardinality >= 1 << 63:
            group = [joint_states(group, rows)]
            cells = group[0].cardinality
        group.append(column)
        cells *= column.cardinality
    return histogram.joint_keys(code_columns(group, rows))


def example_rows(joint: States) -> Array:
    """For each state, a row that has it."""
    rows = np.empty(joint.cardinality, np.intp)
    rows[joint.codes] = np.arange(len(joint.codes))
    return rows


def _fits_densely(columns: Codings, rows: int) -> bool:
    return math.prod(column.cardinality for column in columns) <= max(_ALWAYS_DENSE, rows)


def seen_counts(columns: Codings, rows: int, weights: Floats | None) -> Floats:
    """The weights of the joint states that occur, in sorted order."""
    if not _fits_densely(columns, rows):
        columns = [joint_states(columns, rows)]
    counts = histogram.dense_counts(code_columns(columns, rows), weights)
    return counts[counts > 0]


def counts_without_and_with(
    columns: Codings, last: States, rows: int, weights: Floats | None
) -> tuple[Floats, Floats]:
    """The weights of the columns' joint states, and of those with one more column."""
    if not _fits_densely([*columns, last], rows):
        return seen_counts(columns, rows, weights), seen_counts([*columns, last], rows, weights)
    fine = histogram.dense_counts(code_columns([*columns, last], rows), weights)
    return fine.reshape(-1, last.cardinality).sum(axis=1), fine


def seen_states(columns: Codings, rows: int, weights: Floats | None) -> tuple[list[Array], Floats]:
    """The joint states that occur, as codes by column, and their weights, in sorted order."""
    if not _fits_densely(columns, rows):
        joint = joint_states(columns, rows)
        examples = example_rows(joint)
        return [column.codes[examples] for column in columns], seen_counts([joint], rows, weights)
    counts = histogram.dense_counts(code_columns(columns, rows), weights)
    cells = rest = np.flatnonzero(counts)
    codes = []
    for column in reversed(columns):
        rest, digit = np.divmod(rest, max(column.cardinality, 1))
        codes.append(digit.astype(column.codes.dtype))
    return codes[::-1], counts[cells]
