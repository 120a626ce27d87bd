"""A default result is a finding, and not a fit to noise."""

import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.sklearn import RuleClassifier, TupleSelector
from tests.defaults.tables import CLASSIFIERS, REPORTS, drawn, inputs


@pytest.mark.parametrize("name", REPORTS)
def test_noise_is_seldom_reported(name):
    rngs = map(np.random.default_rng, range(50))
    found = [REPORTS[name](inputs(rng, 300), rng.random(300) < 0.4) for rng in rngs]
    assert sum(map(bool, found)) <= 4


@pytest.mark.parametrize("name", REPORTS)
def test_a_planted_rule_gives_exactly_its_columns(name):
    exact = 0
    for rng in map(np.random.default_rng, range(20)):
        frame = inputs(rng, 1500)
        target = drawn(rng, (frame.age > 0.5) & (frame.plan == "plus"), 0.8, 0.1)
        exact += REPORTS[name](frame, target) == {"age", "plan"}
    assert exact >= 18


def test_a_result_of_noise_says_so_and_still_works(tmp_path):
    rng = np.random.default_rng(0)
    matrix, target = rng.random((300, 60)), rng.random(300) < 0.4
    rules, forest = (f(matrix, target, goal=True) for f in (dc.find_rules, dc.grow_forest))
    tuples, selection = dc.search_tuples(matrix, target), dc.select_columns(matrix, target)
    for model in (rules, forest, tuples, selection):
        assert "chance" in str(model)
        assert dc.from_json(model.to_json()).to_text() == model.to_text()
    for model in (rules, forest):
        assert not model.predict(matrix).any()
        assert model.evaluate(matrix, target).balanced_accuracy == 0.5
    with pytest.raises(IndexError, match="by chance"):
        tuples[0]
    assert TupleSelector().fit_transform(matrix, target).shape == (300, 0)


def test_the_best_rule_is_not_everybody_and_has_no_chance_runners_up():
    rng = np.random.default_rng(0)
    frame = inputs(rng, 4000)
    target = drawn(rng, frame.age > 0.6, 0.35, 0.1)
    rules = dc.find_rules(frame, target, goal=True)
    (rule,) = rules
    (condition,) = rule.conditions
    assert condition.intervals[0][:2] == (pytest.approx(0.6, abs=0.02), None)
    assert rule.rate == pytest.approx(target[rule.matches(frame)].mean())
    assert rule.lift == pytest.approx(rule.rate / target.mean())
    assert 0 < rule.p_value < 1e-50
    assert all(word in str(rules) for word in ("rate", "lift", "p-value", f"{rule.rate:.1%}"))


def test_churn_has_a_rule_for_each_cause_and_none_for_the_state():
    rng = np.random.default_rng(0)
    frame = inputs(rng, 3000).assign(state=rng.integers(0, 51, 3000).astype(str))
    target = drawn(rng, (frame.age > 0.9) | (frame.dose > 1.3), 0.6, 0.06)
    assert {r.columns for r in dc.find_rules(frame, target, goal=True)} == {("age",), ("dose",)}
    assert RuleClassifier().fit(frame, target).score(frame, target) > 1 - target.mean()


@pytest.mark.parametrize("values", [8, 40, 300])
def test_a_set_names_only_the_values_that_stand_out(values):
    rng = np.random.default_rng(values)
    host = rng.integers(0, values, 30_000).astype(str)
    for high, low, sign in [(0.6, 0.2, "in"), (0.02, 0.5, "not in")]:
        target = drawn(rng, np.isin(host, ["2", "5"]), high, low)
        rule = dc.find_rules({"host": host}, target, goal=True)[0]
        assert str(rule) == f"host {sign} {{'2', '5'}}"


def test_p_values_allow_for_the_search():
    """Of shuffled targets, no more than the share p should give a p-value under p."""
    rng = np.random.default_rng(0)
    table, target = dc.Table(inputs(rng, 200)), rng.random(200) < 0.4
    for search in (
        lambda y: dc.find_rules(table, y, goal=True, alpha=None)[0],
        lambda y: min(dc.search_tuples(table, y, rank="entropy"), key=lambda own: own.p_value),
    ):
        assert np.mean([search(rng.permutation(target)).p_value < 0.2 for _ in range(100)]) <= 0.2


@pytest.mark.parametrize("seed", range(5))
def test_tuples_keep_the_real_columns_and_no_other(seed):
    matrix = np.random.default_rng(seed).integers(0, [3, 3, 3, 2, 8, 19, 5, 5], (2000, 8))
    rng = np.random.default_rng(seed + 100)
    single, pair = matrix[:, 3] > 0, (matrix[:, 0] + matrix[:, 1]) % 3 == 0
    for inside, columns in [(single, ["x3"]), (pair, ["x0", "x1"])]:
        target = drawn(rng, inside, 0.7, 0.3)
        assert list(dc.search_tuples(matrix, target)[0].columns) == columns
        assert TupleSelector().fit(matrix, target).get_feature_names_out().tolist() == columns


@pytest.mark.parametrize("seed", range(10))
def test_one_threshold_takes_one_level_and_an_interval_one_condition(seed):
    rng = np.random.default_rng(seed)
    data = {"age": rng.uniform(18, 80, 1000), "noise": rng.random(1000)}
    forest = dc.grow_forest(data, data["age"] >= 35, goal=True)
    assert (len(forest), len(forest.best.conditions), forest.best.score) == (1, 1, 1)
    rule = dc.find_rules(data, (data["age"] > 31) & (data["age"] < 47), goal=True)[0]
    assert (rule.columns, rule.size, rule.rate, rule.goal_share) == (("age",), 1, 1, 1)


