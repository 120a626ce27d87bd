"""What an error or a note advises can be done, and helps."""

import numpy as np
import pandas as pd
import pytest

import discerna as dc
import discerna.sklearn as adapters

ROWS = np.arange(200)
FRAME = pd.DataFrame({"x": ROWS % 20 / 2, "kind": np.where(ROWS % 3, "p", "q")})
ILL = FRAME["x"] > 6


@pytest.mark.parametrize("name", adapters.__all__)
def test_every_estimator_takes_the_columns_that_its_error_asks_for(name):
    kind, frame = getattr(adapters, name), pd.DataFrame({"hp": np.where(ILL, "130", "?")})
    with pytest.raises(ValueError, match="list it in columns="):
        kind().fit(frame, ILL)
    assert kind(columns=["hp"]).fit(frame, ILL).n_features_in_ == 1


def test_only_numbers_are_sent_to_be_maximized():
    days = pd.date_range("2024-01-01", periods=200)
    with pytest.raises(ValueError, match=r"no class; make classes of it"):
        dc.grow_tree(FRAME.assign(day=days), "day")
    with pytest.raises(ValueError, match=r"grow_forest\(maximize='x'\)"):
        dc.grow_tree(FRAME, "x")
    assert dc.grow_forest(FRAME, maximize="x").best.goals is not None


def test_cues_that_cost_more_than_errors_are_named_as_the_cause():
    prices = {"x": 5, "kind": 2}
    text = str(dc.grow_forest(FRAME, ILL, cue_costs=prices))
    assert "No condition scores" not in text
    assert "a row costs 0.35; the cheapest priced cue adds 2 a row" in text
    errors = {"miss": 100, "false_alarm": 100}
    assert dc.grow_forest(FRAME, ILL, cue_costs=prices, outcome_costs=errors).best.columns == ("x",)


def test_the_polarizing_estimator_takes_the_depth_of_none_that_the_error_offers():
    matrix = np.random.default_rng(0).normal(size=(3000, 4))
    target = matrix.sum(axis=1) > 0
    with pytest.raises(ValueError, match='method="polarize" takes None'):
        adapters.FrugalTreeClassifier(max_depth=11).fit(matrix, target)
    fitted = adapters.FrugalTreeClassifier(method="polarize", max_depth=None).fit(matrix, target)
    assert max(len(tree.conditions) for tree in fitted.model_) > 4


@pytest.mark.parametrize("search", [dc.find_rules, dc.find_ranges, dc.grow_forest])
@pytest.mark.parametrize("dtype", [bool, "boolean", object, "category"])
def test_a_boolean_target_needs_no_goal(search, dtype):
    frame = FRAME.assign(ill=ILL.astype(dtype))
    assert search(frame, "ill").to_json() == search(frame, "ill", goal=True).to_json()
    assert "ill = False" in str(search(frame, "ill", goal=False))


def test_other_targets_still_need_a_goal():
    assert dc.approximate({"x": ILL}, ILL.to_numpy()).lower.tolist() == ILL.tolist()
    with pytest.raises(ValueError, match="name the class to look for with goal="):
        dc.find_rules(FRAME, ILL.astype(int))
    with pytest.raises(ValueError, match="every row has 'target' = True"):
        dc.find_rules(FRAME, ROWS >= 0)


def test_a_column_without_cuts_or_groups_is_not_said_to_be_absent():
    frame = FRAME.assign(ill=ILL, spare=ROWS % 2)
    cuts, groups = dc.find_cuts(frame, "ill", exclude="spare"), dc.group_values(frame, "ill")
    for use in (cuts.labels, cuts.table):
        with pytest.raises(KeyError, match="no bins of the nominal column 'kind'"):
            use("kind")
    with pytest.raises(KeyError, match="cuts do not cover a column 'spare'"):
        cuts["spare"]
    with pytest.raises(KeyError, match="groups do not cover a column 'x'; the columns are 'kind'"):
        groups["x"]
