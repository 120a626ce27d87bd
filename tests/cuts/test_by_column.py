import math

import numpy as np
import pytest
from sklearn import datasets

import discerna as dc
from discerna.cuts.merging import chi_squared_bar
from tests.oracles import discretizers as oracle
from tests.oracles.discernibility import listed, lowered
from tests.tables import numeric_table, weights_for

IRIS = datasets.load_iris(return_X_y=True)
METHODS = ["mdlp", "gini", "chimerge", "oner", "width", "quantile", "natural"]


def as_lists(cuts):
    return [cuts[name].tolist() for name in cuts]


@pytest.mark.parametrize("method", ["mdlp", "gini", "chimerge", "oner"])
@pytest.mark.parametrize("seed", range(24))
def test_methods_match_their_oracles(method, seed):
    table = numeric_table(seed, most_rows=120, most_columns=1)
    data = {"x": table["x0"], "y": table["y"]}
    weights = weights_for(data, seed)
    cuts = dc.find_cuts(dc.Table(data, weights=weights), "y", method=method)
    if weights is not None and isinstance(weights[0], float):
        weights = (weights / np.mean(weights)).tolist()
    expected = getattr(oracle, method)(data, weights or [1] * len(data["y"]))
    assert [lowered(data, cut)[1] for cut in listed(cuts)] == expected


@pytest.mark.parametrize(("classes", "values"), [(4, 20), (7, 20), (64, 12), (200, 8)])
def test_chimerge_matches_its_oracle_on_many_classes(classes, values):
    rng = np.random.default_rng(classes)
    y = np.append(np.arange(classes), rng.integers(0, classes, 100))
    data = {"x": ((y + rng.integers(0, 3, len(y))) % values / 2).tolist(), "y": y.tolist()}
    cuts = dc.find_cuts(data, "y", method="chimerge", bins=3)
    expected = oracle.chimerge(data, [1] * len(y), least=3)
    assert [lowered(data, cut)[1] for cut in listed(cuts)] == expected


def test_mdlp_as_weka_and_orange_give_it(n_jobs):
    cuts = dc.find_cuts(*IRIS, method="mdlp", n_jobs=n_jobs)
    assert as_lists(cuts) == [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]
    for name, count in [("wine", 24), ("breast_cancer", 61), ("digits", 137)]:
        table = getattr(datasets, f"load_{name}")(return_X_y=True)
        assert dc.find_cuts(*table, method="mdlp").count == count


def test_chimerge_as_r_and_toad_give_it():
    bins = dc.find_cuts(*IRIS, method="chimerge").apply(IRIS[0]).to_numpy()
    lowest = [
        [x[b == n].min() for n in np.unique(b)] for x, b in zip(IRIS[0].T, bins.T, strict=True)
    ]
    assert lowest == [
        [4.3, 4.9, 5.0, 5.5, 5.8, 6.3, 7.1],
        [2.0, 2.5, 2.9, 3.0, 3.4],
        [1.0, 3.0, 4.8, 5.2],
        [0.1, 1.0, 1.4, 1.8],
    ]
    assert [len(cuts) for cuts in as_lists(dc.find_cuts(*IRIS, method="chimerge", bins=5))] == [
        4
    ] * 4


@pytest.mark.parametrize("freedom", [1, 2, 9, 999])
@pytest.mark.parametrize("alpha", [0.5, 0.1, 1e-6])
def test_the_chi_squared_bar(alpha, freedom):
    from scipy.stats import chi2

    assert chi_squared_bar(alpha, freedom) == pytest.approx(chi2.isf(alpha, freedom), rel=1e-9)


def test_oner_as_weka_gives_it():
    assert dc.find_cuts(*IRIS, method="oner")["x3"].tolist() == [0.8, 1.75]


