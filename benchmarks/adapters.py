"""What frames and estimators cost over the work underneath."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

import discerna as dc
from benchmarks.harness import Figure, race, slowdown
from benchmarks.tables import floats
from discerna.sklearn import (
    DiscernibilityTreeClassifier,
    Discretizer,
    FrugalTreeClassifier,
    RuleClassifier,
)


def frame_encoding() -> Iterator[Figure]:
    words = np.array([f"word {number}" for number in range(50)])
    drawn = words[np.random.default_rng(0).integers(0, 50, (5, 1_000_000))]
    frame = pl.DataFrame({f"c{j}": column for j, column in enumerate(drawn)})
    pandas, arrow = frame.to_pandas(), frame.to_arrow()
    objects = pandas.astype(object)
    for name, data, factorize in [
        ("pandas", pandas, lambda: [column.factorize() for _, column in pandas.items()]),
        ("pandas objects", objects, lambda: [column.factorize() for _, column in objects.items()]),
        ("Arrow", arrow, lambda: [column.dictionary_encode() for column in arrow.columns]),
        ("polars", frame, lambda: [column.cast(pl.Categorical) for column in frame]),
    ]:
        ours, theirs = race(partial(dc.Table, data), factorize)
        assert (ours.result["c3"] == drawn[3]).all()
        yield slowdown(f"encoding 1M x 5 texts, {name}, time", ours, theirs, "its own", 1.3)


def estimator_overhead() -> Iterator[Figure]:
    matrix, target = floats(100_000, classes=2)
    for estimator, function in [
        (RuleClassifier(), partial(dc.find_rules, goal=1, score="accuracy", top=3)),
        (FrugalTreeClassifier(), partial(dc.grow_forest, goal=1, aim="accuracy")),
        (
            DiscernibilityTreeClassifier(min_leaf_size=100),
            partial(dc.grow_tree, criterion="gini", min_leaf_size=100, alpha=0.05),
        ),
        (Discretizer(), partial(dc.find_cuts, method="mdlp")),
    ]:
        ours, theirs = race(*(partial(fit, matrix, target) for fit in (estimator.fit, function)))
        assert str(estimator.model_) == str(theirs.result)
        yield slowdown(
            f"{type(estimator).__name__}.fit, 100k, time", ours, theirs, "its function", 1.1
        )


BENCHMARKS = [frame_encoding, estimator_overhead]
