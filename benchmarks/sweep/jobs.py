"""Each job, beside its peer."""

import sys
from collections.abc import Callable
from functools import partial
from operator import eq
from typing import Any, NamedTuple

import numpy as np

import discerna as dc
from benchmarks.sweep.peers import (
    as_matrix,
    best_five,
    bincount_approximation,
    bincount_columns,
    bincount_core,
    bincount_entropy,
    bincount_histogram,
    bincount_jmi,
    bincount_pairs,
    bincount_ranges,
    bincount_reduct,
    even_bins,
    regression_tree,
    searchsorted_conflict,
    shallow_tree,
    tree,
    tree_a_column,
    unique_gaps,
)
from benchmarks.sweep.tables import Case
from discerna import sklearn as estimators

Run = Callable[[], Any]


class Job(NamedTuple):
    """Both functions prepare what is not timed, and give what is."""

    ours: Callable[[Case], Run]
    peer: Callable[[Case], Run]
    on_codes: bool = False
    on_text: bool = True
    agree: Callable[[Any, Any], Any] | None = None
    """Compares the two results, where both work out the same thing."""


def _data(case: Case) -> Any:
    return case.data if case.weights is None else dc.Table(case.data, weights=case.weights)


def search(function: Callable[..., Any], **options: Any) -> Callable[[Case], Run]:
    return lambda case: lambda: function(_data(case), case.target, **options)


class Peer(NamedTuple):
    """Equal ones are timed only once."""

    function: Callable[..., Any]
    options: tuple[tuple[str, Any], ...] = ()

    def __call__(self, case: Case) -> Run:
        return partial(self.function, case, **dict(self.options))


def estimator(kind: Callable[[], Any]) -> Callable[[Case], Run]:
    return lambda case: partial(kind().fit, case.plain, case.target, case.weights)


def predicting(fit: Callable[[Case], Run], plain: bool = False) -> Callable[[Case], Run]:
    return lambda case: partial(fit(case.training())().predict, case.plain if plain else case.data)


def peer_predicting(fit: Callable[[Case], Any]) -> Callable[[Case], Run]:
    def prepare(case: Case) -> Run:
        model = fit(case.training())
        return lambda: model.predict(as_matrix(case) if case.is_text else case.plain)

    return prepare


def _evaluating(case: Case) -> Run:
    model = _FOREST(case.training())()
    return lambda: model.evaluate(_data(case), case.target)


def _peer_evaluating(case: Case) -> Run:
    predict = peer_predicting(shallow_tree)(case)
    return lambda: np.bincount(2 * predict() + (case.target == 1), case.weights)


def _binning(data: Any, _: Any, method: str) -> Any:
    return dc.find_cuts(data, method=method).apply(data)


def _goal_forest(case: Case, method: str) -> Run:
    table = dc.Table(case.plain)
    data = {name: table[name] for name in table} | {"goal": case.target}
    data = case.plain.assign(goal=case.target) if case.is_text else data
    return lambda: dc.grow_forest(_data(case._replace(data=data)), minimize="goal", method=method)


def _names(data: Any, most: int = sys.maxsize) -> list[str]:
    width = len(data.columns) if isinstance(data, dc.Table) else data.shape[1]
    return [f"x{j}" for j in range(min(width, most))]


def _pairs(data: Any, target: Any) -> Any:
    return dc.search_tuples(data, target, max_size=2, rank="entropy", columns=_names(data, 100))


def _groups(data: Any, target: Any) -> Any:
    return dc.group_values(data, target, columns=_names(data))


def _cuts(method: str, other: Callable[[Case], Any]) -> Job:
    return Job(search(dc.find_cuts, method=method), Peer(other), on_text=False)


_THREE, _EIGHT = ["x0", "x1", "x2"], [f"x{j}" for j in range(8)]
_CUTS = (-1.0, 0.0, 1.0)
_TREE, _RULES = search(dc.grow_tree, criterion="gini"), search(dc.find_rules, goal=1)
_FOREST, _DECOMPOSE = search(dc.grow_forest, goal=1), search(dc.decompose)
_entropy_tree = partial(tree, criterion="entropy")

