"""Seeded tables with a known answer, and each default call as the columns that it reports."""

import numpy as np
import pandas as pd

import discerna as dc
from discerna import sklearn as estimators


def inputs(rng, rows):
    """Two measurements, a count and two kinds of label."""
    return pd.DataFrame(
        {
            "age": rng.random(rows),
            "dose": rng.normal(size=rows),
            "visits": rng.integers(0, 4, rows),
            "plan": rng.choice(["basic", "plus"], rows),
            "region": rng.choice(list("NESW"), rows),
        }
    )


def drawn(rng, inside, high, low):
    return rng.random(len(inside)) < np.where(inside, high, low)


def _all_columns(rules):
    return {name for rule in rules for name in rule.columns}


def _fitted(kind):
    def columns(frame, target):
        model = kind().fit(frame, target).model_
        return set(getattr(model, "best", model).columns if kind in FORESTS else model.columns)

    return columns


def _for_goals(frame, target):
    noise = np.random.default_rng(0).normal(size=len(target))
    return set(dc.grow_forest(frame.assign(z=2 * target + noise), maximize="z").best.columns)


FORESTS = [estimators.FrugalTreeClassifier]
CLASSIFIERS = [getattr(estimators, n) for n in estimators.__all__ if n.endswith("Classifier")]
REPORTS = {
    "rules": lambda frame, target: _all_columns(dc.find_rules(frame, target, goal=True)),
    "ranges": lambda frame, target: _all_columns(dc.find_ranges(frame, target, goal=True)),
    "forest": lambda frame, target: set(dc.grow_forest(frame, target, goal=True).best.columns),
    "goal forest": _for_goals,
    "tuples": lambda frame, target: set(dc.search_tuples(frame, target).columns),
    "selection": lambda frame, target: set(dc.select_columns(frame, target).columns),
    **{kind.__name__: _fitted(kind) for kind in [*CLASSIFIERS, estimators.TupleSelector]},
}
