from xml.etree import ElementTree

import numpy as np
import pytest

import discerna as dc
from discerna.notebook import to_html

NAME, VALUE = "<b>x</b> & co", "<i>yes</i>"


def parsed(model):
    """As XML, which refuses a tag that is left open."""
    html = model._repr_html_().replace("<br>", "<br/>").replace("<details open>", "<details>")
    return ElementTree.fromstring(html)


def rows(model):
    return [[cell.text for cell in row] for row in parsed(model).iter("tr")]


@pytest.mark.parametrize(
    "search",
    [
        lambda data: dc.find_cuts(data, "y"),
        lambda data: dc.search_tuples(data, "y"),
        lambda data: dc.select_columns(data, "y", k=1),
        lambda data: dc.find_reduct(data, "y"),
        lambda data: dc.group_values(dc.Table(data, nominal=NAME), "y"),
        lambda data: dc.decompose(data, "y"),
        lambda data: dc.grow_tree(data, "y"),
        lambda data: dc.find_rules(data, "y", goal=VALUE),
        lambda data: dc.find_rules(data, "y", goal=VALUE)[0],
        lambda data: dc.grow_forest(data, "y", goal=VALUE),
        lambda data: dc.grow_forest(data, maximize=NAME),
        lambda data: dc.FrugalTree.parse(f"if `{NAME}` > 1 then 1"),
        lambda data: dc.Rule.parse(f"`{NAME}` > 1"),
    ],
)
def test_names_and_values_stay_text(search):
    root = parsed(search({NAME: [1, 2, 3, 4] * 3, "y": [VALUE, VALUE, "no", "no"] * 3}))
    assert NAME in "".join(root.itertext())
    assert not {"b", "i", "pre"} & {element.tag for element in root.iter()}


def test_tables_hold_the_models_figures():
    data = {"x": [1, 2, 3, 4], "y": list("aabb")}
    assert rows(dc.find_cuts(data, "y")) == [["column", "cuts"], ["x", "2.5"]]
    assert rows(dc.search_tuples(data, "y"))[1] == ["1", "x", "0.0000", "0.6931", "0.22"]
    assert rows(dc.find_rules(data, "y", goal="b"))[1][2:] == ["2", "100%", "2.00", "100%", "0.92"]
    leaves = [row[1:] for row in rows(dc.grow_forest(data, "y", goal="b").best)[1:]]
    assert sorted(leaves) == [["a", "2", "0%"], ["b", "2", "100%"]]
    items = ["".join(item.itertext()) for item in parsed(dc.grow_tree(data, "y")).iter("li")]
    assert items == ["x <= 2.5 → a (2)", "x > 2.5 → b (2)"]


def test_huge_models_stay_small_and_say_so():
    random = np.random.default_rng(0)
    noise, classes = random.random((3000, 40)), random.integers(2, size=3000)
    tree = dc.grow_tree(noise[:, :1], classes)
    cuts = dc.find_cuts(noise, method="quantile", bins=100)
    assert f"100 of {len(tree.nodes):,} nodes" in tree._repr_html_()
    assert "87 more" in cuts._repr_html_()
    assert "10 more rows" in cuts._repr_html_()
    for model in tree, cuts, dc.Rule.parse("x" * 100_000 + " > 1"):
        assert len(model._repr_html_()) < 20_000


def test_anything_else_is_escaped_text():
    assert "<pre>[&#x27;&lt;b&gt;&#x27;]</pre>" in to_html(["<b>"])
