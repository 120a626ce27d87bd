from itertools import groupby

import pandas as pd
import pytest

import discerna as dc

GOALS = {"maximize": ["Acc+", "Mpg+"], "minimize": ["Lbs-"]}


@pytest.fixture
def cars(shared):
    return pd.read_csv(shared("data/auto93.csv"), na_values="?", skipinitialspace=True)


def level_text(leaf):
    if pd.isna(leaf.column):
        return f"else {leaf.exit}"
    if not pd.isna(leaf.equals):
        return f"if {leaf.column} = {leaf.equals} then {leaf.exit}"
    low, high = (
        default if pd.isna(end) else end
        for end, default in [(leaf.at_least, "-inf"), (leaf.at_most, "inf")]
    )
    return f"if {low} <= {leaf.column} <= {high} then {leaf.exit}"


def test_the_71_leaves_of_menzies_trees(cars, shared):
    published = list(pd.read_csv(shared("expected/auto93_trees.csv")).itertuples())
    assert len(published) == 71
    for _, group in groupby(published, lambda leaf: leaf.tree):
        leaves = list(group)
        tree = dc.FrugalTree.parse("\n".join(map(level_text, leaves)), missing=True)
        found = tree.evaluate(cars, **GOALS).leaves
        assert [(f.rows, *map(f.medians.get, ["Lbs-", "Acc+", "Mpg+"])) for f in found] == [
            (leaf.rows, leaf.median_Lbs, leaf.median_Acc, leaf.median_Mpg) for leaf in leaves
        ]


def test_the_fftrees_heart_tree(shared):
    patients = pd.read_csv(shared("data/heart_test.csv"))
    costs = pd.read_csv(shared("data/heart_cost.csv"), index_col="cue")["cost"]
    text = "thal in {rd, fd}: disease; cp ≠ a: healthy; ca > 0: disease; else healthy"
    result = dc.FrugalTree.parse(text, goal="disease").evaluate(
        patients, "diagnosis", cue_costs=costs
    )
    assert (result.hits, result.false_alarms, result.misses, result.correct_rejections) == (
        64,
        19,
        9,
        61,
    )
    assert result.cues_used == pytest.approx(1.73, abs=0.005)
    assert (result.sensitivity, result.specificity) == (64 / 73, 61 / 80)
    assert (result.positive_predictive_value, result.negative_predictive_value) == (
        64 / 83,
        61 / 70,
    )
    second = ~patients.thal.isin(["rd", "fd"])
    spent = costs["thal"] + costs["cp"] * second + costs["ca"] * (second & (patients.cp == "a"))
    assert result.cost == pytest.approx(spent.mean() + 28 / 153)
    assert "balanced_accuracy          82.0%" in str(result)


@pytest.mark.parametrize("seed", range(4))
def test_polarize_finds_the_small_cluster_as_the_published_run_did(cars, seed):
    forest = dc.grow_forest(cars, method="polarize", max_depth=None, random_state=seed, **GOALS)
    best = min((leaf for tree in forest for leaf in tree.leaves), key=lambda leaf: leaf.distance)
    assert 10 <= best.rows < 40
    assert (best.medians["Lbs-"] < 2100, best.medians["Acc+"] > 16.5) == (True, True)
    assert best.medians["Mpg+"] == 40


def test_the_search_finds_the_light_quick_thrifty_cars(cars):
    forest = dc.grow_forest(cars, **GOALS)
    best = forest.best.leaves[forest.best.best_leaf]
    assert 40 <= best.rows == forest.best.region.matches(cars).sum() <= 140
    assert best.medians["Lbs-"] < 2200
    assert best.medians["Acc+"] > 16
    assert best.medians["Mpg+"] >= 30
    assert str(forest).startswith(f"# Best leaf: {forest.best.region}\n")
