"""On workers that are separate processes, reached over loopback."""

import os
import signal
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import discerna as dc
from discerna.table.spread import census, survey
from discerna.table.spread.parts import SpreadParts
from tests.spread.frames import COUNTING, CUTTING, RANGES, answer, measurements
from tests.tables import nominal_table

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=tmp_path_factory.mktemp("workers"),
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def as_parquet(frame, folder):
    for at, rows in enumerate(np.array_split(np.arange(len(frame)), 4)):
        frame.iloc[rows].to_parquet(folder / f"{at}.parquet", index=False)
    return dd.read_parquet(folder)


@pytest.fixture(scope="module")
def nominal(client, tmp_path_factory):
    frame = pd.DataFrame(nominal_table(7, most_rows=3000))
    return frame, as_parquet(frame, tmp_path_factory.mktemp("nominal"))


@pytest.fixture
def trips(monkeypatch):
    """Counts the round trips. A function stored under a number runs before that trip."""
    made, add_up_all = {"count": 0}, SpreadParts.add_up_all

    def counted(parts, jobs):
        made["count"] += 1
        made.get(made["count"], list)()
        return add_up_all(parts, jobs)

    monkeypatch.setattr(SpreadParts, "add_up_all", counted)
    return made


@pytest.mark.parametrize("name", COUNTING | RANGES)
def test_nominal_parquet_gives_the_in_memory_answer(name, nominal):
    (frame, spread), search = nominal, (COUNTING | RANGES)[name]
    assert answer(search, spread, "y") == answer(search, frame, "y")


def test_measurements_in_parquet_give_it_for_the_same_candidates(client, tmp_path):
    frame = measurements(survey.MOST_LISTED_NUMBERS + 9000)
    table = dc.Table(as_parquet(frame, tmp_path))
    for name in CUTTING.keys() - {"discernibility"}:
        search = CUTTING[name]
        assert answer(search, table, "y") == answer(search, frame, "y", candidates=254), name
    tree = dc.grow_tree(frame, "y", max_depth=3)
    np.testing.assert_array_equal(tree.predict(table).compute(), tree.predict(frame))


def test_the_shuffle(nominal, monkeypatch):
    monkeypatch.setattr(census, "_MOST_GATHERED", 0)
    assert answer(dc.find_reduct, nominal[1], "y") == answer(dc.find_reduct, nominal[0], "y")


def test_partitions_are_read_once_and_a_level_is_one_trip(client, tmp_path, trips):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (4000, 30))).add_prefix("c")
    table = dc.Table(as_parquet(frame, tmp_path))
    for file in tmp_path.iterdir():
        file.unlink()
    by_entropy = partial(dc.search_tuples, rank="entropy")
    assert answer(by_entropy, table, "c0") == answer(by_entropy, frame, "c0")
    # The classes; three sizes; and for the two larger, the subsets of their best tuples.
    assert trips["count"] <= 6
    trips["count"] = 0
    assert answer(dc.search_tuples, table, "c0") == answer(dc.search_tuples, frame, "c0")
    # The classes are known by now, and the two larger sizes each count their doubtful tuples.
    assert trips["count"] <= 7


def test_partitions_survive_a_spill_to_disk(client, nominal):
    table = dc.Table(nominal[1])
    client.run(lambda dask_worker: [dask_worker.data.evict() for _ in list(dask_worker.data.fast)])
    assert sum(client.run(lambda dask_worker: len(dask_worker.data.slow)).values()) > 0
    assert answer(dc.decompose, table, "y") == answer(dc.decompose, nominal[0], "y")


@pytest.mark.parametrize(("name", "trip"), [("tuples", 3), ("decompose", 5), ("rules", 6)])
def test_the_same_answer_when_a_worker_is_killed(name, trip, client, nominal, trips):
    killed = []

    def kill_the_fullest_worker():
        held = client.run(lambda dask_worker: (len(dask_worker.data), os.getpid()))
        killed.append(max(held.values()))
        os.kill(killed[0][1], signal.SIGKILL)

    client.wait_for_workers(2, timeout=60)
    trips[trip], search = kill_the_fullest_worker, (COUNTING | CUTTING)[name]
    assert answer(search, nominal[1], "y") == answer(search, nominal[0], "y")
    assert killed[0][0] > 0
