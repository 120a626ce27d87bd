import numpy as np
import pytest
from sklearn import datasets

import discerna as dc
from discerna.table import cut_scanner
from tests.oracles import discernibility as oracle
from tests.tables import SEVEN_ROWS, numeric_table, weights_for


def test_seven_rows():
    cuts = dc.find_cuts(SEVEN_ROWS, "y")
    assert cuts.steps == (("a", 1.35, 6), ("b", 1.5, 3), ("a", 1.15, 2), ("a", 1.5, 1))
    assert oracle.listed(cuts) == [("a", 1.15), ("a", 1.5), ("b", 1.5)]
    assert dc.find_cuts(SEVEN_ROWS, "y", prune=False).count == 4
    assert cuts.separation.pairs == 12
    assert "7 rows fall in 5 blocks (1.4 rows a block), each of one class." in str(cuts)


@pytest.fixture(params=["scan", "ledger"])
def keeping(request, monkeypatch):
    """Each way to keep the gains, from the first round to the last."""
    monkeypatch.setattr(cut_scanner, "_MOVED_ROW_COST", np.inf if request.param == "scan" else 0)


@pytest.mark.parametrize("seed", range(60))
def test_greedy_matches_the_oracle_and_prunes_to_a_minimal_set(seed, n_jobs, keeping):
    data = numeric_table(seed, most_rows=30)
    weights = weights_for(data, seed)
    cuts = dc.find_cuts(dc.Table(data, weights=weights), "y", n_jobs=n_jobs)
    expected = oracle.greedy(data, weights)
    assert [oracle.lowered(data, step) for step in cuts.steps] == [cut for cut, _ in expected]
    assert [step.gain for step in cuts.steps] == pytest.approx([gain for _, gain in expected])
    assert set(oracle.listed(cuts)) <= {step[:2] for step in cuts.steps}
    assert oracle.is_consistent(data, oracle.listed(cuts))
    assert oracle.is_minimal(data, oracle.listed(cuts))


@pytest.mark.parametrize("seed", range(4))
def test_bounds_on_long_tables_change_no_choice(seed, n_jobs):
    """Unweighted rows are scanned slice by slice, and weighted ones in full."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(30_000, 5)) * [1, 1, 3, 30, 3000]
    labels = np.digitize(matrix[:, 0] + matrix[:, 1] * seed + rng.normal(size=30_000), [-1, 1])
    matrix[:, 1:] = matrix[:, 1:].round()
    matrix[rng.random(30_000) < 0.2, 2] = np.nan
    plain = dc.find_cuts(matrix, labels, n_jobs=n_jobs).steps
    doubled = dc.find_cuts(dc.Table(matrix, weights=np.full(30_000, 2)), labels).steps
    assert [(name, cut, 4 * gain) for name, cut, gain in plain] == list(doubled)


@pytest.mark.parametrize("options", [{}, {"bins": 40}, {"tolerance": 1e-3}, {"max_cuts": 150}])
@pytest.mark.parametrize("weights", [None, "w"])
def test_the_ledger_takes_over_midway_and_changes_no_choice(options, weights, monkeypatch):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 4000))
    data = {"a": np.where(a > 1.5, np.nan, a), "b": b.round(2), "y": rng.integers(0, 3, 4000)}
    table = dc.Table(data | ({"w": rng.integers(1, 9, 4000)} if weights else {}), weights=weights)
    found = dc.find_cuts(table, "y", **options)
    monkeypatch.setattr(cut_scanner, "_MOVED_ROW_COST", np.inf)
    expected = dc.find_cuts(table, "y", **options)
    assert (found.steps, found.separation) == (expected.steps, expected.separation)


def test_no_more_cuts_than_roughsets_on_four_real_tables():
    total = 0
    for name in ("iris", "wine", "breast_cancer", "digits"):
        matrix, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
        cuts = dc.find_cuts(matrix, labels)
        assert dc.conditional_entropy(cuts.apply(matrix), labels, cuts.columns) == 0
        total += cuts.count
    assert total <= 40


def test_pair_counts_do_not_overflow_32_bits():
    x = np.arange(140_000.0)
    cuts = dc.find_cuts({"x": x}, x >= 70_000)
    assert cuts.steps == (("x", 69_999.5, 70_000**2),)


def test_contradictions_are_reported():
    cuts = dc.find_cuts({"x": [1, 1, 2, 2], "y": [0, 1, 1, 1]}, "y")
    assert (cuts["x"].tolist(), cuts.separation.conflicts) == ([1.5], 1)
    assert "1 of 3 pairs of different classes (33.3%) are equal in every column" in str(cuts)


def test_light_rows_are_discerned_beside_heavy_contradictions(keeping):
    table = dc.Table({"x": [1, 1, 2], "y": [0, 1, 1]}, weights=[1e7, 1e7, 1e-7])
    assert dc.find_cuts(table, "y")["x"].tolist() == [1.5]


def test_apply_numbers_bins_and_passes_the_rest_through():
    cuts = dc.find_cuts({"x": [1.0, 2, 3, 4], "flat": [0] * 4, "y": list("abba")}, "y")
    new = {"w": list("pqrst"), "x": [1.5, np.inf, None, 1.6, -np.inf], "flat": [1, 2, 3, 4, None]}
    binned = cuts.apply(dc.Table(new, weights=[1, 0, 2, 1, 0.5]))
    assert binned.columns == ("w", "x", "flat")
    assert binned["x"].tolist() == [0, 2, -1, 1, 0]
    assert binned["flat"].tolist() == [0, 0, 0, 0, -1]
    assert binned["w"].tolist() == new["w"]
    assert binned.weights.tolist() == [1, 0, 2, 1, 0.5]
    with pytest.raises(KeyError, match="no column 'x'"):
        cuts.apply({"flat": [1]})
    with pytest.raises(TypeError, match="'x' holds text"):
        cuts.apply({"x": ["1"], "flat": [1]})
    with pytest.raises(ValueError, match="already holds bin numbers"):
        cuts.apply(binned)


def test_ordered_categories_are_cut_in_their_order():
    import pandas as pd

    sizes = pd.Categorical(["S", "M", "L", "XL"], ["S", "M", "L", "XL"], ordered=True)
    cuts = dc.find_cuts({"size": sizes}, [0, 0, 1, 1])
    assert cuts["size"].tolist() == ["M"]
    assert cuts.apply({"size": ["XL", "S", "huge", None]})["size"].tolist() == [1, 0, -1, -1]


@pytest.mark.parametrize("twin", [None, (0, 1), (0, 1499), (1200, 1400)])
@pytest.mark.parametrize("shared", [0.0, np.nan, np.inf])
@pytest.mark.parametrize("width", [1, 2, 12])
def test_one_pair_of_equal_rows_among_distinct_floats_is_a_contradiction(twin, shared, width):
    matrix, labels = np.random.default_rng(width).normal(size=(1500, width)), np.arange(1500) % 2
    if twin:
        matrix[twin[0]], matrix[twin[1]] = shared, shared if shared else -0.0
        labels[list(twin)] = 0, 1
    assert dc.check_cuts(matrix, labels, {}).contradictions == (twin is not None)
    if twin and width > 1:
        matrix[twin[0], -1] = 7
        assert dc.check_cuts(matrix, labels, {}).contradictions == 0