@pytest.mark.parametrize("alpha", [0.05, None])
def test_the_trees_of_a_forest_differ(alpha):
    matrix, target = pytest.importorskip("sklearn.datasets").load_breast_cancer(return_X_y=True)
    forest = dc.grow_forest(matrix, target, goal=0, alpha=alpha)
    assert len({tree.predict(matrix).tobytes() for tree in forest}) == len(forest) > 2


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_text_column_of_many_values_costs_nothing_held_out(kind):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": rng.choice(["f", "m"], 6000)})
    frame["name"] = [f"name {n}" for n in rng.integers(0, 1000, 6000)]
    target = drawn(rng, frame.sex == "f", 0.75, 0.2)
    scores = [
        kind().fit(own[:3000], target[:3000]).score(own[3000:], target[3000:])
        for own in (frame, frame[["sex"]])
    ]
    assert scores[0] == scores[1] > 0.75


def test_a_weak_text_column_does_not_push_a_pair_off_the_shortlist():
    rng = np.random.default_rng(0)
    matrix = rng.integers(0, 2, (3000, 30))
    data = {f"x{j}": own for j, own in enumerate(matrix.T)}
    data["name"] = rng.integers(0, 400, 3000).astype(str)
    target = drawn(rng, matrix[:, 4] != matrix[:, 9], 0.6, 0.4)
    assert dc.search_tuples(data, target).columns == ("x4", "x9")


def test_coverage_is_not_filled_with_noise():
    rng = np.random.default_rng(0)
    frame = inputs(rng, 2000)
    frame["cost"] = np.where(frame.age > 0.5, 10, 20) + rng.normal(size=2000)
    tree = dc.grow_forest(frame, minimize="cost").best
    assert tree.columns == ("age",)
    assert (tree.region.matches(frame) == (frame.age > 0.5)).all()


def test_a_heavy_tail_does_not_hide_a_goal(shared):
    table = dc.read_table(shared("data/moot/nasa93dem.csv"), header="goals")
    tree = dc.grow_forest(table).best
    for goal in ("Defects-", "Effort-"):
        assert tree.leaves[tree.best_leaf].medians[goal] < tree.overall.medians[goal]


def test_only_a_heavy_tail_turns_the_scale_to_ranks():
    rng = np.random.default_rng(0)
    data = {"x": rng.random(500)}
    for cost, scale in [(data["x"], "range"), (np.exp(9 * data["x"] ** 4), "rank")]:
        auto, named = (
            dc.grow_forest(data | {"cost": cost}, minimize="cost", **own).best.overall.distance
            for own in ({}, {"scale": scale})
        )
        assert auto == pytest.approx(named, abs=0.005)


def test_groups_keep_unlike_rates_apart_and_print_them():
    rng = np.random.default_rng(0)
    data = {f"c{j}": rng.choice(list("abcdefgh"), 2000) for j in range(12)}
    data["plan"] = rng.choice(["basic", "plus"], 2000, p=[0.85, 0.15])
    target = drawn(rng, data["plan"] == "plus", 0.36, 0.11)
    groups = dc.group_values(data | {"code": np.arange(2000) % 7}, target)
    assert groups["plan"] == (("basic",), ("plus",))
    assert f"{{plus}} {target[data['plan'] == 'plus'].mean():.1%}" in str(groups)
    merged = dc.group_values(data, target, alpha=None)
    assert merged["plan"] == (("basic", "plus"),)
    assert "are basic and plus of plan" in str(merged)


def test_a_tolerance_prints_the_accuracy_that_it_gives_up():
    matrix = np.random.default_rng(0).integers(0, 4, (5000, 8))
    target = matrix[:, :6].sum(axis=1) % 2
    reduct = dc.find_reduct(matrix, target, tolerance=0.01)
    votes = pd.crosstab([matrix[:, int(name[1:])] for name in reduct], target).max(axis=1)
    assert reduct.separation.accuracy == pytest.approx(votes.sum() / 5000)
    assert f"{votes.sum() / 5000:.1%}, against 100%" in str(reduct)
    assert "reproduce the training rows" in str(dc.find_reduct(matrix, target))


@pytest.mark.parametrize("seed", range(10))
def test_no_split_changes_no_prediction(seed):
    rng = np.random.default_rng(seed)
    frame = inputs(rng, 400)
    target = drawn(rng, frame.age > 0.6, 0.7, 0.2)
    whole, tree = (dc.grow_tree(frame, target, max_depth=4, prune=own) for own in (False, True))
    assert (whole.predict(frame) == tree.predict(frame)).all()
    for split in tree.splits:
        assert len(set(tree.predict(frame)[dc.Rule(split.conditions).matches(frame)])) == 2


@pytest.mark.parametrize("seed", range(20))
def test_a_like_column_does_not_make_up_for_a_coarse_threshold(seed):
    rng = np.random.default_rng(seed)
    x = rng.random(2000)
    data = {"x": x, "like": x + rng.normal(size=2000) / 30, "z": rng.random(2000)}
    target = (x > rng.uniform(0.2, 0.8)) & (data["z"] > 0.3 * (seed % 2))
    columns = ("x", "z")[: 1 + seed % 2]
    rule, tree = dc.find_rules(data, target, goal=True)[0], dc.grow_forest(data, target, goal=True)
    for model in (rule, tree.best):
        assert (model.columns, len(model.conditions)) == (columns, len(columns))
        assert (model.predict(data) == target).all()


@pytest.mark.parametrize("search", [dc.find_rules, dc.grow_forest])
def test_one_condition_sets_setosa_apart(search):
    matrix, target = pytest.importorskip("sklearn.datasets").load_iris(return_X_y=True)
    best = search(matrix, target, goal=0)[0]
    assert len(best.conditions) == 1
    assert (best.predict(matrix) == (target == 0)).all()
