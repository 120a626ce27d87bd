import numpy as np
import pytest
from sklearn.datasets import load_wine

import discerna as dc
from tests.oracles import discernibility as oracle
from tests.tables import inputs, nominal_table, weights_for


@pytest.mark.parametrize("seed", range(40))
def test_reducts_match_brute_force(seed, n_jobs):
    data = nominal_table(seed, most_rows=30, most_columns=9)
    table, expected = dc.Table(data, weights=weights_for(data, seed)), oracle.reducts(data)
    options, smallest = {"columns": inputs(data)}, len(expected[0])
    found = [frozenset(r.columns) for r in dc.all_reducts(table, "y", n_jobs=n_jobs, **options)]
    assert (set(found), len(found)) == (set(expected), len(expected))
    assert set(dc.find_core(table, "y", **options)) == frozenset.intersection(*expected)
    for criterion in ("discernibility", "entropy"):
        greedy = dc.find_reduct(table, "y", criterion=criterion, n_jobs=n_jobs, **options)
        assert frozenset(greedy.columns) in expected
        assert greedy.separation.consistent
    best = dc.find_reduct(table, "y", exact=True, **options)
    assert (frozenset(best) in expected, len(best), best.optimal) == (True, smallest, True)
    assert len(dc.find_reduct(table, "y", max_size=smallest, **options)) == smallest
    assert not smallest or dc.find_reduct(table, "y", max_size=smallest - 1, **options) is None
    clauses = dc.discernibility_table(table, "y", by="columns", **options).clauses
    assert clauses == list(map(tuple, oracle.column_clauses(data)))


def test_wine_has_469_reducts_and_the_smallest_has_four_columns():
    matrix, labels = load_wine(return_X_y=True)
    edges = [np.unique(np.quantile(c, [0.2, 0.4, 0.6, 0.8])) for c in matrix.T]
    binned = np.array(
        [np.searchsorted(e, c, "right") for e, c in zip(edges, matrix.T, strict=True)]
    ).T
    assert len(set(dc.all_reducts(binned, labels))) == 469
    best = dc.find_reduct(binned, labels, exact=True)
    assert (len(best.columns), best.optimal) == (4, True)
    assert sorted(best.apply(binned).columns) == list(best.columns)


@pytest.mark.parametrize("seed", range(15))
def test_an_approximate_reduct_is_minimal_within_its_tolerance(seed):
    data = nominal_table(seed, most_rows=40, most_columns=8)
    clauses = oracle.column_clauses(data)

    def is_enough(names):
        return sum(not set(names) & set(clause) for clause in clauses) <= 0.1 * len(clauses) + 1e-9

    found = dc.find_reduct(data, "y", tolerance=0.1, columns=inputs(data)).columns
    assert is_enough(found)
    assert not any(is_enough(set(found) - {name}) for name in found)


def test_an_exact_search_out_of_time_claims_nothing():
    rng = np.random.default_rng(0)
    matrix, labels = rng.integers(0, 2, (500, 60)), rng.integers(0, 2, 500)
    best = dc.find_reduct(matrix, labels, exact=True, time_limit=0.05)
    assert (best.optimal, best.separation.consistent) == (False, True)
    with pytest.raises(TimeoutError, match="raise time_limit"):
        dc.find_reduct(matrix, labels, max_size=10, time_limit=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_prime_implicants_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    clauses = [np.flatnonzero(rng.random(8) < 0.4).tolist() for _ in range(seed)]
    expected = oracle.minimal_sets(range(8), clauses)
    assert sorted(map(sorted, dc.prime_implicants(clauses))) == sorted(map(sorted, expected))
    assert set(dc.prime_implicants(clauses, max_size=3)) == {s for s in expected if len(s) <= 3}


def test_implicants_come_lazily_and_may_be_long():
    assert len(next(dc.prime_implicants([(2 * i, 2 * i + 1) for i in range(1200)]))) == 1200


@pytest.mark.parametrize("seed", range(10))
def test_approximations(seed):
    data = nominal_table(seed, most_rows=40, most_columns=3)
    states = list(zip(*(data[name] for name in inputs(data)), strict=True))
    classes = [
        {y for s, y in zip(states, data["y"], strict=True) if s == state} for state in states
    ]
    found = dc.approximate(data, "y", goal=1)
    assert found.lower.tolist() == [own == {1} for own in classes]
    assert found.upper.tolist() == [1 in own for own in classes]
