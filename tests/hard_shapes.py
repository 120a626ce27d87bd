"""Shapes that a careless design would not survive. `test_hard_shapes` runs each under caps."""

import gc
import pickle
import resource
import sqlite3
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import discerna as dc
from discerna.cuts.find import METHODS

_MOST_BYTES = 2 << 30
rng = np.random.default_rng(0)


def million_distinct_values():
    rows = 1_000_000
    ids = rng.permutation(rows)
    data = dc.Table({"id": ids, "x": ids / 7, "name": ids.astype(str), "y": ids % 250_000 < 9000})
    assert dc.entropy(data, "name") == pytest.approx(np.log(rows))
    assert dc.search_tuples(data, "y", columns=["id", "name"], rank="entropy")[0].entropy == 0
    assert dc.search_tuples(data, "y", columns=["id", "name"])[0].columns == ("id",)
    assert dc.search_tuples(data, "y").left_out == ("id", "name")
    assert len(dc.decompose(data, "y", columns=["name"]).leaves) == rows
    assert dc.find_reduct(data, "y", columns=["id", "name"]).columns == ("id",)
    assert len(dc.grow_tree(data, "y", columns=["name"]).leaves) == 2
    assert len(dc.group_values(data, "y", columns=["name"])["name"]) == 2
    assert dc.find_rules(data, "y", goal=True, columns=["name"], alpha=None)[0].score == 1
    assert not dc.find_rules(data, "y", goal=True, columns=["name"])
    for method in ("discernibility", "local", "mdlp", "chimerge", "oner"):
        assert dc.find_cuts(data, "y", columns=["x"], method=method).count == 7


def seventy_columns_in_one_histogram():
    matrix = rng.integers(0, 200, (100_000, 70))
    counts = dc.histogram(matrix)
    assert len(counts) == 100_000
    assert counts.reduce(["x3"]).to_numpy().tolist() == np.bincount(matrix[:, 3]).tolist()
    assert (counts + counts).size == 200_000
    with pytest.raises(ValueError, match="dense array"):
        counts.to_numpy()


def ten_thousand_columns():
    matrix = rng.integers(0, 3, (400, 10_000))
    target, only = matrix[:, 7777] > 0, ("x7777",)
    assert dc.search_tuples(matrix, target, max_size=2)[0].columns == only
    assert dc.select_columns(matrix, target, k=3).columns[:1] == only
    for search in (dc.decompose, dc.find_reduct, dc.grow_tree):
        assert search(matrix, target).columns == only
    assert dc.find_rules(matrix, target, goal=True)[0].columns == only
    assert dc.grow_forest(matrix, target, goal=True).best.columns == only
    for method in ("discernibility", "mdlp"):
        assert dc.find_cuts(matrix, target, method=method)["x7777"].tolist() == [0.5]
    with pytest.raises(ValueError, match="over a day"):
        dc.search_tuples(matrix, target, max_size=4, beam=None)


def thousand_classes():
    digits = rng.integers(0, 10, (50_000, 6))
    target, telling = digits[:, :3] @ [100, 10, 1], ("x0", "x1", "x2")
    assert dc.search_tuples(digits, target)[0].columns == telling
    assert sorted(dc.select_columns(digits, target, k=3).columns) == list(telling)
    assert dc.find_reduct(digits, target).columns == telling
    for grow in (dc.decompose, dc.grow_tree):
        assert (grow(digits, target).predict(digits) == target).all()
    blurred = digits + rng.random(digits.shape) / 2
    assert dc.find_cuts(blurred, target).separation.conflicts == 0
    for method in METHODS.keys() - {"minimum"}:
        assert len(dc.find_cuts(blurred[:, :1], target, method=method)["x0"]) > 0


def alternating_classes():
    x = np.arange(200_000.0)
    for data in ({"x": x}, dc.Table({"x": x, "twin": -x}, weights=rng.uniform(1, 2, len(x)))):
        assert dc.find_cuts(data, x % 2).count == len(x) - 1
    assert dc.find_cuts({"x": x}, x % 2, method="local").count == len(x) - 1
    assert (dc.grow_tree({"x": x}, x % 2).predict({"x": x}) == x % 2).all()


def tree_ten_thousand_levels_deep():
    x = np.arange(10_001)
    for data in ({"x": x}, {"x": -x}):
        tree = dc.grow_tree(data, x % 2, criterion="gini")
        assert tree.depth == 10_000
        assert len(tree.to_text().splitlines()) > 20_000
        assert len(repr(tree)) < 10_000
        assert len(tree.paths()[0]) == 10_000
        for copy in (dc.from_json(tree.to_json()), pickle.loads(pickle.dumps(tree))):
            assert (copy.predict(data) == x % 2).all()
    database = sqlite3.connect(":memory:")
    found = database.execute(f"SELECT {tree.to_sql()} FROM (SELECT -4321 AS x)").fetchall()
    database.close()
    assert found == [(1,)]


def exponential_requests():
    matrix, target = rng.normal(size=(40_000, 40)), rng.integers(0, 2, 40_000)
    with pytest.raises(ValueError, match="beam must be from 1 to 20"):
        dc.find_rules(matrix, target, goal=1, method="ranges", beam=40)
    with pytest.raises(ValueError, match="every choice of 4 conditions"):
        dc.find_rules(matrix, target, goal=1, beam=None)
    with pytest.raises(ValueError, match="at most 10"):
        dc.grow_forest(matrix, target, goal=1, max_depth=None)
    rare = dc.Table(rng.integers(0, 60, (3000, 1)), nominal="x0")
    with pytest.raises(ValueError, match="over 4,096 trees"):
        dc.grow_forest(rare, target[:3000], goal=1, max_depth=None, method="polarize")
    with pytest.raises(ValueError, match="the limit is"):
        dc.all_reducts(matrix > 0, target)
    with pytest.raises(ValueError, match="the limit is"):
        dc.all_minimal_cuts(matrix, target)


def out_of_memory():
    matrix, target = rng.integers(0, 40, (2_000_000, 8), np.uint8), rng.integers(0, 3, 2_000_000)
    searches = [dc.search_tuples, dc.decompose, dc.find_reduct, dc.find_cuts, dc.grow_tree]
    for search in searches:
        search(matrix[:500], target[:500])
    most = resource.getrlimit(resource.RLIMIT_AS)
    for megabytes in (1, 5, 15, 25, 35, 50):
        for search in searches:
            gc.collect()
            held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (held + (megabytes << 20), most[1]))
            with pytest.raises(MemoryError):
                search(matrix, target, n_jobs=1)
            resource.setrlimit(resource.RLIMIT_AS, most)
            assert threading.active_count() == 1
    assert dc.search_tuples(matrix, target, max_size=1, alpha=None)[0].entropy < np.log(3)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    globals()[sys.argv[1]]()
