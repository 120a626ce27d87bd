import numpy as np
import pytest

import discerna as dc
from discerna.information import selection
from tests.oracles import information as oracle
from tests.tables import inputs, nominal_table, weights_for

METHODS = ["jmi", "cmim", "mrmr", "joint"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(12))
def test_plain_scores_match_the_definitions(seed, method, path):
    data = nominal_table(seed, most_columns=7)
    weights, names = weights_for(data, seed), inputs(data)

    def shared(columns, other="y"):
        whole, given = (
            oracle.conditional_entropy(data | {"y": data[other]}, c, weights) for c in ([], columns)
        )
        return whole - given

    def score(name, chosen):
        if not chosen or method == "joint":
            return shared([name, *chosen])
        if method == "mrmr":
            return shared([name]) - np.mean([shared([name], other) for other in chosen])
        if method == "jmi":
            return sum(shared([name, other]) for other in chosen)
        return min(shared([name, other]) - shared([other]) for other in chosen)

    table = dc.Table(data, weights=weights)
    found = dc.select_columns(table, "y", k=4, method=method, correct=False, columns=names)
    assert len(found.columns) == min(4, len(names))
    for step, name in enumerate(found.columns):
        chosen = found.columns[:step]
        scores = {own: round(score(own, chosen), 10) for own in names if own not in chosen}
        assert (name, found.scores[step]) == (
            max(scores, key=scores.get),
            pytest.approx(scores[name], abs=1e-9),
        )
    expected = {name: shared([name]) for name in names}
    assert dc.column_information(table, "y", columns=names) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("rows", [40, 5000])
def test_a_row_id_does_not_beat_a_column_that_is_95_percent_right(rows, classes, method):
    labels = np.arange(rows) % classes
    data = {"id": np.arange(rows), "good": np.where(np.arange(rows) % 21 == 3, 0, labels)}
    options = {"method": method, "columns": list(data)}
    assert dc.select_columns(data, labels, alpha=None, **options).columns == ("good", "id")
    assert dc.select_columns(data, labels, correct=False, **options).columns == ("id", "good")


@pytest.mark.parametrize("most_dense", [0, 1 << 22])
def test_column_information_of_narrow_and_wide_columns(most_dense, n_jobs, monkeypatch):
    monkeypatch.setattr(selection, "_MOST_DENSE_CELLS", most_dense)
    rng = np.random.default_rng(0)
    matrix = rng.integers(0, [1, 2, 3, 2, 700, 5, 4, 2, 2, 2, 2, 2], (9000, 12))
    target = (matrix[:, 2] + matrix[:, 5] * matrix[:, 1]) % 3
    found = dc.column_information(matrix, target, n_jobs=n_jobs)
    expected = {name: dc.mutual_information(matrix, target, name) for name in found}
    assert found == pytest.approx(expected, abs=1e-13)
    assert found["x0"] == 0
