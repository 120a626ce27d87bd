import json
from itertools import combinations

import numpy as np
import pytest

import discerna as dc
from tests.oracles import information as oracle
from tests.tables import inputs, nominal_table, weights_for


def assert_same(found, expected):
    assert [t.columns for t in found] == [tuple(columns) for columns, _ in expected]
    assert [t.entropy for t in found] == pytest.approx([h for _, h in expected], abs=1e-12)


def test_mushroom(mushroom, shared, path, n_jobs):
    table = dc.Table(mushroom)
    for case in json.loads(shared("expected/mushroom.json").read_text())["search_tuples"]:
        expected = [(t["columns"], t["entropy"]) for t in case.pop("tuples")]
        assert_same(
            dc.search_tuples(table, "edible", **case, rank="entropy", n_jobs=n_jobs), expected
        )


@pytest.mark.parametrize("beam", [None, 1, 3])
@pytest.mark.parametrize("seed", range(18))
def test_search_matches_the_oracle(seed, beam, path, n_jobs):
    data = nominal_table(seed)
    weights, names = weights_for(data, seed), inputs(data)
    table = dc.Table(data, weights=weights)
    found = dc.search_tuples(
        table, "y", max_size=4, beam=beam, top=40, rank="entropy", columns=names, n_jobs=n_jobs
    )
    assert_same(found, oracle.search_tuples(data, names, 4, beam, weights)[:40])


@pytest.mark.parametrize("values", [2, 3, 5, 16, 33, 300, 70_000])
def test_long_tables_agree_with_plain_histograms(values, path):
    rng = np.random.default_rng(values)
    rows = 140_000 if values > 300 else 40_000
    data = {f"c{j}": rng.integers(0, rng.choice([2, 3, values]), rows) for j in range(6)}
    data["c6"] = np.arange(rows) % values
    table, target = dc.Table(data), rng.choice(3, rows, p=[0.9, 0.09, 0.01])
    found = dc.search_tuples(table, target, beam=None, top=63, rank="entropy", columns=list(data))
    assert len(found) == 63
    for scored in found:
        assert scored.entropy == dc.conditional_entropy(table, target, scored.columns)


def test_gain_is_over_the_best_subset():
    data = nominal_table(5, most_columns=7)
    for level in dc.search_tuples(
        data, "y", beam=2, rank="entropy", columns=inputs(data)
    ).by_size.values():
        for t in level:
            subsets = combinations(t.columns, len(t.columns) - 1)
            best = min(oracle.conditional_entropy(data, subset) for subset in subsets)
            assert t.gain == pytest.approx(best - t.entropy, abs=1e-12)


def test_a_planted_pair_is_found_among_a_thousand_columns_by_default():
    matrix = np.random.default_rng(0).integers(0, 3, (2000, 1000))
    found = dc.search_tuples(matrix, (matrix[:, 123] + matrix[:, 877]) % 3)
    assert (found[0].columns, found[0].entropy) == (("x123", "x877"), 0)
    assert found.exhaustive_sizes == (1, 2)
    assert "2 columns (all searched)" in str(found)
    assert "3 columns (searched by beam)" in str(found)


def test_all_pairs_of_five_thousand_columns_fit_the_automatic_budget():
    matrix = np.random.default_rng(1).integers(0, 3, (5000, 5000), np.uint8)
    found = dc.search_tuples(matrix, (matrix[:, 7] + matrix[:, 4321]) % 3, max_size=2)
    assert found[0].columns == ("x4321", "x7")


def test_a_table_serves_one_target_after_another():
    data = nominal_table(7)
    table, names = dc.Table(data), inputs(data)
    for labels in (data["y"], data["y"][::-1]):
        found = dc.search_tuples(table, labels, beam=None, alpha=None, columns=names)
        assert_same(found, oracle.search_tuples(data | {"y": labels}, names, 3, None)[:10])


def test_an_endless_search_is_refused():
    matrix = np.random.default_rng(0).integers(0, 2, (40, 2000))
    with pytest.raises(ValueError, match="would take over a day"):
        dc.search_tuples(matrix, matrix[:, 0], max_size=6, beam=None)


@pytest.mark.parametrize(
    "option", [{"beam": 0}, {"beam": "all"}, {"top": 1.5}, {"max_size": 0}, {"n_jobs": 0}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        dc.search_tuples({"a": [0, 1], "y": [0, 1]}, "y", **option)
