import math
from itertools import permutations

import numpy as np
import pytest

from discerna._kernels import chance, prune
from discerna.table.chance import Chance, runs_by_share
from discerna.table.counts import Seen
from discerna.table.states import Coding

stats = pytest.importorskip("scipy.stats")
UNWEIGHTED = Chance(0, 1)


@pytest.mark.parametrize("freedom", [0.5, 1, 2, 7, 100, 5000])
def test_the_tail_of_chi_squared(freedom):
    for statistic in freedom * np.array([0.01, 0.5, 1, 1.2]) + [0, 0, 3, 200]:
        found = chance.chi_squared_evidence(statistic / 2, freedom / 2)
        assert found == pytest.approx(-stats.chi2.logsf(statistic, freedom), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_two_by_two_evidence_is_close_to_fishers(seed):
    rng = np.random.default_rng(seed)
    rows, others = int(rng.choice([5, 20, 200])), int(rng.choice([60, 2000]))
    hits, misses = rng.binomial(rows, 0.7), rng.binomial(others, rng.choice([0.02, 0.3]))
    inside, outside = np.array([[hits, rows - hits], [misses, others - misses]], float)
    exact = -stats.hypergeom.logsf(hits - 1, rows + others, hits + misses, rows)
    if exact > 2:
        assert UNWEIGHTED.evidence(inside, outside) == pytest.approx(exact, rel=0.02, abs=1)
        assert UNWEIGHTED.evidence(outside, inside) == pytest.approx(
            -UNWEIGHTED.evidence(inside, outside)
        )


def half_g(states, labels):
    table = np.zeros((states.max() + 1, labels.max() + 1))
    np.add.at(table, (states, labels), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return (table[table > 0] * np.log(table[table > 0] / expected[table > 0])).sum()


@pytest.mark.parametrize("seed", range(8))
def test_what_shuffling_gives_is_its_mean_over_all_shuffles(seed):
    rng = np.random.default_rng(seed)
    given, other, labels = np.arange(12) % 2, rng.integers(0, 3, 12), rng.integers(0, 3, 12)
    codings = [Coding(own.astype("u1"), 3) for own in (other, given, labels)]
    table = UNWEIGHTED.contingency(Seen.of(codings, 12, None))
    expected = sum(
        np.mean([half_g(other[given == g], np.array(p)) for p in permutations(labels[given == g])])
        for g in (0, 1)
    )
    assert table.beyond(bytes([0, 1]))[1] == pytest.approx(expected, abs=1e-5)


def test_a_dense_tables_evidence_is_that_of_the_g_test():
    rng = np.random.default_rng(0)
    states = rng.integers(0, 5, 50_000)
    labels = (rng.random(50_000) < 0.4 + states / 200).astype(int)
    seen = Seen.of([Coding(states.astype("u1"), 5), Coding(labels.astype("u1"), 2)], 50_000, None)
    evidence, expected = UNWEIGHTED.contingency(seen).beyond(bytes(1))
    assert expected == pytest.approx(2, rel=1e-3)
    assert evidence == pytest.approx(-stats.chi2.logsf(2 * half_g(states, labels), 4), rel=1e-3)


def test_the_costs_of_all_sets_share_out_the_risk():
    """A set takes the larger of two shares, each of which adds up to at most 1."""
    for values in (2, 3, 5, 12, 60):
        sizes = range(1, values)
        shares = [math.comb(values, m) / math.exp(chance.cost_of_set(values, m)) for m in sizes]
        assert 0.5 < sum(shares) < 2


def test_values_fall_into_the_runs_that_they_were_drawn_from():
    rng = np.random.default_rng(0)
    kinds = rng.integers(0, 3, 90)
    hits = rng.binomial(400, np.array([0.1, 0.4, 0.8])[kinds])
    runs = runs_by_share(np.column_stack([hits, 400 - hits]).astype(float), 1, 3, 3)
    assert runs.tolist() == kinds.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_pruning_finds_the_best_of_all_subtrees(seed):
    rng = np.random.default_rng(seed)
    parents = np.array([-1, *sorted(rng.integers(0, np.arange(1, 10)))], np.int32)
    surpluses, labels = rng.normal(size=10), rng.integers(-1, 2, 10)
    subsets = (np.arange(1024)[:, None] >> np.arange(10) & 1).astype(bool)
    rooted = subsets[(subsets[:, 1:] <= subsets[:, parents[1:]]).all(axis=1)]
    best = rooted[np.argmax(rooted @ surpluses)]
    assert prune.paying_splits(parents, surpluses).tolist() == best.tolist()
    below = [{label} - {-1} for label in labels.tolist()]
    for node in range(9, 0, -1):
        below[parents[node]] |= below[node]
    assert prune.varies_below(parents, labels).tolist() == [len(own) > 1 for own in below]
