import math

import numpy as np
import pytest

import discerna as dc
from tests.oracles import information as oracle
from tests.tables import inputs, nominal_table, weights_for


@pytest.mark.parametrize("seed", range(30))
def test_measures_match_the_oracle(seed):
    data = nominal_table(seed)
    weights, given = weights_for(data, seed), inputs(data)[: seed % 5]
    table = dc.Table(data, weights=weights)
    joint = oracle.entropy_of(oracle.histogram(data, given, weights).values())
    left = oracle.conditional_entropy(data, given, weights)
    whole = oracle.conditional_entropy(data, [], weights)
    assert dc.entropy(table, given) == pytest.approx(joint, abs=1e-12)
    assert dc.conditional_entropy(table, "y", given) == pytest.approx(left, abs=1e-12)
    assert dc.mutual_information(table, "y", given) == pytest.approx(whole - left, abs=1e-12)


def test_independent_grid():
    a, b = np.divmod(np.arange(1600), 40)
    grid = {"a": a, "b": b}
    assert dc.conditional_entropy(grid, "a", "b") == pytest.approx(math.log(40), abs=1e-13)
    assert dc.conditional_entropy(grid, "a", "b", base=40) == pytest.approx(1, abs=1e-13)
    assert 0 <= dc.mutual_information(grid, "a", "b") < 1e-13


def test_a_determined_target_has_exactly_no_entropy():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 500, 100_000)
    table = dc.Table({"x": x, "y": x % 7}, weights=rng.random(len(x)))
    assert dc.conditional_entropy(table, "y", "x") == 0


def test_several_target_columns_are_their_joint_state():
    data = nominal_table(3)
    data["z"] = [row % 3 for row in range(len(data["y"]))]
    joined = data | {"y": [f"{y}/{z}" for y, z in zip(data["y"], data["z"], strict=True)]}
    expected = oracle.conditional_entropy(joined, ["c0"])
    assert dc.conditional_entropy(data, ["y", "z"], "c0") == pytest.approx(expected, abs=1e-12)