JOBS = {
    "histogram": Job(
        search(lambda data, _: dc.histogram(data, _THREE)),
        Peer(bincount_histogram),
        on_codes=True,
        agree=lambda ours, theirs: np.allclose(sorted(ours.counts), sorted(theirs[theirs > 0])),
    ),
    "conditional entropy": Job(
        search(dc.conditional_entropy, given=_THREE), Peer(bincount_entropy), True, agree=np.isclose
    ),
    "column information": Job(
        search(dc.column_information),
        Peer(bincount_columns),
        on_codes=True,
        agree=lambda ours, theirs: np.ptp(np.add(list(ours.values()), theirs)) < 1e-9,
    ),
    "pairs": Job(
        search(_pairs),
        Peer(bincount_pairs),
        on_codes=True,
        agree=lambda ours, theirs: np.isclose(ours.by_size[2][0].entropy, min(theirs)),
    ),
    "selection": Job(search(dc.select_columns, k=5), Peer(bincount_jmi), True),
    "decompose": Job(_DECOMPOSE, Peer(_entropy_tree), True),
    "reduct": Job(search(dc.find_reduct), Peer(bincount_reduct), True),
    "core": Job(search(dc.find_core, columns=_EIGHT), Peer(bincount_core), True, agree=eq),
    "approximation": Job(
        search(dc.approximate, goal=1, columns=_THREE),
        Peer(bincount_approximation),
        on_codes=True,
        agree=np.array_equal,
    ),
    "groups": Job(search(_groups), Peer(tree), True),
    "candidate cuts": Job(
        search(dc.candidate_cuts),
        Peer(unique_gaps),
        on_text=False,
        agree=lambda ours, theirs: sum(map(len, ours.values())) == sum(map(len, theirs)),
    ),
    "check cuts": Job(
        search(dc.check_cuts, cuts=dict.fromkeys(_EIGHT, _CUTS), columns=_EIGHT),
        Peer(searchsorted_conflict, (("cuts", _CUTS),)),
        on_text=False,
        agree=lambda ours, theirs: np.isclose(ours.conflicts, theirs, atol=1e-6),
    ),
    "greedy cuts": _cuts("discernibility", tree),
    "local cuts": _cuts("local", tree),
    **{method: _cuts(method, tree_a_column) for method in ("mdlp", "gini", "chimerge", "oner")},
    **{
        method: Job(
            search(_binning, method=method), Peer(even_bins, (("strategy", like),)), on_text=False
        )
        for method, like in [
            ("width", "uniform"),
            ("quantile", "quantile"),
            ("natural", "quantile"),
        ]
    },
    "tree": Job(_TREE, Peer(tree)),
    "entropy tree": Job(search(dc.grow_tree, criterion="entropy"), Peer(_entropy_tree)),
    "ranges": Job(search(dc.find_ranges, goal=1), Peer(bincount_ranges)),
    "range rules": Job(search(dc.find_rules, goal=1, method="ranges"), Peer(shallow_tree)),
    "rules": Job(_RULES, Peer(shallow_tree)),
    "forest": Job(_FOREST, Peer(shallow_tree)),
    "goal forest": Job(partial(_goal_forest, method="search"), Peer(regression_tree)),
    "polarize": Job(partial(_goal_forest, method="polarize"), Peer(regression_tree)),
    "tree, predict": Job(predicting(_TREE), peer_predicting(tree)),
    "decompose, predict": Job(predicting(_DECOMPOSE), peer_predicting(_entropy_tree), True),
    "rule, predict": Job(predicting(_RULES), peer_predicting(shallow_tree)),
    "forest, predict": Job(predicting(_FOREST), peer_predicting(shallow_tree)),
    "forest, evaluate": Job(_evaluating, _peer_evaluating),
    "Discretizer": Job(estimator(estimators.Discretizer), Peer(tree_a_column), on_text=False),
    "InformationSelector": Job(
        estimator(partial(estimators.InformationSelector, 5)), Peer(best_five), on_text=False
    ),
    "DecompositionClassifier": Job(estimator(estimators.DecompositionClassifier), Peer(tree)),
    "DiscernibilityTreeClassifier": Job(
        estimator(estimators.DiscernibilityTreeClassifier), Peer(tree)
    ),
    "FrugalTreeClassifier, predict": Job(
        predicting(estimator(estimators.FrugalTreeClassifier), plain=True),
        peer_predicting(partial(tree, max_depth=4)),
    ),
}
