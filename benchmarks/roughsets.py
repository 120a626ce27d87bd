"""Reducts and trees."""

from collections.abc import Iterator

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import discerna as dc
from benchmarks.harness import Figure, speedup, timed, timed_peer
from benchmarks.tables import floats


def greedy_reduct() -> Iterator[Figure]:
    matrix, target = floats(1_000_000)
    bins = dc.find_cuts(matrix, method="quantile").apply(matrix).to_numpy().astype(np.int64)
    ours = timed(lambda: dc.find_reduct(bins, target))
    theirs = timed_peer("rough", "scikit_rough_reduct", bins, target)
    assert ours.result.separation.consistent
    work = f"greedy reduct ({len(ours.result)} to {theirs.result} columns), 1M x 20"
    yield speedup(work, ours, theirs, "scikit-rough", 20)


def gini_tree() -> Iterator[Figure]:
    matrix, target = floats(200_000)
    ours = timed(lambda: dc.grow_tree(matrix, target, criterion="gini"))
    theirs = timed(lambda: DecisionTreeClassifier(random_state=0).fit(matrix, target))
    leaves = f"{len(ours.result.leaves):,} to {theirs.result.get_n_leaves():,} leaves"
    yield speedup(f"Gini tree ({leaves}), 200k", ours, theirs, "scikit-learn's tree", 5)
    ours, theirs = (
        timed(lambda m=model: m.predict(matrix)) for model in (ours.result, theirs.result)
    )
    assert (ours.result == theirs.result).all()
    yield speedup("Gini tree, predict 200k", ours, theirs, "scikit-learn's tree", 1)


BENCHMARKS = [greedy_reduct, gini_tree]
