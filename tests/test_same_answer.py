"""The same table gives the same model, however it is arranged."""

import numpy as np
import pytest

import discerna as dc
from tests.tables import inputs, nominal_table, numeric_table, rows_of


def goal_forest(table, target, **options):
    return dc.grow_forest(table, maximize=target, **options)


SEARCHES = {
    "tuples": (nominal_table, dc.search_tuples, {}),
    "decompose": (nominal_table, dc.decompose, {"max_size": 2}),
    "cuts": (numeric_table, dc.find_cuts, {}),
    **{
        method: (numeric_table, dc.find_cuts, {"method": method})
        for method in ("local", "mdlp", "gini", "chimerge", "oner", "width", "quantile", "natural")
    },
    "entropy cuts": (numeric_table, dc.find_cuts, {"criterion": "entropy", "tolerance": 0.01}),
    "reduct": (nominal_table, dc.find_reduct, {}),
    "groups": (nominal_table, dc.group_values, {}),
    "tree": (numeric_table, dc.grow_tree, {"min_leaf_size": 2}),
    "oblique tree": (
        numeric_table,
        dc.grow_tree,
        {"criterion": "gini", "degree": 2, "max_depth": 2},
    ),
    "rules": (numeric_table, dc.find_rules, {"goal": 1}),
    "forest": (numeric_table, dc.grow_forest, {"goal": 1}),
    "polarized forest": (numeric_table, dc.grow_forest, {"goal": 1, "method": "polarize"}),
    "goal forest": (numeric_table, goal_forest, {}),
    "ranges": (numeric_table, dc.find_ranges, {"goal": 1, "edges": "quantile"}),
    "range rules": (numeric_table, dc.find_rules, {"goal": 1, "method": "ranges"}),
}


def model_text(name, data, weights=None):
    _, search, options = SEARCHES[name]
    return search(dc.Table(data, weights=weights), "y", columns=inputs(data), **options).to_text()


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("seed", range(8))
def test_row_and_column_order_do_not_matter(name, seed):
    data, rng = SEARCHES[name][0](seed, most_rows=150), np.random.default_rng(seed)
    weights = rng.random(len(data["y"])) if seed % 2 else np.ones(len(data["y"]))
    rows = rng.permutation(len(weights))
    shuffled = dict(reversed(rows_of(data, rows).items()))
    assert model_text(name, shuffled, weights[rows]) == model_text(name, data, weights)


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("seed", range(8))
def test_a_whole_weight_is_that_many_rows(name, seed):
    data = SEARCHES[name][0](seed, most_rows=150)
    weights = np.random.default_rng(seed).integers(0, 4, len(data["y"]))
    weights[:2] = 1
    repeated = rows_of(data, np.repeat(np.arange(len(weights)), weights))
    assert model_text(name, data, weights) == model_text(name, repeated)
