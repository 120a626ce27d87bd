import numpy as np
import pandas as pd
import pytest

import discerna as dc
from tests.oracles import discernibility as oracle
from tests.tables import numeric_table, weights_for

CRITERIA = ["discernibility", "entropy", "gini"]


def rows_at(tree, node, data):
    passes = [np.ones(len(data["y"]), bool), *(c.matches(data) for c in tree.conditions_to(node))]
    return np.flatnonzero(np.all(passes, axis=0)).tolist()


def assert_text_is_what_runs(tree, data):
    reached = tree.apply(data)
    for leaf in tree.leaves:
        assert rows_at(tree, leaf, data) == np.flatnonzero(reached == leaf).tolist()


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(24))
def test_every_node_takes_the_best_split(seed, criterion, n_jobs):
    data, least = numeric_table(seed), 3 * (seed % 4 == 3)
    weights = weights_for(data, seed) or [1] * len(data["y"])
    if isinstance(weights[0], float):
        weights = (weights / np.mean(weights)).tolist()
    table = dc.Table(data, weights=weights)
    tree = dc.grow_tree(
        table, "y", criterion=criterion, min_leaf_size=least, prune=False, n_jobs=n_jobs
    )
    for node in range(len(tree.nodes)):
        rows = rows_at(tree, node, data)
        assert tree.nodes.sizes[node] == pytest.approx(sum(weights[row] for row in rows))
        cost = oracle.impurity(data, rows, criterion, weights)
        best = oracle.best_gain(data, rows, criterion, weights, least)
        children = [rows_at(tree, child, data) for child in tree.nodes.children(node)]
        if children:
            left = sum(oracle.impurity(data, part, criterion, weights) for part in children)
            assert cost - left == pytest.approx(best, abs=1e-9)
        else:
            assert best is None or len({data["y"][row] for row in rows}) == 1


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_the_printed_conditions_are_what_runs_on_new_rows(seed, degree):
    data = numeric_table(seed, most_rows=200)
    tree = dc.grow_tree(data, "y", degree=degree)
    assert (
        tree.nodes.sizes[tree.leaves].tolist()
        == np.bincount(tree.apply(data))[tree.leaves].tolist()
    )
    rng = np.random.default_rng(seed)
    odd = {name: ["new", None] if name == "word" else [np.inf, None] for name in data}
    assert_text_is_what_runs(
        tree, {n: rng.permutation(np.array(v + odd[n] * 9, object)) for n, v in data.items()}
    )


@pytest.mark.parametrize(
    "x",
    [
        2**62 + np.arange(8),
        np.arange(8, dtype="f4") / 10,
        np.datetime64("2024-01-01") + np.timedelta64(1, "D") * np.arange(8),
        pd.Categorical.from_codes(range(8), list("hgfedcba"), ordered=True),
        list("abcdefgh"),
    ],
)
def test_every_kind_of_column(x):
    data = {"x": x, "y": [0, 1, 1, 0, 0, 0, 1, 0]}
    tree = dc.grow_tree(data, "y")
    assert tree.predict(data).tolist() == data["y"]
    assert_text_is_what_runs(tree, data)


def test_missing_takes_its_side_by_score_or_else_the_larger():
    assert "x <= 2.5 or missing -> a (3)" in str(
        dc.grow_tree({"x": [1, None, 2, 3, 4, 5, 6]}, list("aaabbbb"))
    )
    assert "x is missing -> b (2)" in str(dc.grow_tree({"x": [1, None, 2, None]}, list("abab")))
    tree = dc.grow_tree({"x": list("ppqrr")}, [0, 0, 1, 0, 0])
    assert tree.predict({"x": ["q", "new", None]}).tolist() == [1, 0, 0]


