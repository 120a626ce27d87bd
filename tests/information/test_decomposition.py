import json

import numpy as np
import pytest

import discerna as dc
from tests.oracles import information as oracle
from tests.tables import inputs, nominal_table, weights_for

XOR = {"a": [0, 0, 1, 1], "b": ["p", "q", "p", "q"], "y": ["no", "yes", "yes", "no"]}


def test_mushroom(mushroom, shared, path, n_jobs):
    expected = json.loads(shared("expected/mushroom.json").read_text())["decompose"]
    tree = dc.decompose(mushroom, "edible", max_size=1, beam=2, n_jobs=n_jobs)
    assert [list(split.columns) for split in tree.splits] == expected["splits"]
    assert [[split.columns[0] for split in chain] for chain in tree.paths()] == expected["paths"]
    assert list(tree.columns) == sorted(name for (name,) in expected["splits"])
    leaves = set(zip(map(tuple, tree.derived(mushroom).tolist()), mushroom["edible"], strict=True))
    assert leaves == {(tuple(leaf["derived"]), leaf["edible"]) for leaf in expected["leaves"]}
    assert len(tree.leaves) == 24
    assert tree.predict(mushroom).tolist() == mushroom["edible"]


@pytest.mark.parametrize(
    ("max_size", "beam", "max_splits"), [(1, 10, None), (1, 10, 4), (2, 2, None), (3, None, 6)]
)
@pytest.mark.parametrize("seed", range(12))
def test_decomposition_matches_the_oracle(seed, max_size, beam, max_splits, path, n_jobs):
    data = nominal_table(seed, most_rows=120)
    weights, names = weights_for(data, seed), inputs(data)
    options = {"max_size": max_size, "beam": beam, "max_splits": max_splits}
    tree = dc.decompose(
        dc.Table(data, weights=weights), "y", columns=names, n_jobs=n_jobs, **options
    )
    splits, leaves = oracle.decompose(data, names, weights=weights, **options)

    assert [split.columns for split in tree.splits] == [columns for columns, _ in splits]
    derived = tree.derived(data)
    assert [np.flatnonzero(column).tolist() for column in derived.T] == [rows for _, rows in splits]
    reached, shares = tree.apply(data), tree.predict_proba(data)
    assert sorted(np.flatnonzero(reached == leaf).tolist() for leaf in tree.leaves) == sorted(
        leaves
    )
    for rows in leaves:
        counts = oracle.histogram(data, ["y"], weights, rows)
        expected = [counts.get((label,), 0) / sum(counts.values()) for label in tree.classes]
        assert shares[rows[0]] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_the_printed_conditions_select_each_leafs_rows(seed):
    data = nominal_table(seed, most_rows=80)
    tree = dc.decompose(data, "y", max_size=2, columns=inputs(data))
    for leaf in tree.leaves:
        passes = [condition.matches(data) for condition in tree.conditions_to(leaf)]
        assert (np.all(passes, axis=0) == (tree.apply(data) == leaf)).all()


def test_xor_needs_a_split_without_gain():
    tree = dc.decompose(XOR, "y")
    assert tree.splits[0].gain == 0
    assert str(tree).splitlines()[:4] == [
        "Tree for y: 3 splits, 4 leaves; 0 of 4 training rows misclassified",
        "  a = 0",
        "  |  b = p -> no (1)",
        "  |  b = q -> yes (1)",
    ]


def test_derived_ranks_states_in_the_product_of_the_domains():
    tree = dc.decompose(XOR, "y", max_size=2)
    new = {"a": [0, 0, 1, 1, 2], "b": ["p", "q", "p", "q", "p"]}
    assert tree.derived(new).tolist() == [[1], [2], [3], [4], [0]]


def test_an_unseen_state_is_predicted_from_the_deepest_node_reached():
    data = {"a": [0, 0, 0, 1, 1, 1, 1], "b": list("ppqpppq"), "y": [1, 1, 0, 2, 2, 2, 2]}
    tree = dc.decompose(data, "y")
    new = {"a": [0, 0, 5, None], "b": ["new", None, "p", "p"]}
    assert tree.predict(new).tolist() == [1, 1, 2, 2]
    assert tree.predict_proba(new)[0] == pytest.approx([1 / 3, 2 / 3, 0])


def test_contradictory_rows_end_in_a_leaf_that_says_so():
    tree = dc.decompose({"a": [1, 1, 1], "y": ["p", "q", "q"]}, "y")
    assert (tree.splits, tree.paths(), tree.columns) == ((), [], ())
    assert "1 of 3 training rows misclassified" in str(tree)
    assert tree.predict({"other": [7, 8]}).tolist() == ["q", "q"]
    assert tree.derived({"a": [1]}).shape == (1, 0)


def test_several_targets_are_predicted_side_by_side():
    tree = dc.decompose(XOR, ["y", "a"])
    assert tree.predict({"b": ["p"]}).shape == (1, 2)


def test_a_tree_on_bins_prints_their_intervals_and_takes_raw_values():
    data = {"x": [10, 20, 30, 40], "y": list("aabb")}
    cuts = dc.find_cuts(data, "y")
    tree = dc.decompose(cuts.apply(data), "y")
    assert "  x > 25 -> b (2)" in str(tree)
    assert tree.predict(cuts.apply({"x": [24, 26]})).tolist() == ["a", "b"]
    assert tree.predict({"x": [1, 24, 26]}).tolist() == ["a", "a", "b"]


def test_prediction_names_an_absent_or_retyped_column():
    tree = dc.decompose(XOR, "y")
    with pytest.raises(KeyError, match="no column 'b'"):
        tree.predict({"a": [0]})
    with pytest.raises(TypeError, match="'a' holds text"):
        tree.predict({"a": ["0"], "b": ["p"]})
