import numpy as np
import pytest

import discerna as dc
from tests.oracles import rules as oracle
from tests.tables import numeric_table, weights_for

SCORES = ["plan", "monitor", "novel"]


def selected(rule, data):
    return frozenset(np.flatnonzero(rule.matches(data)).tolist())


def posed(seed):
    data = numeric_table(seed, most_rows=200)
    weights = weights_for(data, seed)
    return data, dc.Table(data, weights=weights), weights or [1] * len(data["y"])


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("seed", range(15))
def test_ranges_match_the_oracle(seed, score, n_jobs):
    data, table, weights = posed(seed)
    found = dc.find_ranges(table, "y", goal=1, score=score, alpha=None, n_jobs=n_jobs)
    expected = oracle.ranges(data, 1, score, weights)
    assert [(r.columns[0], selected(r, data)) for r in found] == [item[:2] for item in expected]
    assert [r.score for r in found] == pytest.approx([item[2] for item in expected])


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("seed", range(15))
def test_rules_match_the_oracle(seed, score, path):
    data, table, weights = posed(seed)
    found = dc.find_rules(table, "y", goal=1, method="ranges", score=score, beam=7)
    expected = oracle.rules(data, 1, score, weights, beam=7)
    assert [r.score for r in found] == pytest.approx(sorted(expected.values(), reverse=True)[:7])
    assert len({selected(rule, data) for rule in found}) == len(found)
    for rule in found:
        assert rule.score == pytest.approx(expected[selected(rule, data)])


@pytest.mark.parametrize("edges", ["width", "quantile"])
def test_a_rare_goal_keeps_its_ranges(edges):
    matrix = np.random.default_rng(0).random((20_000, 5))
    target = (matrix[:, 1] > 0.86) & (matrix[:, 3] < 0.14)
    best = dc.find_rules(matrix, target, goal=True, method="ranges", edges=edges)[0]
    assert best.columns == ("x1", "x3")
    assert best.score > 0.7


def test_quantile_edges_see_into_a_skewed_column():
    x = np.exp(np.random.default_rng(0).normal(size=4000) * 4)
    assert not dc.find_ranges({"x": x}, x < 1, goal=True, edges="width")
    assert dc.find_ranges({"x": x}, x < 1, goal=True)[0].score > 0.9
    assert (
        dc.find_rules({"x": x}, x < 1, goal=True, method="ranges", edges="quantile")[0].score > 0.9
    )


def test_of_rules_with_the_same_rows_the_shortest_stays():
    data = {"a": list("ppqq"), "b": list("rsst"), "c": list("ppqq"), "y": [1, 1, 0, 0]}
    best = dc.find_rules(data, "y", goal=1, method="ranges")[0]
    assert (str(best), best.score) == ("a = p", 1)


def test_rules_predict_the_targets_own_labels():
    data = {"x": [1, 2, 3, 4], "y": ["no", "no", "yes", "yes"]}
    for score in ("plan", "monitor"):
        rules = dc.find_rules(data, "y", goal="yes", method="ranges", score=score)
        assert rules.predict(data).tolist() == data["y"]
    three = dc.find_rules(data | {"y": list("abcc")}, "y", goal="c", method="ranges")
    assert three.predict(data).tolist() == [False, False, True, True]


def test_no_rule_is_said_plainly_and_predicts_the_larger_class():
    rules = dc.find_rules({"x": [1, 1, 1], "y": list("abb")}, "y", goal="a", method="ranges")
    assert str(rules).startswith("No rule scores by plan for y = a (1 of 3 rows, 33.3%).")
    assert rules.predict({"x": [1]}).tolist() == ["b"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "goal=: the classes of 'y' are 'a', 'b'"),
        ({"goal": "A"}, "goal 'A' is no class"),
        ({"goal": "a", "beam": 40}, "beam must be from 1 to 20"),
        ({"goal": "a", "score": "best"}, "score must be one of"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        dc.find_rules({"x": [1, 2], "y": ["a", "b"]}, "y", method="ranges", **options)
