"""A Dask table gives the in-memory answer, which the other tests hold against oracles."""

from collections import defaultdict

import dask
import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.table.spread import census, survey, tallies, tuple_counts
from discerna.table.target import read_target
from tests.spread.frames import (
    COUNTING,
    CUTTING,
    RANGES,
    answer,
    measurements,
    of_pieces,
    scattered,
)
from tests.tables import nominal_table, numeric_table

ON_FEW_VALUES = COUNTING | CUTTING | RANGES


@pytest.mark.parametrize("name", ON_FEW_VALUES)
def test_tables_of_few_values_however_partitioned(name, monkeypatch):
    for seed in range(6):
        frame = pd.DataFrame(nominal_table(seed))
        monkeypatch.setattr(tallies, "_COUNTS_A_TASK", [10**6, 500][seed % 2])
        search = ON_FEW_VALUES[name]
        assert answer(search, scattered(frame, seed), "y") == answer(search, frame, "y")


@pytest.mark.parametrize("name", CUTTING | RANGES)
def test_small_tables_of_measurements(name):
    for seed in range(5):
        frame, search = pd.DataFrame(numeric_table(seed)), ON_FEW_VALUES[name]
        assert answer(search, scattered(frame, seed), "y") == answer(search, frame, "y")


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("name", CUTTING | RANGES)
def test_many_values_with_the_same_candidates(name, listed, monkeypatch):
    if not listed:
        monkeypatch.setattr(survey, "MOST_LISTED_NUMBERS", 300)
    frame, search = measurements(1500), ON_FEW_VALUES[name]
    spread = scattered(frame, 1)
    if name in RANGES:
        assert answer(search, spread, "y") == answer(search, frame, "y")
    elif listed:
        expected = answer(search, frame, "y", candidates=12)
        assert answer(search, spread, "y", candidates=12) == expected
    else:
        assert answer(search, spread, "y") == answer(search, frame, "y", candidates=254)


@pytest.mark.parametrize("listed", [10**5, 300])
def test_medians_of_goals_are_exact(listed, monkeypatch):
    monkeypatch.setattr(survey, "MOST_LISTED_NUMBERS", listed)
    frame = measurements(9000)
    options = {"maximize": ["normal", "y"], "minimize": "spiked", "max_depth": 2, "candidates": 9}
    expected = answer(dc.grow_forest, frame, **options)
    assert answer(dc.grow_forest, scattered(frame, 2), **options) == expected


@pytest.mark.parametrize("method", ["discernibility", "mdlp", "width", "quantile"])
def test_fixed_cuts_between_candidates(method, monkeypatch):
    monkeypatch.setattr(survey, "MOST_LISTED_NUMBERS", 300)
    frame = measurements(800)
    options = {"method": method, "candidates": 5, "fixed": {"normal": [-99, 0.123]}, "bins": 4}
    expected = answer(dc.find_cuts, frame, "y", **options)
    assert answer(dc.find_cuts, scattered(frame, 3), "y", **options) == expected


@pytest.mark.parametrize("name", ON_FEW_VALUES)
def test_a_prepared_table_with_weights_and_nominal_numbers(name):
    frame = pd.DataFrame(nominal_table(7))
    frame["w"] = np.random.default_rng(0).integers(0, 4, len(frame))
    tables = [dc.Table(own, weights="w", nominal="c0") for own in (scattered(frame, 1), frame)]
    found, expected = (answer(ON_FEW_VALUES[name], table, "y") for table in tables)
    assert found == expected


def test_tuples_on_every_kernel_path(path):
    rng = np.random.default_rng(0)
    sizes = [1, 2, 3, 3, 5, 20, 300]
    frame = pd.DataFrame({f"c{j}": rng.integers(0, size, 6000) for j, size in enumerate(sizes)})
    frame["y"] = (frame["c1"] + frame["c2"] * frame["c4"]) % 3
    expected = answer(dc.search_tuples, frame, "y", max_size=4, top=50)
    assert answer(dc.search_tuples, scattered(frame, 7), "y", max_size=4, top=50) == expected


