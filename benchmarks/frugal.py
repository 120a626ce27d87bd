"""The speed of fast-and-frugal forests, against scikit-learn's trees of depth 4."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import discerna as dc
from benchmarks.harness import Figure, speedup, timed
from benchmarks.tables import floats


def class_forest() -> Iterator[Figure]:
    for rows, goal in [(100_000, 10), (2000, 2)]:
        matrix, target = floats(rows, classes=2)
        ours = timed(partial(dc.grow_forest, matrix, target, goal=1))
        theirs = timed(partial(DecisionTreeClassifier(max_depth=4).fit, matrix, target))
        best, peer = ours.result.best, theirs.result
        scores = (
            f"{np.mean(best.predict(matrix) == target):.2f} to {peer.score(matrix, target):.2f}"
        )
        yield speedup(
            f"forest ({scores} right), {rows:,} x 20", ours, theirs, "the depth-4 tree", goal
        )
        ours, theirs = (timed(partial(model.predict, matrix), 0.5) for model in (best, peer))
        yield speedup(f"frugal tree, predict {rows:,}", ours, theirs, "the depth-4 tree", 1)


def goal_forest() -> Iterator[Figure]:
    for rows in (10_000, 100_000):
        matrix, _ = floats(rows, classes=2)
        noise = np.random.default_rng(0).normal(size=(2, rows))
        gain, cost = matrix[:, :4].sum(axis=1) + noise[0], matrix[:, 3] * matrix[:, 5] + noise[1]
        data = np.column_stack([matrix, gain, cost])
        theirs = timed(partial(DecisionTreeRegressor(max_depth=4).fit, matrix, gain - cost))
        for method in ("search", "polarize"):
            ours = timed(
                partial(dc.grow_forest, data, maximize="x20", minimize="x21", method=method)
            )
            assert ours.result.best.score < ours.result.best.overall.distance
            work = f"goal forest by {method}, {rows:,} x 20"
            yield speedup(work, ours, theirs, "the depth-4 regression tree", 2)


BENCHMARKS = [class_forest, goal_forest]
