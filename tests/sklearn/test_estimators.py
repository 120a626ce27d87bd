import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import discerna.sklearn as adapters

ESTIMATORS = [getattr(adapters, name) for name in adapters.__all__]
CLASSIFIERS = [kind for kind in ESTIMATORS if kind.__name__.endswith("Classifier")]


@parametrize_with_checks(
    [kind() for kind in ESTIMATORS]
    + [adapters.Discretizer("quantile", encode="onehot"), adapters.RuleClassifier(method="ranges")]
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def mixed(seed, rows=600):
    """`colour` is right 95% of the time, and `id` names every row."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(["no", "yes"], rows)
    frame = pd.DataFrame(
        {
            "id": [f"row {seed} {row}" for row in range(rows)],
            "number": rng.permutation(rows),
            "colour": np.where((labels == "yes") ^ (rng.random(rows) < 0.05), "red", "blue"),
            "size": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "shape": rng.choice(np.array(["round", "flat", None]), rows),
            "day": np.datetime64("2024-01-01")
            + np.timedelta64(1, "D") * rng.integers(0, 300, rows),
        }
    )
    return frame, labels


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("container", [lambda frame: frame, pl.from_pandas])
def test_classifiers_generalize_from_a_mixed_frame(kind, container):
    (frame, labels), (new, truth) = mixed(0), mixed(1)
    fitted = pickle.loads(pickle.dumps(kind().fit(container(frame), labels)))
    assert fitted.score(container(new), truth) > 0.92
    assert "colour" in str(fitted.model_)
    rows = fitted.cuts_.apply(new) if hasattr(fitted, "cuts_") else new
    assert (fitted.model_.predict(rows) == fitted.predict(container(new))).all()


@pytest.mark.parametrize(
    "selector",
    [
        adapters.TupleSelector(1),
        adapters.InformationSelector(1),
        adapters.ReductSelector(tolerance=0.15),
    ],
)
def test_an_id_does_not_beat_a_good_column(selector):
    frame, labels = mixed(0)
    kept = selector.set_output(transform="pandas").fit_transform(frame, labels)
    pd.testing.assert_frame_equal(kept, frame[["colour"]])


def test_a_pair_that_matters_only_together_survives_binning():
    matrix = np.random.default_rng(0).uniform(-1, 1, (2000, 8))
    selector = adapters.TupleSelector(2).fit(matrix, matrix[:, 2] * matrix[:, 6] > 0)
    assert selector.get_feature_names_out().tolist() == ["x2", "x6"]


def test_the_goal_defaults_to_the_last_class():
    frame, labels = mixed(0)
    goals = [
        adapters.RuleClassifier(goal).fit(frame, labels).model_.goal.label for goal in (None, "no")
    ]
    assert goals == ["yes", "no"]


def test_a_pipeline_in_a_grid_search():
    pipeline = make_pipeline(adapters.Discretizer(encode="onehot"), LogisticRegression())
    search = GridSearchCV(pipeline, {"discretizer__method": ["mdlp", "quantile"]}, cv=3).fit(
        *mixed(0)
    )
    assert search.score(*mixed(1)) > 0.92


@pytest.mark.parametrize(
    ("encode", "names", "first_and_last"),
    [
        ("ordinal", ["x", "kind"], [[0, 0], [-1, -1]]),
        ("label", ["x", "kind"], [["x <= 3", "p"], [None, None]]),
        ("onehot", ["x: x <= 3", "x: x > 3", "kind: p", "kind: q"], [[1, 0, 1, 0], [0, 0, 0, 0]]),
    ],
)
def test_the_discretizers_encodings_and_their_inverse(encode, names, first_and_last):
    frame = pd.DataFrame({"x": [1, 2, 4, 8, None], "kind": ["p", "q", "p", "q", None]})
    fitted = adapters.Discretizer("quantile", bins=2, encode=encode).fit(frame)
    encoded = fitted.transform(frame)
    assert (fitted.get_feature_names_out().tolist(), encoded[::4].tolist()) == (
        names,
        first_and_last,
    )
    restored = fitted.inverse_transform(encoded)
    assert restored[:4].tolist() == [[2, "p"], [2, "q"], [5.5, "p"], [5.5, "q"]]
    assert pd.isna(restored[4]).all()


def test_importing_discerna_loads_no_extra():
    extras = {"sklearn", "matplotlib", "pyarrow", "pandas", "highspy", "tqdm", "chardet"}
    code = f"import sys, discerna; print({extras} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("method", ["mdlp", "quantile", "width", "discernibility", "natural"])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("classes", [[0] * 6, [0, 0, 0, 1, 1, 1], [1, 0, 0, 0, 0, 1]], ids=str)
def test_the_inverse_after_infinities_lies_in_its_bin(method, dtype, classes):
    matrix = np.tile(np.array([-np.inf, 1, 2, 3, 4, np.inf], dtype), 20)[:, None]
    fitted = adapters.Discretizer(method).fit(matrix, classes * 20)
    bins = fitted.transform(matrix)
    restored = fitted.inverse_transform(bins)
    assert np.isfinite(restored[np.isfinite(matrix)]).all()
    assert fitted.transform(restored).tolist() == bins.tolist()


def test_the_outer_bins_end_at_the_finite_extremes():
    fitted = adapters.Discretizer("quantile", bins=2).fit([[-np.inf], [1], [3], [5], [9], [np.inf]])
    assert fitted.inverse_transform([[0], [1]]).tolist() == [[2.5], [6.5]]
