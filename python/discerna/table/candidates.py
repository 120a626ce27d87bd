"""Ordered columns as codes: of their few values, or of the bins between `candidates=` cuts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from discerna.table.arrays import Array, code_type
from discerna.table.batches import each_column, encode_small
from discerna.table.coded import CodedColumn
from discerna.table.columns import OrderedColumn
from discerna.table.options import optional_whole
from discerna.table.problem import Problem
from discerna.table.states import States
from discerna.table.values import floors_in
from discerna.table.workers import Workers

DASK_CANDIDATES = 254
"""With missing, that many cuts make codes that fill a byte."""
MOST_CANDIDATES = 10_000
_LEAST_CODED_ROWS = 4096
_SAMPLED = 512


def candidate_limit(problem: Problem, candidates: Any) -> int | None:
    """How many cuts a column may offer; None for one in every gap."""
    count = optional_whole("candidates", candidates, 1, MOST_CANDIDATES)
    return count or (DASK_CANDIDATES if problem.parts.spread else None)


def with_few_values_coded(problem: Problem, workers: Workers) -> Problem:
    """The same problem, with its ordered columns of few values counted instead of sorted."""
    if problem.parts.spread or problem.rows < _LEAST_CODED_ROWS:
        return problem
    plain = [c for c in problem.ordered if type(c) is OrderedColumn and c.categories is None]
    few = [column for column in plain if _repeats_often(column.values)]
    encode_small(few, workers)
    unread = [column for column in few if "states" not in vars(column)]
    found = each_column(
        lambda _, own: own.states, unread, workers, 3e-9 * problem.rows * len(unread)
    )
    for column, own in zip(unread, found, strict=True):
        column.states = own
    coded = [CodedColumn(column.name, column.states) for column in few]
    return problem.with_columns(coded, coded)


def _repeats_often(values: Array) -> bool:
    """Whether few values of a sample stand alone, so that few others are to be expected."""
    sample = values[:: len(values) // _SAMPLED].copy()
    sample.sort()
    rises = sample[:-1] < sample[1:]
    return int(np.count_nonzero(rises[:-1] & rises[1:])) < _SAMPLED // 32


def with_candidates(
    problem: Problem, count: int | None, workers: Workers, fixed: Sequence[Array] = ()
) -> Problem:
    """The problem with `count` cuts, and the `fixed` ones, in each column that has more gaps."""
    if count is None:
        return problem
    parts, given = problem.parts, dict(zip(problem.ordered, fixed, strict=False))
    many = [column for column in problem.ordered if not column.has_fewer_values(count + 2)]
    gaps_of = parts.quantiles(many, count + 1)

    def coarse(j: int, column: OrderedColumn) -> tuple[tuple[Array, Array], CodedColumn]:
        (lows, highs), (least, most) = gaps_of(column), np.split(column.span(), 2)
        ends = np.append(least, highs), np.append(lows, most)
        if len(given.get(many[j], ())):
            cuts = np.union1d(lows, floors_in(column.dtype, given[many[j]]))
            ends = parts.runs(column, parts.bins(column, cuts)).filled()[:2]
        return ends, parts.each(_binned, column, *ends, column.missing is not None)

    found = each_column(coarse, many, workers, 1e-8 * problem.rows * len(many))
    stand_ins = [
        CodedColumn(
            c.name,
            States.each_once(highs, c.missing is not None),
            c.categories,
            lows,
            tops_of=c.tops_of,
        )
        for c, ((lows, highs), _) in zip(many, found, strict=True)
    ]
    return problem.with_columns([binned for _, binned in found], stand_ins)


def _binned(column: OrderedColumn, lows: Array, highs: Array, has_missing: bool) -> CodedColumn:
    codes = column.bins(highs[:-1]).astype(code_type(len(highs) + has_missing), copy=False)
    coded = States(codes, highs, has_missing)
    return CodedColumn(column.name, coded, column.categories, lows, tops_of=column.tops_of)
