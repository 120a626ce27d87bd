"""Blocks of rows that are not yet told apart, and what is left to discern in them."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from discerna._kernels.histogram import joint_keys
from discerna._kernels.impurity import block_impurities
from discerna._kernels.partition import Blocks
from discerna.table.arrays import Array, Floats
from discerna.table.counts import minorities
from discerna.table.spread.blocks import SummedBlocks
from discerna.table.states import Coding, Codings, States, code_columns

AnyBlocks: TypeAlias = Blocks | SummedBlocks
Refined = TypeVar("Refined", Blocks, SummedBlocks)

_MOST_JOINED_STATES = 20_000


def split(blocks: Blocks, column: States | Coding, keep_pure: bool) -> tuple[Blocks, Array]:
    """Every block split by one column: (the parts, the block that each came from)."""
    source = code_columns([column], len(column.codes))
    return blocks.split(source, np.zeros(len(blocks), np.uint32), keep_pure)


def parts_by(blocks: AnyBlocks, column: Coding) -> tuple[Array, Array, Array]:
    """Of each part that a column makes: its block, its code, and its class or -1 if it is mixed."""
    if isinstance(blocks, SummedBlocks):
        (parents, codes), (starts, labels, _) = blocks.counts_by([column])
    else:
        parts, parents = split(blocks, column, keep_pure=True)
        starts, labels = parts.starts, parts.labels
        codes = column.codes[parts.rows[starts[:-1]]]
    first, last = labels[starts[:-1]].astype(np.int64), labels[starts[1:] - 1]
    return parents.astype(np.uint32), codes.astype(np.uint32), np.where(first == last, first, -1)


def refine(blocks: Refined, columns: Codings) -> Refined:
    """The impure blocks that remain once these columns have discerned what they can."""
    if isinstance(blocks, SummedBlocks):
        return blocks.refine(columns)
    waiting = [column for column in columns if column.cardinality > 1]
    while waiting and len(blocks):
        column = waiting.pop()
        # While most rows are live, a pass in row order that joins columns is cheaper than a split.
        group, cells, rows = [column], column.cardinality, len(column.codes)
        while (
            waiting
            and 4 * len(blocks.rows) > rows
            and cells * waiting[-1].cardinality <= _MOST_JOINED_STATES
        ):
            cells *= waiting[-1].cardinality
            group.append(waiting.pop())
        if len(group) > 1:
            column = Coding(joint_keys(code_columns(group, rows)).astype(np.uint16), cells)
        blocks = split(blocks, column, keep_pure=False)[0]
    return blocks


def impurities(blocks: AnyBlocks, weights: Floats | None, kind: str) -> Floats:
    """Each block's conflict, or its size times its entropy or Gini."""
    starts, _, counts = blocks.class_counts(weights)
    return block_impurities(counts, starts, kind)


def conflict(blocks: AnyBlocks, weights: Floats | None) -> float:
    """The pairs of rows that share a block but not a class."""
    return float(impurities(blocks, weights, "conflict").sum())


def errors(blocks: AnyBlocks, weights: Floats | None) -> float:
    """The rows that are not of their block's largest class."""
    starts, _, counts = blocks.class_counts(weights)
    return minorities(counts, starts)


def each_against_the_rest(
    blocks: AnyBlocks, columns: Codings, settle: Callable[[int, AnyBlocks], States | Coding]
) -> None:
    """Replace each column in turn by `settle(its index, the blocks that all the others leave)`.

    Halving shares the refinements: k log k of them, mostly on few rows, instead of k².
    """
    current = list(columns)

    def visit(blocks: Any, low: int, high: int) -> None:
        middle = (low + high) // 2
        if high - low == 1:
            current[low] = settle(low, blocks)
        elif high > low:
            visit(refine(blocks, current[middle:high]), low, middle)
            visit(refine(blocks, current[low:middle]), middle, high)

    visit(blocks, 0, len(current))
