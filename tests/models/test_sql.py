import sqlite3
from contextlib import closing
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import discerna as dc
from tests.models import zoo

MODELS = zoo.models()
ROWS = pd.concat([zoo.table(), zoo.table(300, shift=500, words=[*zoo.WORDS, "unseen"])])


def run(engine, expression, frame):
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    with closing(engine.connect(":memory:")) as database:
        if engine is sqlite3:
            frame.to_sql("t", database, index=False)
        else:
            database.register("t", frame)
        return [value for (value,) in database.execute(f"SELECT {expression} FROM t").fetchall()]


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
@pytest.mark.parametrize("name", MODELS)
def test_sql_gives_what_the_model_does(name, engine):
    model = MODELS[name]
    expressions = model.to_sql()
    if name in ("reduct", "selection", "tuples"):
        for column, expression in expressions.items():
            assert run(engine, expression, ROWS) == run(engine, "*", ROWS[[column]])
        return
    for output, expected in zoo.outputs(model, ROWS).items():
        assert run(engine, expressions[output] if output else expressions, ROWS) == expected


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
@pytest.mark.parametrize(
    "x",
    [
        [0.3, np.nextafter(0.3, 1)],
        [-np.inf, -1e308],
        np.array([0.1, np.nextafter(np.float32(0.1), 1)], "f4"),
        np.array(["2024-01-01", "2024-01-02"], "M8[s]"),
        np.array(["2024-01-01T00:00:00.5", "2024-01-01T00:00:00.500001"], "M8[us]"),
    ],
)
def test_neighbouring_values_stay_apart(x, engine):
    frame = pd.DataFrame({"x": x})
    rule = dc.find_rules(frame, [1, 0], goal=1)[0]
    assert run(engine, rule.where_sql(), frame) == [1, 0]
    assert run(engine, f"NOT {rule.where_sql()}", frame) == [0, 1]


@pytest.mark.parametrize("missing_goes_with", [1.0, 3.0, None])
@pytest.mark.parametrize("name", ["tree", "decomposition", "forest", "cuts", "groups"])
def test_nan_is_missing_in_duckdb_too(name, missing_goes_with):
    x = np.array([1, 2, 3, np.nan])
    data, labels = pa.table({"x": x}), (x == missing_goes_with) | np.isnan(x)
    model = {
        "tree": dc.grow_tree,
        "decomposition": dc.decompose,
        "forest": partial(dc.grow_forest, goal=True),
        "cuts": dc.find_cuts,
        "groups": partial(dc.group_values, columns="x"),
    }[name](data, labels)
    ((output, expected),) = zoo.outputs(model, data).items()
    expression = model.to_sql()[output] if output else model.to_sql()
    assert [value for (value,) in duckdb.from_arrow(data).select(expression).fetchall()] == expected


@pytest.mark.parametrize("engine", [sqlite3, duckdb])
def test_a_deep_tree_and_several_targets(engine):
    frame = pd.DataFrame({"x": range(120), "a": np.arange(120) % 2, "b": np.arange(120) % 3 == 0})
    expressions = dc.grow_tree(frame, ["a", "b"], criterion="gini").to_sql()
    assert {name: run(engine, own, frame) for name, own in expressions.items()} == frame[
        ["a", "b"]
    ].to_dict("list")
