import sys

import pytest
from sklearn import datasets

import discerna as dc
from tests.oracles import discernibility as oracle
from tests.tables import SEVEN_ROWS, numeric_table, weights_for


def lowered(data, cuts):
    return frozenset(oracle.lowered(data, cut) for cut in oracle.listed(cuts))


def small_table(seed):
    return numeric_table(seed, most_rows=8, most_columns=2)


def test_seven_rows():
    candidates = dc.candidate_cuts(SEVEN_ROWS, "y")
    assert candidates["a"].tolist() == [0.9, 1.15, 1.35, 1.5]
    assert candidates["b"].tolist() == [0.75, 1.5, 2.5]
    table = dc.discernibility_table(SEVEN_ROWS, "y")
    assert table.matrix.sum(axis=0).tolist() == [3, 5, 6, 3, 4, 6, 5]
    assert (len(table.pairs), table.pairs[0].tolist()) == (12, [0, 1])
    assert table.clauses[0] == (("a", 0.9), ("b", 0.75), ("b", 1.5))
    assert "  0, 1      x       .       .      .       x      x      ." in str(table)
    found = [oracle.listed(cuts) for cuts in dc.all_minimal_cuts(SEVEN_ROWS, "y")]
    assert sorted(found) == [
        [("a", 0.9), ("a", 1.5), ("b", 0.75), ("b", 1.5)],
        [("a", 1.15), ("a", 1.35), ("b", 1.5), ("b", 2.5)],
        [("a", 1.15), ("a", 1.5), ("b", 1.5)],
        [("a", 1.35), ("b", 0.75), ("b", 1.5), ("b", 2.5)],
    ]
    assert set(dc.prime_implicants(table.clauses)) == set(map(frozenset, found))
    assert [c.count for c in dc.all_minimal_cuts(SEVEN_ROWS, "y", max_cuts=3)] == [3]


@pytest.mark.parametrize("seed", range(30))
def test_minimal_and_minimum_sets_match_brute_force(seed):
    data = small_table(seed)
    expected = oracle.minimal_cut_sets(data)
    found = [lowered(data, cuts) for cuts in dc.all_minimal_cuts(data, "y")]
    assert (set(found), len(found)) == (set(expected), len(expected))
    best = dc.find_cuts(data, "y", method="minimum")
    assert lowered(data, best) in expected
    assert (best.count, best.lower_bound, best.optimal) == (len(expected[0]),) * 2 + (True,)


@pytest.mark.parametrize("seed", range(15))
def test_minimum_is_as_small_as_the_smallest_minimal_set(seed):
    data = numeric_table(seed, most_rows=22, most_columns=3)
    best = dc.find_cuts(data, "y", method="minimum")
    assert best.optimal
    assert oracle.is_consistent(data, oracle.listed(best))
    assert not best.count or not list(dc.all_minimal_cuts(data, "y", max_cuts=best.count - 1))


def test_minimum_on_iris_is_six_and_proved():
    table = datasets.load_iris(return_X_y=True)
    best = dc.find_cuts(*table, method="minimum", time_limit=120)
    assert (best.count, best.optimal, dc.check_cuts(*table, best).consistent) == (6, True, True)


def test_minimum_claims_no_proof_at_its_time_limit():
    table = datasets.load_digits(return_X_y=True)
    best = dc.find_cuts(*table, method="minimum", time_limit=0)
    assert not best.optimal
    assert 0 < best.lower_bound < best.count
    assert dc.check_cuts(*table, best).consistent
    assert "before a proof" in str(best)


def test_a_missing_solver_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    with pytest.raises(ImportError, match=r'needs highspy: run `pip install ".\[exact\]"`'):
        dc.find_cuts(SEVEN_ROWS, "y", method="minimum")


@pytest.mark.parametrize("seed", range(20))
def test_check_cuts_counts_the_pairs_left(seed):
    data = numeric_table(seed, most_rows=20)
    some = oracle.candidates(data)[:: seed % 4 + 1]
    given = {name: [value for own, value in some if own == name] for name, _ in some}
    outcome = dc.check_cuts(data, "y", given)
    assert outcome.conflicts == len(oracle.conflicts(data, some))
    assert outcome.consistent == oracle.is_consistent(data, some)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
@pytest.mark.parametrize("seed", range(15))
def test_each_step_gains_most_by_its_criterion(seed, criterion, n_jobs):
    data = numeric_table(seed, most_rows=20)
    weights = weights_for(data, seed)
    cuts = dc.find_cuts(dc.Table(data, weights=weights), "y", criterion=criterion, n_jobs=n_jobs)
    chosen = []
    for name, value, gain in cuts.steps:
        left = [
            oracle.impurity_under(data, [*chosen, c], criterion, weights)
            for c in oracle.candidates(data)
        ]
        before = oracle.impurity_under(data, chosen, criterion, weights)
        chosen.append((name, value))
        assert oracle.impurity_under(data, chosen, criterion, weights) == pytest.approx(min(left))
        assert gain == pytest.approx(before - min(left), abs=1e-9)
    assert oracle.is_consistent(data, oracle.listed(cuts))
    assert oracle.is_minimal(data, oracle.listed(cuts))


def test_entropy_gets_past_xor():
    assert (
        dc.find_cuts(
            {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 1, 1, 0], criterion="entropy"
        ).count
        == 2
    )


def test_limits_stop_the_greedy_search_and_say_what_is_left():
    assert oracle.listed(dc.find_cuts(SEVEN_ROWS, "y", max_cuts=2)) == [("a", 1.35), ("b", 1.5)]
    loose = dc.find_cuts(SEVEN_ROWS, "y", tolerance=0.25)
    assert (loose.count, loose.separation.conflicts, loose.separation.consistent) == (2, 3, False)
    assert "3 of 12 pairs of different classes (25.0%) share a block" in str(loose)
    assert max(map(len, dc.find_cuts(SEVEN_ROWS, "y", bins=2).values())) == 1


@pytest.mark.parametrize("method", ["discernibility", "minimum", "local"])
@pytest.mark.parametrize("seed", range(10))
def test_fixed_cuts_stay_in_a_consistent_set(method, seed):
    data = numeric_table(seed, most_rows=20)
    cuts = dc.find_cuts(data, "y", method=method, fixed={"x0": [0.05, 99]})
    assert {0.05, 99} <= set(cuts["x0"])
    assert oracle.is_consistent(data, oracle.listed(cuts))
    assert cuts.separation == dc.check_cuts(data, "y", cuts)


def test_enumeration_is_lazy_and_refuses_a_large_table():
    matrix, labels = datasets.load_wine(return_X_y=True)
    assert dc.check_cuts(matrix, labels, next(dc.all_minimal_cuts(matrix, labels))).consistent
    large = datasets.make_classification(5000, 4, random_state=0)
    with pytest.raises(ValueError, match="the limit is"):
        dc.all_minimal_cuts(*large)
    with pytest.raises(ValueError, match="up to 2,000 rows"):
        dc.discernibility_table(*large)