def test_width_and_quantile():
    assert dc.find_cuts(IRIS[0], method="width")["x0"].tolist() == [5.02, 5.74, 6.46, 7.18]
    assert dc.find_cuts({"x": range(11)}, method="width", bins=4)["x"].tolist() == [2.5, 5, 7.5]
    squares = {"x": np.arange(100) ** 2}
    binned = dc.find_cuts(squares, method="quantile", bins=4).apply(squares)
    assert np.bincount(binned["x"]).tolist() == [25] * 4
    tied = {"x": [0, 1, 2, *[9] * 50]}
    assert dc.find_cuts(tied, method="quantile", bins=2)["x"].tolist() == [5.5]


@pytest.mark.parametrize("method", ["width", "quantile"])
def test_fewer_values_than_bins_gives_a_bin_a_value(method):
    assert dc.find_cuts({"x": [1, 1, 5]}, method=method, bins=3)["x"].tolist() == [3]
    assert dc.find_cuts({"x": [0.05, 0.05, 0.95]}, method=method, bins=10)["x"].tolist() == [0.5]


def test_the_3_4_5_rule_on_han_and_kambers_profits():
    profits = {"x": [-351_976, *[-159_876] * 9, *[500_000] * 80, *[1_838_761] * 9, 4_700_896]}
    assert dc.find_cuts(profits, method="natural")["x"].tolist() == [0, 1e6, 2e6]
    deeper = dc.find_cuts(profits, method="natural", depth=2)["x"] / 1e5
    assert deeper.tolist() == [-3, -2, -1, *range(0, 21, 2), 30, 40]
    sevens = {"x": np.linspace(0, 0.7, 100)}
    assert dc.find_cuts(sevens, method="natural", sevens="2-3-2")["x"].tolist() == [0.2, 0.5]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(6))
def test_a_cap_a_smallest_bin_and_fixed_cuts_work_together(method, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=600).round(seed % 3 + 1)
    data = {"x": x, "y": np.sin(5 * x) + rng.normal(size=600) / 4 > 0}
    bins = 3 + seed
    cuts = dc.find_cuts(data, "y", method=method, bins=bins, min_bin_size=40, fixed={"x": [0.123]})
    assert 0.123 in cuts["x"]
    assert len(cuts["x"]) < bins
    assert np.bincount(cuts.apply(data)["x"], minlength=len(cuts["x"]) + 1).min() >= 40


@pytest.mark.parametrize("method", METHODS)
def test_fixed_cuts_stay_even_where_they_part_nothing(method):
    fixed = [-50, 0.01, 0.02, 99]
    cuts = dc.find_cuts(
        *IRIS, method=method, columns="x0", bins=6, min_bin_size=5, fixed={"x0": fixed}
    )
    assert set(fixed) <= set(cuts["x0"])
    assert len(cuts["x0"]) <= 5


def test_the_table_of_a_column():
    data = {"x": [1, 1, 1, 2, 2, 2, 2, None], "y": list("aababbbb")}
    cuts = dc.find_cuts(data, "y", method="gini")
    table = cuts.table("x")
    assert table.labels == ("x <= 1.5", "x > 1.5", "x is missing")
    assert table.counts.tolist() == [[2, 1], [1, 3], [0, 1]]
    shares = [(2 / 3, 1 / 5), (1 / 3, 3 / 5), (0.5 / 3, 1.5 / 5)]
    assert table.weight_of_evidence == pytest.approx([math.log(a / b) for a, b in shares])
    assert table.information_value == pytest.approx(
        sum((a - b) * math.log(a / b) for a, b in shares)
    )
    assert "Information value: 0.797" in str(table)
    assert cuts.apply(data, labels=True)["x"].tolist()[2::5] == ["x <= 1.5", None]
    with pytest.raises(ValueError, match="two classes, not 3"):
        _ = dc.find_cuts(*IRIS).table("x0").information_value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mdl"}, "method must be one of"),
        ({"method": "mdlp", "alpha": 0.1}, "'mdlp' has no option 'alpha'"),
        ({"method": "width", "bins": 0}, "bins must be"),
        ({"method": "width", "bins": 2, "fixed": {"x0": [5, 6]}}, "more than the 2 bins"),
        ({"fixed": {"x0": ["tall"]}}, "not all values of that column's kind"),
        ({"fixed": {"x9": [1]}}, "no column 'x9'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dc.find_cuts(*IRIS, **options)
