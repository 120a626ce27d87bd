"""The fastest other way to do each job, or its nearest like, that runs in this process."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import KBinsDiscretizer
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks.sweep.tables import Case


def as_matrix(case: Case) -> np.ndarray:
    if case.is_text:
        return np.array([own.factorize()[0] for _, own in case.plain.items()]).T
    return np.asarray(case.plain)


def _codes(case: Case, count: int | None = None) -> list[np.ndarray]:
    if case.is_text:
        return [case.plain[name].factorize()[0] for name in case.plain.columns[:count]]
    if isinstance(case.plain, np.ndarray):
        columns = list(case.plain.T[:count])
    else:
        columns = [np.asarray(case.plain[f"x{j}"]) for j in range(count or case.plain.shape[1])]
    if columns[0].dtype.kind == "f":
        return [np.where(own == own, own + 1, 0).astype(np.intp) for own in columns]
    return columns


def _entropy(counts: np.ndarray) -> float:
    counts = counts[counts > 0]
    return np.log(counts.sum()) - counts @ np.log(counts) / counts.sum()


def _left(case: Case, states: np.ndarray, classes: int) -> float:
    counts = np.bincount(states * classes + case.target, case.weights)
    return _entropy(counts) - _entropy(np.add.reduceat(counts, np.arange(0, len(counts), classes)))


def _joint(columns: list[np.ndarray]) -> np.ndarray:
    return np.ravel_multi_index(columns, [own.max() + 1 for own in columns])


def bincount_histogram(case: Case) -> Any:
    return np.bincount(_joint(_codes(case, 3)), case.weights)


def bincount_entropy(case: Case) -> float:
    return _left(case, _joint(_codes(case, 3)), case.target.max() + 1)


def bincount_columns(case: Case) -> list[float]:
    classes = case.target.max() + 1
    return [_left(case, own, classes) for own in _codes(case)]


def bincount_pairs(case: Case) -> list[float]:
    columns, classes = _codes(case, min(case.plain.shape[1], 100)), case.target.max() + 1
    base = max(own.max() for own in columns) + 1
    return [_left(case, a * base + b, classes) for a, b in combinations(columns, 2)]


def bincount_jmi(case: Case) -> list[int]:
    columns, classes = _codes(case), case.target.max() + 1
    base, totals = max(own.max() for own in columns) + 1, np.zeros(len(columns))
    chosen = [int(np.argmin([_left(case, own, classes) for own in columns]))]
    while len(chosen) < 5:
        parent = columns[chosen[-1]] * base
        totals += [_left(case, parent + own, classes) for own in columns]
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
    return chosen


def bincount_reduct(case: Case) -> list[int]:
    columns, classes = _codes(case), case.target.max() + 1
    base, blocks, chosen = max(own.max() for own in columns) + 1, 0 * case.target, []
    while len(chosen) < len(columns) and _left(case, blocks, classes) > 1e-9:
        left = [
            np.inf if j in chosen else _left(case, blocks * base + own, classes)
            for j, own in enumerate(columns)
        ]
        chosen.append(int(np.argmin(left)))
        blocks = pd.factorize(blocks * base + columns[chosen[-1]])[0]
    return chosen


def _conflict(case: Case, columns: list[np.ndarray]) -> float:
    """The pairs of rows that share a state but not a class."""
    states, classes = pd.factorize(_joint(columns))[0], case.target.max() + 1
    sizes = np.bincount(states, case.weights)
    cells = np.bincount(pd.factorize(states * classes + case.target)[0], case.weights)
    return (sizes @ sizes - cells @ cells) / 2


def bincount_core(case: Case) -> tuple[str, ...]:
    columns = _codes(case, 8)
    floor = _conflict(case, columns) * (1 + 1e-9) + 1e-6
    without = (_conflict(case, columns[:j] + columns[j + 1 :]) for j in range(8))
    return tuple(f"x{j}" for j, left in enumerate(without) if left > floor)


def bincount_approximation(case: Case) -> tuple[np.ndarray, np.ndarray]:
    states = _joint(_codes(case, 3))
    goal = np.bincount(states, case.target == 1)
    return (goal == np.bincount(states))[states], (goal > 0)[states]


def searchsorted_conflict(case: Case, cuts: np.ndarray) -> float:
    columns = as_matrix(case).T[:8]
    return _conflict(case, [np.searchsorted([*cuts, np.inf], own) for own in columns])


def unique_gaps(case: Case) -> list[np.ndarray]:
    distinct = (np.unique(own[own == own]) for own in as_matrix(case).T)
    return [(own[1:] + own[:-1]) / 2 for own in distinct]


def bincount_ranges(case: Case) -> list[np.ndarray]:
    """Each column's goal and other rows in 16 equal widths."""
    is_goal, found = case.target == 1, []
    for own in np.nan_to_num(as_matrix(case)).T:
        low, high = own.min(), own.max()
        bins = ((own - low) * (15.999 / max(high - low, 1e-9))).astype(np.intp)
        found.append(np.bincount(2 * bins + is_goal, case.weights))
    return found


def tree(case: Case, **options: Any) -> Any:
    data = as_matrix(case) if case.is_text else case.plain
    return DecisionTreeClassifier(random_state=0, **options).fit(data, case.target, case.weights)


def shallow_tree(case: Case) -> Any:
    return tree(case._replace(target=case.target == 1), max_depth=4)


def regression_tree(case: Case) -> Any:
    return DecisionTreeRegressor(max_depth=4).fit(as_matrix(case), case.target, case.weights)


def tree_a_column(case: Case) -> list[Any]:
    kind = partial(DecisionTreeClassifier, max_leaf_nodes=5)
    return [kind().fit(own[:, None], case.target, case.weights) for own in as_matrix(case).T]


def even_bins(case: Case, strategy: str) -> Any:
    data = case.plain
    if isinstance(data, np.ndarray) and np.isnan(data[:100]).any():
        data = SimpleImputer().fit_transform(data)
    peer = KBinsDiscretizer(5, encode="ordinal", strategy=strategy, subsample=None)
    return peer.fit(data, sample_weight=case.weights).transform(data)


def best_five(case: Case) -> Any:
    score = partial(mutual_info_classif, discrete_features=True)
    return SelectKBest(score, k=5).fit(even_bins(case, "quantile"), case.target)
