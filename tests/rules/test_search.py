from itertools import combinations

import numpy as np
import pytest

import discerna as dc
from tests.oracles import frugal, rules
from tests.tables import numeric_table, weights_for


@pytest.mark.parametrize("score", ["plan", "monitor", "novel"])
@pytest.mark.parametrize("seed", range(15))
def test_the_best_rule_matches_brute_force(seed, score):
    data = numeric_table(seed, most_rows=12, most_columns=3)
    weights = weights_for(data, seed) or [1] * len(data["y"])
    table, options = (
        dc.Table(data, weights=weights),
        {"goal": 1, "score": score, "max_conditions": 2},
    )
    found = dc.find_rules(table, "y", **options)
    every = frugal.conjunctions(data, 2, intervals=True) - {frozenset(range(len(weights)))}
    best = max(rules.score(data, 1, rows, score, weights) for rows in every)
    # A rule from ranges competes too, and may OR two intervals.
    ored = dc.find_rules(table, "y", method="ranges", **options)
    best = max([best, *(rule.score for rule in ored)])
    assert (found[0].score if found else 0) == pytest.approx(best if best > 0.01 else 0)


@pytest.mark.parametrize("max_conditions", [1, 2, 4])
@pytest.mark.parametrize("seed", range(15))
def test_rules_are_short_distinct_and_no_worse_than_ranges(seed, max_conditions, path, n_jobs):
    data = numeric_table(seed, most_rows=400)
    weights = weights_for(data, seed) or [1] * len(data["y"])
    table, options = dc.Table(data, weights=weights), {"goal": 1, "max_conditions": max_conditions}
    options |= {"score": "plan", "alpha": None}
    found = dc.find_rules(table, "y", n_jobs=n_jobs, **options)
    for rule in dc.find_rules(table, "y", method="ranges", **options):
        assert found[0].score >= rule.score - 1e-12
    masks = [rule.matches(data) for rule in found]
    for rule, mask in zip(found, masks, strict=True):
        assert rule.size <= max_conditions
        assert rule.score == pytest.approx(
            rules.score(data, 1, set(np.flatnonzero(mask)), "plan", weights)
        )
        assert (dc.Rule.parse(str(rule)).matches(data) == mask).all()
    assert (np.diff([rule.score for rule in found]) <= 1e-12).all()
    for a, b in combinations(masks, 2):
        assert np.dot(a & b, weights) <= 0.9 * np.dot(a | b, weights) + 1e-9


def test_a_planted_rule_with_a_band_and_many_values_is_found_exactly():
    rng = np.random.default_rng(0)
    data = {"x": rng.normal(size=20_000), "noise": rng.normal(size=20_000)}
    data["code"] = rng.integers(0, 300, 20_000).astype(str)
    target = (np.abs(data["x"] - 0.4) < 0.33) & np.isin(data["code"], ["2", "3", "97"])
    best = dc.find_rules(data, target, goal=True)[0]
    assert (best.score, best.size, best.conditions[0].values) == (1, 2, ("2", "3", "97"))


def test_evaluate_counts_a_rules_hits():
    data = {"a": [1, 2, 3, 4], "b": list("ppqp"), "y": list("nyyy")}
    result = dc.Rule.parse("a > 1 and b = p").evaluate(data, "y", goal="y")
    assert (result.hits, result.false_alarms, result.misses, result.correct_rejections) == (
        2,
        0,
        1,
        1,
    )
    assert result.cues_used == 1.75
    assert dc.find_rules(data, "y", goal="y", score="monitor").evaluate(data).accuracy == 1


@pytest.mark.parametrize(("goal", "side"), [(True, "plan"), (False, "monitor")])
def test_either_takes_the_side_that_one_conjunction_can_describe(goal, side):
    matrix = np.random.default_rng(0).random((400, 3))
    target = (matrix > 0.25).all(axis=1)
    rules = dc.find_rules(matrix, target, goal=goal, score="either")
    assert rules.score == side
    assert (rules.predict(matrix) == target).all()
