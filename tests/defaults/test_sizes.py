"""A size under 1 is a share, fractional weights are relative, and estimators give true shares."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.sklearn import FrugalTreeClassifier, RuleClassifier
from tests.defaults.tables import CLASSIFIERS, drawn, inputs

RNG = np.random.default_rng(0)
FRAME = inputs(RNG, 1000)
TARGET = drawn(RNG, (FRAME.age > 0.92) | (FRAME.dose > 0.5), 0.9, 0.1)


@pytest.mark.parametrize("method", ["mdlp", "gini", "chimerge", "oner", "width", "natural"])
def test_a_share_of_rows_in_each_bin(method):
    cuts = dc.find_cuts(FRAME, TARGET, method=method, min_bin_size=0.05)
    assert cuts == dc.find_cuts(FRAME, TARGET, method=method, min_bin_size=50)
    assert min(cuts.table(name).counts.sum(axis=1).min() for name in cuts) >= 50


@pytest.mark.parametrize(
    "grow",
    [
        lambda **own: dc.grow_tree(FRAME, TARGET, **own),
        lambda **own: dc.grow_forest(FRAME, TARGET, goal=True, **own),
        lambda **own: dc.grow_forest(FRAME, TARGET, goal=True, alpha=None, **own),
        lambda **own: dc.grow_forest(FRAME, TARGET, goal=True, method="polarize", **own),
        lambda **own: dc.grow_forest(FRAME.assign(z=FRAME.age + FRAME.dose), maximize="z", **own),
    ],
)
def test_a_share_of_rows_in_each_leaf(grow):
    def smallest(model):
        trees = model if isinstance(model, dc.Forest) else [model]
        return min(np.unique(tree.apply(FRAME), return_counts=True)[1].min() for tree in trees)

    assert smallest(grow()) < 120 <= smallest(grow(min_leaf_size=0.12))
    assert str(grow(min_leaf_size=0.12)) == str(grow(min_leaf_size=120))


@pytest.mark.parametrize("method", ["search", "ranges"])
def test_a_support_under_1_is_a_share_of_the_rows(method):
    rules = dc.find_rules(FRAME, TARGET, goal=True, method=method, support=0.4)
    assert min(rule.matches(FRAME).sum() for rule in rules) >= 400
    assert dc.find_rules(FRAME, TARGET, goal=True, support=3).score == "plan"
    with pytest.raises(ValueError, match="has no exponent"):
        dc.find_rules(FRAME, TARGET, goal=True, support=50, score="balanced")


@pytest.mark.parametrize("weight", [1 / 1000, 2.5])
def test_weights_that_are_not_whole_are_relative(weight):
    table = dc.Table(FRAME, weights=np.full(1000, weight))
    for method in ("mdlp", "chimerge", "oner"):
        plain, weighted = (dc.find_cuts(own, TARGET, method=method) for own in (FRAME, table))
        assert weighted.count > 0
        assert weighted == plain
    plain, weighted = (dc.find_rules(own, TARGET, goal=True) for own in (FRAME, table))
    assert weighted == plain
    assert np.log(weighted[0].p_value) == pytest.approx(np.log(plain[0].p_value))
    for search in (dc.search_tuples, dc.select_columns, partial(dc.grow_tree, min_leaf_size=30)):
        assert search(table, TARGET).to_sql() == search(FRAME, TARGET).to_sql()


def test_uneven_weights_do_not_make_findings_of_noise():
    found = 0
    for rng in map(np.random.default_rng, range(40)):
        table = dc.Table(inputs(rng, 500), weights=rng.lognormal(size=500))
        found += bool(dc.find_rules(table, rng.random(500) < 0.4, goal=True))
    assert found <= 3


@pytest.mark.parametrize("bins", [2, 4, 5, 101, 200])
def test_quantiles_make_up_for_ties(bins):
    data = {"x": [0] * 900 + list(range(1, 101))}
    sizes = np.bincount(dc.find_cuts(data, method="quantile", bins=bins).apply(data)["x"])
    assert (len(sizes), sizes[0]) == (min(bins, 101), 900)
    assert np.ptp(sizes[1:]) <= 1


@pytest.mark.parametrize("seed", range(4))
def test_quantiles_of_many_values_with_ties_are_the_same_on_dask(seed):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(size=300_000)
    frame = pd.DataFrame({"x": np.where(rng.random(300_000) < 0.7, rng.choice([0, 1.5]), values)})
    cuts = dc.find_cuts(frame, method="quantile", bins=7 + seed)
    spread = pytest.importorskip("dask.dataframe").from_pandas(frame, 3)
    assert cuts.count == 6 + seed
    assert dc.find_cuts(spread, method="quantile", bins=7 + seed) == cuts


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_probabilities_are_true_shares_at_a_low_base_rate(kind):
    rng = np.random.default_rng(0)
    frame = inputs(rng, 20_000)
    target = drawn(rng, frame.age > 0.8, 0.04, 0.0025)
    fitted = kind().fit(frame, target)
    assert fitted.predict_proba(frame)[:, 1].mean() == pytest.approx(target.mean())
    assert fitted.score(frame, target) >= 1 - target.mean()
    if kind in (FrugalTreeClassifier, RuleClassifier):
        for weighing in ("balanced", {True: 99}):
            flagged = kind(class_weight=weighing).fit(frame, target).predict(frame)
            assert (flagged == (frame.age > 0.8)).mean() > 0.97


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_class_of_zero_weight_keeps_its_place(kind):
    target = np.array(["a", "b", "c"])[np.arange(300) % 3]
    matrix = np.arange(300)[:, None] % 3
    fitted = kind().fit(matrix, target, sample_weight=1 * (target != "a"))
    assert fitted.classes_.tolist() == ["a", "b", "c"]
    assert fitted.predict([[1], [2]]).tolist() == ["b", "c"]
    assert fitted.predict_proba([[1], [2]]).round(6).tolist() == [[0, 1, 0], [0, 0, 1]]
