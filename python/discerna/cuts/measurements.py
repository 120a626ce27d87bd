"""Bins for the measurements in a search that counts states."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from discerna.cuts.even import quantile_cuts
from discerna.cuts.recursive import mdlp_cuts
from discerna.models.binning import Binning
from discerna.models.cuts import Cuts
from discerna.table.arrays import Array, code_type
from discerna.table.batches import each_column
from discerna.table.candidates import candidate_limit, with_candidates, with_few_values_coded
from discerna.table.chance import LEAST_ROWS
from discerna.table.coded import CodedColumn
from discerna.table.columns import OrderedColumn
from discerna.table.guards import MOST_CODES, first_fraction, is_amount
from discerna.table.problem import Problem
from discerna.table.states import States
from discerna.table.workers import Workers

_FEW_VALUES = 10
_FALLBACK_BINS = 3


class Counted(NamedTuple):
    problem: Problem
    cuts: Cuts | None


def by_quantiles(problem: Problem, wholes: str, workers: Workers) -> Counted:
    """Without a look at the target, which a p-value must not have had.

    `wholes` says which columns of whole numbers, or of dates, are measurements too: "none", the
    "amounts", or "most", which is all of over ten values.
    """
    few, many = _measurements(problem, wholes)
    rows = problem.table.size
    # Quartiles would cut through the middle one of three classes.
    few_bins = 3 if len(problem.target.classes) == 3 else 4
    bins = few_bins if rows < 4000 else 6 if rows < 40_000 else 8
    found = _quantiles(problem, few, _FEW_VALUES, workers) + _quantiles(
        problem, many, bins, workers
    )
    return _binned(problem, found, "quantile", workers)


def by_class(problem: Problem, wholes: str, workers: Workers) -> Counted:
    """By MDLP or, where that finds nothing, in thirds: a column may matter with another."""
    few, many = _measurements(problem, wholes)
    found = _quantiles(problem, few, _FEW_VALUES, workers)
    if many:
        own = with_few_values_coded(replace(problem, columns=list(many)), workers)
        found.append(mdlp_cuts(with_candidates(own, candidate_limit(own, None), workers), workers))
        uncut = [column for column in many if not len(found[-1][column.name])]
        found += _quantiles(problem, uncut, _FALLBACK_BINS, workers)
    return _binned(problem, found, "mdlp or quantile", workers)


def _measurements(problem: Problem, wholes: str) -> tuple[list[OrderedColumn], list[OrderedColumn]]:
    """(those of few values, which keep a bin for each; the others)"""
    found = [c for c in problem.ordered if _is_measurement(c, wholes, problem.table.size)]
    few = {column.name for column in found if column.has_fewer_values(_FEW_VALUES + 1)}
    return [c for c in found if c.name in few], [c for c in found if c.name not in few]


def _is_measurement(column: OrderedColumn, wholes: str, rows: float) -> bool:
    if column.is_whole and len(column.states.levels) <= _FEW_VALUES:
        return False
    if column.binning is not None or first_fraction(column) is not None:
        return column.binning is None
    if wholes == "most":
        return not column.has_fewer_values(_FEW_VALUES + 1)
    if wholes == "none" or rows < LEAST_ROWS or column.categories is not None:
        return False
    # Numbers that run from 0 or 1 may be codes, while there are rows enough to count them.
    most_codes = max(int(2 * rows**0.5), MOST_CODES)
    return is_amount(column) or not column.has_fewer_values(min(most_codes, 1 << 12) + 1)


def _quantiles(
    problem: Problem, columns: list[OrderedColumn], bins: int, workers: Workers
) -> list[Cuts]:
    own = replace(problem, columns=list(columns))
    return [quantile_cuts(own, workers, bins=bins)] if columns else []


def _binned(problem: Problem, found: list[Cuts], method: str, workers: Workers) -> Counted:
    """Of two sets of cuts on one column, the later counts."""
    labelled = [c for c in problem.ordered if c.binning is not None and c.categories is not None]
    numbered = [column.binning.numbers(column) for column in labelled]
    problem = problem.with_columns(numbered, numbered)
    if not found:
        return Counted(problem, None)
    last = {name: cuts for cuts in found for name in cuts}
    names = [name for name in problem.table if name in last]
    binnings = {name: last[name].binnings[name] for name in names}
    counts = {name: last[name].counts[name] for name in names}
    columns: list[Any] = list(map(problem.table.column, names))
    levels = [
        np.arange(-(len(binnings[n].cuts) + 1 in counts[n].bins), len(binnings[n].cuts) + 1)
        for n in names
    ]

    def number(j: int, column: OrderedColumn) -> CodedColumn:
        return problem.parts.each(_numbered, column, binnings[column.name], levels[j])

    binned = each_column(number, columns, workers, 2e-9 * problem.rows * len(names))
    stand_ins = [
        CodedColumn(name, States.each_once(own, False), binning=binnings[name])
        for name, own in zip(names, levels, strict=True)
    ]
    cuts = replace(found[0], binnings=binnings, counts=counts, method=method)
    return Counted(problem.with_columns(binned, stand_ins), cuts)


def _numbered(column: OrderedColumn, binning: Binning, levels: Array) -> CodedColumn:
    """The `levels` start at -1 if any row is missing."""
    numbers = column.bins(binning.cuts, signed=True)
    numbers -= int(levels[0])
    codes = numbers.view(f"u{numbers.itemsize}").astype(code_type(len(levels)), copy=False)
    return CodedColumn(column.name, States(codes, levels), binning=binning)
