import pickle
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import discerna as dc
from discerna import sklearn as estimators
from tests.models import zoo

TIMES = pd.date_range("2024-01-01", periods=40, freq="h", tz="Asia/Tokyo").repeat(10)
ZONED = pd.DataFrame({"t": TIMES, "y": np.arange(400) >= 200})
NAIVE = ZONED.assign(t=TIMES.tz_localize(None))
REFUSAL = "'t' holds times without a zone.*tz_localize"


def after(prepare):
    return lambda data, target: dc.grow_tree(prepare(data, target).apply(data), target)


GROW = {
    "tree": dc.grow_tree,
    "coarse cuts": partial(dc.find_cuts, candidates=7),
    "decomposition": dc.decompose,
    "forest": partial(dc.grow_forest, goal=True),
    "rules": partial(dc.find_rules, goal=True),
    "ranges": partial(dc.find_rules, goal=True, method="ranges"),
    "cuts": dc.find_cuts,
    "groups": partial(dc.group_values, columns="t"),
    "binned tree": after(dc.find_cuts),
    "grouped tree": after(partial(dc.group_values, columns="t")),
}
CONTAINERS = {
    "arrow": pa.Table.from_pandas,
    "polars": pl.from_pandas,
    "pandas on arrow": partial(pd.DataFrame.convert_dtypes, dtype_backend="pyarrow"),
    "lists": partial(pd.DataFrame.to_dict, orient="list"),
    "category": lambda frame: frame.astype({"t": "category"}),
    "table": lambda frame: pickle.loads(pickle.dumps(dc.Table(frame).take(np.arange(400)))),
    "nominal": partial(dc.Table, nominal="t"),
    "back in pandas": lambda frame: dc.Table(frame).to_pandas(),
}


@pytest.mark.parametrize("name", GROW)
def test_a_model_of_zoned_times_takes_any_zone_but_not_none(name):
    grown = GROW[name](ZONED, "y")
    for model in (grown, dc.from_json(grown.to_json())):
        elsewhere = ZONED.assign(t=TIMES.tz_convert("America/Lima"))
        assert zoo.outputs(model, elsewhere) == zoo.outputs(grown, ZONED)
        assert "TIMESTAMPTZ" in str(model.to_sql())
        with pytest.raises(ValueError, match=REFUSAL):
            zoo.outputs(model, NAIVE)


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_shows_its_zone(container):
    held = CONTAINERS[container]
    tree = dc.grow_tree(held(ZONED), "y")
    assert tree.predict(held(ZONED)).tolist() == ZONED.y.tolist()
    with pytest.raises(ValueError, match=REFUSAL):
        tree.predict(held(NAIVE))


def test_files_dask_and_estimators_keep_the_zone(tmp_path):
    ZONED.to_csv(tmp_path / "t.csv", index=False)
    ZONED.to_parquet(tmp_path / "t.parquet")
    files = [dc.read_table(tmp_path / name) for name in ("t.csv", "t.parquet")]
    for data in (*files, dd.from_pandas(ZONED, npartitions=3)):
        cuts = dc.find_cuts(data, "y")
        assert np.asarray(cuts.apply(data)["t"]).tolist() == ZONED.y.tolist()
        with pytest.raises(ValueError, match=REFUSAL):
            cuts.apply(NAIVE)
    unnamed = ZONED[["t"]].set_axis([0], axis=1)
    fitted = estimators.FrugalTreeClassifier().fit(unnamed, ZONED.y)
    assert fitted.predict(unnamed.set_axis([1], axis=1)).tolist() == ZONED.y.tolist()


def test_missing_times_need_no_zone():
    tree = dc.grow_tree(ZONED, "y")
    for t in ([None], np.array(["NaT"], "M8[s]")):
        assert (
            tree.predict({"t": t}).tolist()
            == tree.predict({"t": TIMES[:0].insert(0, None)}).tolist()
        )