def test_many_values_are_grouped_exactly_for_two_classes():
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 60, 3000)
    labels = rng.random(3000) < rng.random(60)[codes]
    shares = np.bincount(codes, labels) / np.bincount(codes)
    grouped = dc.grow_tree({"x": codes.astype(str)}, labels, criterion="entropy", max_depth=1)
    ordered = dc.grow_tree({"x": shares[codes]}, labels, criterion="entropy", max_depth=1)
    assert grouped.splits[0].gain == pytest.approx(ordered.splits[0].gain)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("degree", "shape"),
    [
        (1, lambda a, b: 0.7 * a - b > 0.1),
        (2, lambda a, b: (a - 0.2) ** 2 + b**2 < 0.5),
        (2, lambda a, b: a * b > 0),
    ],
    ids=["line", "circle", "saddle"],
)
def test_one_oblique_split_learns_a_shape_among_noise(degree, shape, criterion):
    plain = np.random.default_rng(0).uniform(-1, 1, (3000, 8))
    labels, matrix = shape(plain[:, 2], plain[:, 5]), plain * np.logspace(-3, 4, 8) + 1e5
    tree = dc.grow_tree(matrix[:600], labels[:600], criterion=criterion, degree=degree, max_depth=1)
    assert [split.columns for split in tree.splits] == [("x2", "x5")]
    assert (tree.predict(matrix[600:]) == labels[600:]).mean() >= 0.97


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_a_long_column_is_cut_at_its_best_point(seed, criterion):
    """Long runs are bounded chunk by chunk, and most chunks are passed over."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 3000, 9000).astype(float)
    labels = np.digitize(x * seed / 3000 + rng.normal(size=9000), [0, 1])
    x[rng.random(9000) < 0.1 * (seed % 2)] = np.nan
    known = ~np.isnan(x)
    counts = np.zeros((3000, 3))
    np.add.at(counts, (x[known].astype(int), labels[known]), 1)
    whole, lefts = np.bincount(labels), counts.cumsum(axis=0)

    def cost(counts):
        return oracle.impurity({"y": range(3)}, range(3), criterion, list(counts))

    best = min(cost(left) + cost(whole - left) for left in [*lefts, *(lefts + whole - lefts[-1])])
    left = (
        dc.grow_tree({"x": x}, labels, criterion=criterion, max_depth=1, prune=False).apply(
            {"x": x}
        )
        == 1
    )
    found = sum(cost(np.bincount(labels[side], minlength=3)) for side in (left, ~left))
    assert found == pytest.approx(best, rel=1e-12)


def test_limits_and_the_derived_form():
    data = {"x": range(8), "y": [0, 1] * 4}
    assert dc.grow_tree(data, "y", max_depth=0).splits == ()
    tree = dc.grow_tree(data, "y", max_depth=2, prune=False)
    assert tree.depth == 2
    assert tree.derived({"x": [0, 7]}).tolist() == [[1, 1, 0], [2, 0, 2]]


def test_a_very_deep_tree_prints_and_predicts():
    data = {"x": np.arange(3000), "y": np.arange(3000) % 2}
    tree = dc.grow_tree(data, "y", criterion="gini")
    assert tree.depth == 2999
    assert (tree.predict(data) == data["y"]).all()
    assert len(tree.to_text().splitlines()) == 6001


@pytest.mark.parametrize("values", [3, 60, 61, 62, 63, 64, 300])
@pytest.mark.parametrize("grow", [dc.grow_tree, dc.decompose])
def test_rows_are_routed_as_the_conditions_say_whatever_the_number_of_values(values, grow):
    rng = np.random.default_rng(values)
    words = [None, *(f"v{at:03}" for at in range(values))]
    data = {"word": words * 4, "n": rng.integers(0, 3, 4 * len(words))}
    for columns in (["word"], ["word", "n"]):
        tree = grow(data, rng.integers(0, 3, 4 * len(words)), columns=columns)
        new = {"word": [*words, "unseen"] * 2, "n": rng.integers(0, 4, 2 * len(words) + 2)}
        reached = tree.apply(new)
        for leaf in tree.leaves:
            assert (dc.Rule(tree.conditions_to(leaf)).matches(new) == (reached == leaf)).all()
