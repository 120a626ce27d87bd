"""A written comparison with a label follows the column's order, and not the label's spelling."""

import itertools
import operator

import numpy as np
import pandas as pd
import pytest

import discerna as dc

SIZES = ["XS", "S", "M", "L", "XL"]
DATA = {"size": pd.Categorical([*SIZES, None], SIZES, ordered=True)}
SERIES = pd.Series(DATA["size"])
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
TESTS = {f"size {sign} {size}": own(SERIES, size) for sign, own in SIGNS.items() for size in SIZES}
TESTS |= {
    f"{low} < size <= {high}": (low < SERIES) & (high >= SERIES)
    for low, high in itertools.permutations(SIZES[1:4], 2)
}


def test_two_tails_stay_two_tails():
    rule = dc.Rule.parse("size > L or size <= S")
    assert str(rule) == "size <= S or size > L"
    assert rule.matches(DATA).tolist() == [True, True, False, False, True, False]
    assert str(~rule.conditions[0]) == "S < size <= L or missing"


@pytest.mark.parametrize("count", [1, 2, 3])
def test_any_union_and_its_negation_agree_with_pandas(count):
    unions, table = list(itertools.combinations(TESTS, count)), dc.Table(DATA)
    for tests in unions[:: 1 + len(unions) // 500]:
        expected = np.any([TESTS[test] for test in tests], axis=0)
        (condition,) = dc.Rule.parse(" or ".join(tests)).conditions
        for own, passing in ((condition, expected), (~condition, ~expected)):
            rule = dc.Rule((own,))
            for again in (rule, dc.Rule.parse(str(rule)), dc.from_json(rule.to_json())):
                assert again.matches(table).tolist() == passing.tolist(), again


def test_evaluation_and_the_region_negate_in_the_columns_order():
    data = DATA | {"y": [True, False, True, False, True, False]}
    assert dc.Rule.parse("size < S or size = M or size > L").evaluate(data, "y").accuracy == 1
    region = dc.FrugalTree.parse("if size < S or size = M or size > L then 0; else 1").region
    assert region.matches(data).tolist() == [not own for own in data["y"]]


@pytest.mark.parametrize(
    "labels",
    [SIZES, [5, 4, 3, 2, 1], [1, 2, 3, 4, 5], [0, 1, 2, 3, "4+"], pd.interval_range(0, 5)],
    ids=str,
)
@pytest.mark.parametrize("goal", [[1, 1, 0, 0, 0], [1, 0, 0, 0, 1], [0, 1, 0, 1, 1]], ids=str)
def test_a_learned_rule_reads_back(labels, goal):
    data = {"x": pd.Categorical(list(labels), labels, ordered=True)}
    rule = dc.find_rules(data, goal, goal=1)[0]
    assert rule.matches(data).any()
    assert dc.Rule.parse(str(rule)).matches(data).tolist() == rule.matches(data).tolist()


def test_an_empty_interval_does_not_spoil_a_negation():
    (condition,) = dc.Rule.parse("1 < x <= 3 or 5 < x <= 0 or 6 < x <= 7").conditions
    assert (~condition).matches({"x": [1, 2, 4, 7, 8]}).tolist() == [True, False, True, False, True]


def test_plain_text_has_no_order():
    with pytest.raises(TypeError, match="make it an ordered category"):
        dc.Rule.parse("size <= S or size > L").matches({"size": SIZES})
