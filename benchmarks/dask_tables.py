"""Parquet tables on a local Dask cluster of two processes, with 2 GB and one thread each."""

import multiprocessing
import os
import resource
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

import discerna as dc
from benchmarks.harness import Figure, Timed, race, slowdown, speedup, timed

_FILE_ROWS = 1_000_000


@contextmanager
def parquet(rows: int, floats: bool = False) -> Iterator[str]:
    """20 columns of 4 values, or of floats, of which three nearly determine the class."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with tempfile.TemporaryDirectory() as folder:
        for at in range(rows // _FILE_ROWS):
            rng, shape = np.random.default_rng(at), (20, _FILE_ROWS)
            x = 4 * rng.random(shape, np.float32) if floats else rng.integers(0, 4, shape, np.int8)
            y = (x[3] + x[7] + x[11] > 4 + floats) ^ (rng.random(_FILE_ROWS) < 0.05)
            columns = {f"x{j}": own for j, own in enumerate(x)} | {"y": y.view(np.int8)}
            pq.write_table(pa.table(columns), f"{folder}/{at}.parquet", use_dictionary=not floats)
        yield folder


@contextmanager
def cluster(memory: str = "2GB") -> Iterator[Any]:
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=memory, **options) as own,
        Client(own) as client,
    ):
        yield client


def on_dask(search: Callable[..., Any], folder: str) -> Any:
    import dask.dataframe as dd

    return search(dd.read_parquet(folder), "y")


def in_memory(search: Callable[..., Any], folder: str) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pa.set_cpu_count(2)
    return search(pq.read_table(folder).to_pandas(), "y", n_jobs=2)


def groupby_pairs(frame: Any, target: str) -> list[float]:
    """The entropies of the best tuples of one and two columns, by Dask's own groupby."""
    import dask

    frame = frame.persist()
    names = [name for name in frame.columns if name != target]
    entropies = []
    for size in (1, 2):
        asked = (frame.groupby([*own, target]).size() for own in combinations(names, size))
        for counts in dask.compute(*asked):
            given = counts.groupby(level=list(range(size))).transform("sum")
            entropies.append(float((counts * np.log(given / counts)).sum() / counts.sum()))
    return sorted(entropies)[:10]


def dask_groupby() -> Iterator[Figure]:
    with parquet(20_000_000) as folder, cluster():
        pairs = partial(dc.search_tuples, max_size=2, rank="entropy")
        ours = timed(partial(on_dask, pairs, folder), 4)
        theirs = timed(partial(on_dask, groupby_pairs, folder))
    np.testing.assert_allclose([t.entropy for t in ours.result], theirs.result, rtol=1e-12)
    yield speedup("Dask, all pairs, 20M x 20", ours, theirs, "Dask's groupby", 20)


def _outcome(model: Any) -> str:
    return model.to_text() if isinstance(model, dc.Cuts) else model.to_json()


def dask_overhead() -> Iterator[Figure]:
    on_codes = {
        "tuples": dc.search_tuples,
        "selection": dc.select_columns,
        "decompose": partial(dc.decompose, max_splits=20),
        "reduct": partial(dc.find_reduct, tolerance=0.01),
        "rules": partial(dc.find_rules, goal=1),
    }
    on_floats = {
        "quantile": partial(dc.find_cuts, method="quantile"),
        "mdlp": partial(dc.find_cuts, method="mdlp", candidates=254),
        "greedy cuts": partial(dc.find_cuts, max_cuts=8, candidates=254),
        "forest": partial(dc.grow_forest, goal=1, candidates=254),
    }
    for floats, searches in enumerate([on_codes, on_floats]):
        with parquet(20_000_000, bool(floats)) as folder, cluster("8GB" if floats else "2GB"):
            for name, search in searches.items():
                ours, theirs = race(
                    *(partial(run, search, folder) for run in (on_dask, in_memory)), 12
                )
                assert _outcome(ours.result) == _outcome(theirs.result)
                work = f"Dask, {name}, 20M x 20 {'floats' if floats else 'codes'}"
                yield slowdown(work, ours, theirs, "two threads in memory", 1.5)


def _large_search(folder: str) -> tuple[Timed, int, int]:
    with cluster() as client:
        pids = client.run(os.getpid)
        found = timed(partial(on_dask, dc.search_tuples, folder), 1e-9)
        assert client.run(os.getpid) == pids, "a worker was restarted"
        return found, _peak(), max(client.run(_peak).values())


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def dask_large() -> Iterator[Figure]:
    # A client of its own, so that its peak memory is that of this search alone.
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"))
    with parquet(100_000_000) as folder, fresh:
        (seconds, best), client, worker = fresh.submit(_large_search, folder).result()
    assert best[0].columns == ("x11", "x3", "x7")
    detail = f"all triples in {seconds:.1f} s; the larger worker peaked at {worker:,} MB"
    yield Figure("Dask, 100M x 20, client's peak MB", client, 500, detail, at_most=True)


BENCHMARKS = [dask_groupby, dask_overhead, dask_large]
