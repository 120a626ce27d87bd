import numpy as np
import pytest

import discerna as dc
from tests.oracles import information as oracle
from tests.tables import inputs, nominal_table, rows_of, weights_for


@pytest.mark.parametrize("seed", range(30))
def test_counting_and_reducing_match_the_oracle(seed):
    data = nominal_table(seed)
    weights, names = weights_for(data, seed), list(data)
    counts = dc.histogram(dc.Table(data, weights=weights), names)
    assert counts.to_dict() == pytest.approx(oracle.histogram(data, names, weights))
    assert counts.size == pytest.approx(sum(weights or [len(data["y"])]))
    for some in ([], names[::-2]):
        assert counts.reduce(some).to_dict() == pytest.approx(oracle.histogram(data, some, weights))


@pytest.mark.parametrize("seed", range(10))
def test_histograms_of_parts_add_up(seed):
    data = nominal_table(seed)
    head, tail = rows_of(data, range(3)), rows_of(data, range(3, len(data["y"])))
    assert dc.histogram(head) + dc.histogram(tail, list(data)[::-1]) == dc.histogram(data)


def test_dense_form_follows_the_sorted_domains():
    counts = dc.histogram({"a": ["q", "p", None, "q"], "b": [5, 2, 2, 5]})
    assert (counts.domain("a"), counts.domain("b")) == (["p", "q", None], [2, 5])
    assert counts.to_numpy().tolist() == [[1, 0], [0, 2], [1, 0]]


def test_memory_follows_the_states_seen():
    matrix = np.random.default_rng(0).integers(0, 200, (2000, 70))
    counts = dc.histogram(np.vstack([matrix, matrix[:10]]))
    assert sorted(counts.to_dict().values()) == [1] * 1990 + [2] * 10
    assert list(counts.to_dict()) == sorted(map(tuple, matrix.tolist()))
    with pytest.raises(ValueError, match="use to_dict"):
        counts.to_numpy()


def test_a_histogram_serves_as_weighted_rows():
    data = nominal_table(4)
    options = {"columns": inputs(data)}
    assert dc.search_tuples(dc.histogram(data), "y", **options) == dc.search_tuples(
        data, "y", **options
    )


def test_no_rows_make_an_empty_histogram():
    counts = dc.histogram({"a": []})
    assert (counts.size, counts.to_dict()) == (0, {})
    with pytest.raises(ValueError, match="empty"):
        counts.entropy()
