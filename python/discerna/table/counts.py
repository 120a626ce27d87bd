"""Counting the joint states of columns: in a dense array where that is small, else by hashing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from discerna._kernels import histogram
from discerna.table.arrays import Array, Floats, code_type
from discerna.table.states import Coding, Codings, States, code_columns, number_states

MOST_SUMMED_STATES = 10_000_000
_ALWAYS_DENSE = 1 << 12


def dense_counts(columns: Codings, rows: int, weights: Floats | None) -> Floats:
    """The weight of every joint state, seen or not, with an axis for each column."""
    counts = histogram.dense_counts(code_columns(columns, rows), weights)
    return counts.reshape([column.cardinality for column in columns])


def counts_against(columns: Codings, last: States | Coding, weights: Floats | None) -> Floats:
    """[value, code of `last`], with the values of all the columns one after another."""
    return histogram.counts_with_last(code_columns([*columns, last], len(last.codes)), weights)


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


class Seen(NamedTuple):
    """The joint states that occur, as codes by column, and their weights, in sorted order."""

    codes: list[Array]
    counts: Floats
    cardinalities: list[int]

    @staticmethod
    def of(columns: Codings, rows: int, weights: Floats | None) -> "Seen":
        sizes = [column.cardinality for column in columns]
        if math.prod(sizes) > max(_ALWAYS_DENSE, rows):
            joint = joint_states(columns, rows)
            examples = example_rows(joint)
            counts = dense_counts([joint], rows, weights)
            return Seen([column.codes[examples] for column in columns], counts, sizes)
        counts = histogram.dense_counts(code_columns(columns, rows), weights)
        cells = rest = counts.nonzero()[0]
        codes = []
        for size in reversed(sizes[1:]):
            rest, digit = np.divmod(rest, max(size, 1))
            codes.append(digit.astype(code_type(size)))
        codes += [rest.astype(code_type(size)) for size in sizes[:1]]
        return Seen(codes[::-1], counts[cells], sizes)

    @staticmethod
    def merged(parts: Sequence["Seen"]) -> "Seen":
        columns = map(np.concatenate, zip(*(part.codes for part in parts), strict=True))
        counts = np.concatenate([part.counts for part in parts])
        seen = Seen.of(list(map(Coding, columns, parts[0].cardinalities)), len(counts), counts)
        if len(seen.counts) > MOST_SUMMED_STATES:
            raise ValueError(
                f"these columns have over {MOST_SUMMED_STATES:,} joint states, too many to add up "
                "on Dask; use fewer columns, or give them fewer values"
            )
        return seen

    def starts(self) -> Array:
        """Where each state of all but the last column begins, and where the last ends."""
        changes = np.ones(len(self.counts) + 1, bool)
        changes[1:-1] = False
        for codes in self.codes[:-1]:
            changes[1:-1] |= codes[1:] != codes[:-1]
        return changes.nonzero()[0].astype(np.uint32)


def minorities(counts: Floats, starts: Array) -> float:
    """The sum of each run of counts, but for its largest."""
    largest = np.maximum.reduceat(counts, starts[:-1]).sum() if len(counts) else 0
    return float(counts.sum() - largest)
