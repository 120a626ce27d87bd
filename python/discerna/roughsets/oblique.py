"""Hyperplane and quadric cuts, used where they beat a node's best plain split."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from discerna.models.condition import Condition
from discerna.models.form import Form
from discerna.models.intervals import Interval
from discerna.models.source import Source
from discerna.roughsets.forms import Sample
from discerna.table.arrays import Array, Floats
from discerna.table.columns import OrderedColumn
from discerna.table.frontier import Frontier, OpenNode
from discerna.table.problem import Problem
from discerna.table.rounding import cuts_between
from discerna.table.sorted_rows import SortedRows
from discerna.table.states import Coding
from discerna.table.workers import Workers

_CLASSES_TRIED = 3
_FEWEST_ROWS = 15
_MARGIN = 1.01  # what a longer form must gain over a shorter one
_KEPT_BY_ROUNDING = 0.999


class _Candidate(NamedTuple):
    gain: float
    test: Condition
    sides: Array
    missing_side: int


class ObliqueSearch:
    def __init__(self, problem: Problem, degree: int, max_size: int) -> None:
        self._problem, self._degree, self._max_size = problem, degree, max_size
        self._numbers = {
            column.name: column.floats()
            for column in problem.ordered
            if column.categories is None and column.tops_of is None and column.dtype.kind in "iuf"
        }

    def improve(self, frontier: Frontier, workers: Workers) -> Iterator[tuple[int, Condition]]:
        """Replace the splits that a form beats, yielding each such node's number with its test."""
        for node in frontier.splitting():
            search = partial(self._search, frontier, workers)
            (found,) = workers.each(search, [node], 2e-7 * len(node.rows) * len(self._numbers))
            if found is not None:
                frontier.replace(node, found.sides, found.missing_side)
                read = map(self._problem.table.column, found.test.columns)
                source = Source(any(column.missing is not None for column in read))
                yield node.number, replace(found.test, source=source)

    def _search(self, frontier: Frontier, workers: Workers, node: OpenNode) -> _Candidate | None:
        problem, rows = self._problem, node.rows
        weights = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
        if problem.table.counts_whole_rows and weights.sum() < _FEWEST_ROWS:
            return None
        labels = Coding(problem.target.labels[rows], len(problem.target.classes))
        counts = np.asarray(np.bincount(labels.codes, weights, labels.cardinality), np.float64)
        values = {name: column[rows].astype(np.float64) for name, column in self._numbers.items()}
        sample = Sample(
            values, weights if problem.table.counts_whole_rows else weights / weights.mean()
        )

        def cut(form: Form) -> _Candidate | None:
            column = OrderedColumn("", form.evaluate(values.__getitem__))
            return _best_cut(form, column, SortedRows(column, labels, weights), counts, frontier)

        present = np.count_nonzero(counts)
        largest = np.argsort(-counts, kind="stable")[
            : min(_CLASSES_TRIED, present - (present == 2))
        ]
        best, bar = None, node.gain * _MARGIN
        for degree in range(1, self._degree + 1):
            for wanted in (labels.codes == label for label in largest):
                for chosen in sample.column_sets(wanted, degree, self._max_size):
                    workers.check()
                    fitted = sample.fit(wanted, chosen, degree)
                    exact = cut(sample.form(fitted, 12)) if fitted else None
                    if exact is not None and exact.gain > bar:
                        shorter = (cut(sample.form(fitted, digits)) for digits in (2, 3, 5, 8))
                        enough = _KEPT_BY_ROUNDING * exact.gain
                        best = next((c for c in shorter if c and c.gain >= enough), exact)
                        bar = exact.gain * _MARGIN
        return best


def _best_cut(
    form: Form, column: OrderedColumn, rows: SortedRows, counts: Floats, frontier: Frontier
) -> _Candidate | None:
    found = rows.best_cut(0, len(rows), counts, frontier.kind, frontier.least)
    if found is None or found.place == len(rows):
        return None
    low, high = rows.values(np.array([[found.place - 1], [found.place]]))
    threshold = float(cuts_between(column, low, high)[0])
    test = Condition(
        str(form), (Interval(high=threshold),), missing=found.missing_side == 0, form=form
    )
    return _Candidate(found.gain, test, ~test.holds(column), found.missing_side)
