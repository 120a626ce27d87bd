import contextlib

import numpy as np
import pandas as pd
import pytest

import discerna as dc


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("x≤3 AND y ≠ a", "x <= 3 and y != a"),
        ("worst radius>=1e3 & Mpg+ < -2.5", "worst radius >= 1000 and Mpg+ < -2.5"),
        ("1 < x <= 2 or x > 5 or missing", "1 < x <= 2 or x > 5 or missing"),
        ("x > 4 or x <= 1 or 0 < x < 2", "x < 2 or x > 4"),
        ("x == 'a b' or x = \"c\"", "x in {'a b', c}"),
        ("x not in {1, TRUE_, 2} and y is not missing", "x not in {1, TRUE_, 2} and y is known"),
        (
            "`x=False` = false and day > 2024-02-01T10:30",
            "`x=False` = False and day > 2024-02-01T10:30",
        ),
        ("a > 1 and b < 2 (missing values match)", "a > 1 and b < 2 (missing values match)"),
        ("x is missing", "x is missing"),
        ("not (x < 1 or x > 2) and not (y is known)", "1 <= x <= 2 and y is missing"),
        ("not (x = a or x = b) or missing", "x not in {a, b} or missing"),
    ],
)
def test_rules_as_people_write_them(written, printed):
    assert str(dc.Rule.parse(written)) == printed
    assert dc.Rule.parse(printed) == dc.Rule.parse(written)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a column name"),
        ("x >", "expected a value"),
        ("x ~ 3", "found '~ 3'"),
        ("a > 1 or b > 2", "joins tests of one column"),
        ("a > 1 or a < 0 and b > 2", "brackets"),
        ("x in {a b}", "expected ',' or '}'"),
        ("x > 2024-13-45", "a valid date"),
    ],
)
def test_bad_rules_are_explained(text, message):
    with pytest.raises(ValueError, match=message):
        dc.Rule.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "if thal in {rd, fd} then sick\nelif cp != a then well\nelse sick",
        "thal in {rd, fd}: sick; cp ≠ a: well; else sick",
        "If thal = {rd,fd}, decide sick. If cp != {a}, decide well, otherwise, decide sick.",
        "thal in {rd, fd} -> sick  # the first\nelse if cp <> a -> well\nelse -> sick",
        *(
            f"if thal in {{rd, fd}} then sick{gap}{word} cp != a then well{gap}else sick"
            for word in ("elseif", "ElseIf", "ELSIF", "else_if", "else-if")
            for gap in " \n"
        ),
    ],
)
def test_trees_as_people_write_them(text):
    tree = dc.FrugalTree.parse(text, goal="sick")
    assert tree.in_words() == (
        "If thal in {rd, fd}, decide sick. If cp != a, decide well. Otherwise, decide sick."
    )
    assert tree.exits == (1, 0, 1)
    assert dc.FrugalTree.parse(str(tree)) == tree


ODD = [
    "x=False",
    "and",
    "a`b",
    "it's; # odd",
    "1",
    "goal",
    "elseif",
    "elsif x",
    "two  gaps",
    "inf",
    "é",
    "end.",
    "a -b",
    "",
]


@pytest.mark.parametrize("odd", ODD)
def test_odd_names_and_values_survive_printing(odd):
    data = {odd: [odd, odd, "other", None], "label": [odd, odd, "no", "no"]}
    tree = dc.grow_forest(data, "label", goal=odd).best
    assert dc.FrugalTree.parse(str(tree)).predict(data).tolist() == data["label"]
    rule = dc.find_rules(data, "label", goal=odd)[0]
    assert dc.Rule.parse(str(rule)).matches(data).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    "x",
    [
        np.array([0.1, np.nextafter(np.float32(0.1), 1)], "f4"),
        np.array([2**62, 2**62 + 1]),
        np.array([-np.inf, 0]),
        np.array([1e-7, 3e-7]),
        np.array(["2024-01-01T00:00:00.000000001", "2024-01-01T00:00:00.000000002"], "M8[ns]"),
        np.array([90, 200], "m8[s]"),
        pd.Categorical(["low", "high"], ["low", "high"], ordered=True),
        [True, False],
    ],
)
def test_printed_thresholds_select_the_same_rows(x):
    rule = dc.find_rules({"x": x}, [1, 0], goal=1)[0]
    assert dc.Rule.parse(str(rule)).matches({"x": x}).tolist() == [True, False]


def test_random_text_is_parsed_or_refused_with_a_value_error():
    rng = np.random.default_rng(0)
    pieces = ["if", "then", "else", "or", "and", "not", "in", "is", "missing", "goal", "2.5"]
    pieces += [*"xy1`(){},<>=;", "'a'", "<=", "!="]
    parsed = 0
    for _ in range(4000):
        text = " ".join(rng.choice(pieces, rng.integers(0, 4)))
        for parse in (dc.Rule.parse, dc.FrugalTree.parse):
            for start in ("", "x > 1 ", "x > 1 or x ", "x = a then "):
                with contextlib.suppress(ValueError):
                    parsed += bool(str(parse(start + text)))
    assert parsed > 1000