def test_states_too_many_to_gather_are_shuffled(monkeypatch):
    monkeypatch.setattr(census, "_MOST_GATHERED", 0)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 9, (300, 45))).add_prefix("c")
    frame = pd.concat([frame, frame[:40]]).assign(y=rng.integers(0, 3, 340))
    found, expected = (dc.find_reduct(own, "y") for own in (scattered(frame, 0), frame))
    assert found.to_json() == expected.to_json()
    assert found.separation.contradictions > 0


@pytest.mark.parametrize("width", [3, 45, 90])
@pytest.mark.parametrize("distinct", [2, 150, 5000])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_shuffled_census_counts_as_a_dict_does(width, distinct, weighted, monkeypatch):
    monkeypatch.setattr(census, "_MOST_GATHERED", 0)
    rng = np.random.default_rng(width + distinct)
    states = rng.integers(0, 9, (distinct, width))
    # These differ in only one of their words.
    states[::2, :-1], states[1::4, 1:] = 0, 0
    rows = states[rng.integers(0, distinct, 400)]
    labels, weights = rng.integers(0, 3, 400), rng.integers(1, 2 + 3 * weighted, 400)
    counts = defaultdict(lambda: np.zeros(3))
    for row, label, weight in zip(rows, labels, weights, strict=True):
        counts[tuple(row)][label] += weight
    pairs = sum((own.sum() ** 2 - own @ own) / 2 for own in counts.values())

    frame = pd.DataFrame(rows).add_prefix("c").assign(y=labels, w=weights)
    table = dc.Table(scattered(frame, 0), weights="w" if weighted else None)
    codings = [table.column(f"c{j}").coding for j in range(width)]
    errors = sum(own.sum() - own.max() for own in counts.values())
    assert census.census(read_target(table, "y").root, codings) == (len(counts), pairs, errors)


@pytest.mark.parametrize("name", ON_FEW_VALUES)
def test_the_same_answer_without_the_shortcuts_for_few_counts(name, monkeypatch):
    monkeypatch.setattr(tallies, "_MOST_DENSE_CELLS", 0)
    monkeypatch.setattr(tuple_counts, "_FEW_PAIR_CELLS", 0)
    frame = pd.DataFrame(nominal_table(7))
    found, expected = (
        answer(ON_FEW_VALUES[name], own, "y") for own in (scattered(frame, 1), frame)
    )
    assert found == expected


def test_a_joint_target_and_a_series_as_the_target():
    frame = pd.DataFrame(nominal_table(3)).assign(z=lambda own: own["y"] % 2 == 0)
    spread = scattered(frame, 0)
    assert answer(dc.decompose, spread, ["y", "z"]) == answer(dc.decompose, frame, ["y", "z"])
    for pick in (lambda own: own["y"], lambda own: (own["y"] > 0).rename("high")):
        found, expected = (answer(dc.search_tuples, own, pick(own)) for own in (spread, frame))
        assert found == expected


def test_partitions_that_disagree_on_a_columns_type():
    first = {"n": [1, 2], "word": [None, None], "flag": [True, False], "day": ["2024-01-01"] * 2}
    second = {
        "n": [2.0, None],
        "word": ["a", "b"],
        "flag": [None, True],
        "day": ["2024-01-01T05"] * 2,
    }
    pieces = [pd.DataFrame(own).astype({"day": "M8[s]", "word": object}) for own in (first, second)]
    pieces[0]["kind"], pieces[1]["kind"] = pd.Categorical(["u", "t"]), pd.Categorical(["v", "u"])
    with dask.config.set({"dataframe.convert-string": False}):
        assert dc.histogram(of_pieces(pieces)) == dc.histogram(pd.concat(pieces))


def test_ordered_categories_keep_their_order():
    sizes = pd.Categorical(list("SMLXSMLX"), list("SMLX"), ordered=True)
    frame = pd.DataFrame({"size": sizes, "y": [0, 0, 1, 1] * 2})
    assert dc.find_cuts(scattered(frame, 0), "y")["size"].tolist() == ["M"]
    assert answer(dc.find_rules, scattered(frame, 0), "y", goal=1) == answer(
        dc.find_rules, frame, "y", goal=1
    )
