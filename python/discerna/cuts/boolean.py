"""Boolean reasoning on cuts: the candidates, their clauses, and every minimal set of them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from discerna.cuts.placing import as_cuts, every_cut, read_cuts
from discerna.models.clauses import DiscernibilityTable
from discerna.models.cuts import Cuts
from discerna.models.separation import Separation
from discerna.roughsets.hitting_sets import minimal_hitting_sets
from discerna.roughsets.tolerance import separation_by
from discerna.table.batches import each_column
from discerna.table.counts import joint_states
from discerna.table.cut_scanner import uncut_codings
from discerna.table.discerning import contradictions
from discerna.table.options import one_of, optional_whole
from discerna.table.pairs import CutDiscerners
from discerna.table.parts import binned
from discerna.table.problem import Problem, pose
from discerna.table.table import as_table
from discerna.table.values import plain_list
from discerna.table.workers import InlineWorkers, Workers

MOST_SHOWN_ROWS = 2000
MOST_SHOWN_CELLS = 50_000_000


def candidate_cuts(
    data: Any, target: Any = None, *, columns: Any = None, exclude: Any = None
) -> Cuts:
    """A cut in every gap between neighbouring values. The target, if given, is left out."""
    return _candidates(pose(data, target, columns, exclude, states="some", needs_target=False))


def _candidates(problem: Problem) -> Cuts:
    return as_cuts(problem, "every gap", [every_cut(column) for column in problem.ordered], None)


def check_cuts(
    data: Any, target: Any, cuts: Any, *, columns: Any = None, exclude: Any = None
) -> Separation:
    """How well any cuts, as `Cuts` or {column: values}, keep the classes apart.

    >>> check_cuts({"x": [1, 2, 3]}, ["a", "b", "a"], {"x": [1.5]}).consistent
    False
    """
    problem = pose(data, target, columns, exclude, states="some", named=cuts)
    given = read_cuts(problem, cuts, "cuts")
    bins = each_column(lambda j, own: binned(own, given[j]), problem.ordered, InlineWorkers(), 0)
    return separation_by(problem, uncut_codings(problem) + bins, contradictions(problem))


def discernibility_table(
    data: Any, target: Any, *, by: str = "cuts", columns: Any = None, exclude: Any = None
) -> DiscernibilityTable:
    """Which "cuts" or "columns" discern each pair of rows of different classes, for a small table.

    Pairs that none discerns are left out. So, by cuts, are those that a nominal column or a
    missing value discerns already.
    """
    by_cuts, table = one_of("by", by, ["cuts", "columns"]) == "cuts", as_table(data)
    problem = pose(table, target, columns, exclude, states="some" if by_cuts else "all")
    _refuse_large(problem.rows > MOST_SHOWN_ROWS, f"{MOST_SHOWN_ROWS:,} rows")
    variables: list[Any] = list(problem.names)
    if by_cuts:
        cuts = _candidates(problem)
        variables = [(c.name, cut) for c in problem.ordered for cut in plain_list(cuts[c.name])]
    given = joint_states(uncut_codings(problem) if by_cuts else [], problem.rows).codes
    labels = problem.target.labels
    pairs = np.argwhere(np.triu((labels[:, None] != labels) & (given[:, None] == given)))
    _refuse_large(len(pairs) * len(variables) > MOST_SHOWN_CELLS, f"{MOST_SHOWN_CELLS:,} cells")
    if by_cuts:
        sides = [c.states.codes[:, None] > np.arange(len(cuts[c.name])) for c in problem.ordered]
    else:
        sides = [column.states.codes[:, None] for column in problem.columns]
    codes = np.hstack([np.empty((problem.rows, 0), bool), *sides])
    matrix = codes[pairs[:, 0]] != codes[pairs[:, 1]]
    pairs = pairs if table.counted_rows is None else table.counted_rows[pairs]
    return DiscernibilityTable(
        pairs[matrix.any(axis=1)], tuple(variables), matrix[matrix.any(axis=1)]
    )


def _refuse_large(too_large: bool, limit: str) -> None:
    if too_large:
        raise ValueError(
            f"a discernibility table is for showing, up to {limit}; find_cuts, find_reduct and "
            "the all_ functions do not need one"
        )


def all_minimal_cuts(
    data: Any,
    target: Any,
    *,
    max_cuts: int | None = None,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Iterator[Cuts]:
    """Every minimal consistent set (of at most `max_cuts`), lazily: there can be very many."""
    max_cuts = optional_whole("max_cuts", max_cuts, least=0)
    problem = pose(data, target, columns, exclude, states="some", n_jobs=n_jobs)
    space = CutDiscerners(problem, uncut_codings(problem))
    with Workers(n_jobs, progress, "clauses") as workers:
        found = minimal_hitting_sets(space.all_clauses(workers), space.count, max_cuts)
    candidates = [every_cut(column) for column in problem.ordered]

    def model(chosen: list[int]) -> Cuts:
        cuts = [own[gaps] for own, gaps in zip(candidates, space.gaps(chosen), strict=True)]
        return as_cuts(problem, "enumeration", cuts, None)

    return map(model, found)
