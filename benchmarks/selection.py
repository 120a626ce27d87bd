"""Mutual information and column selection."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import discerna as dc
from benchmarks.harness import Figure, Timed, speedup, timed
from benchmarks.information import entropies

RSCRIPT = Path(__file__).parents[1] / ".venv-r/bin/Rscript"
PRAZNIK = """
table <- as.data.frame(lapply(read.csv(commandArgs(TRUE)[1], header = FALSE), factor))
inputs <- table[-ncol(table)]
select <- function() praznik::%s(inputs, table[[ncol(table)]], k = 10, threads = 1)
cat(min(replicate(9, system.time(select())[["elapsed"]])), select()$selection - 1)
"""


def column_information() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    rows, target = rng.integers(0, 4, (1_000_000, 100), np.uint8), rng.integers(0, 2, 1_000_000)

    def bincount_loop(matrix: np.ndarray) -> np.ndarray:
        offsets = (4 * target).astype(np.uint8)
        return np.array([np.bincount(offsets + column, minlength=8) for column in matrix.T])

    for order, matrix in [("row", rows), ("column", np.asfortranarray(rows))]:
        ours = timed(partial(dc.column_information, matrix, target))
        theirs = timed(partial(bincount_loop, matrix))
        expected = dc.entropy({"y": target}) - entropies(theirs.result, 2)
        np.testing.assert_allclose(list(ours.result.values()), expected, atol=1e-12, rtol=0)
        yield speedup(f"mutual information, 1M x 100, {order}-major", ours, theirs, "bincount", 2)


def greedy_selection() -> Iterator[Figure]:
    if not RSCRIPT.exists():
        print("praznik: skipped; run `micromamba create -p ./.venv-r -c conda-forge r-praznik`")
        return
    rng = np.random.default_rng(0)
    matrix = rng.integers(0, 4, (100_000, 50), np.uint8)
    target = (matrix[:, :12] @ np.linspace(1, 2, 12) + rng.normal(size=100_000) > 27).astype(
        np.uint8
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        np.savetxt(path, np.column_stack([matrix, target]), "%d", ",")
        for method in ("jmi", "cmim"):
            command = [RSCRIPT, "-e", PRAZNIK.strip().replace("\n", "; ") % method.upper(), path]
            seconds, *chosen = subprocess.check_output(command, text=True).split()
            ours = timed(partial(dc.select_columns, matrix, target, k=10, method=method))
            assert set(ours.result.columns) == {f"x{j}" for j in chosen}
            theirs = Timed(float(seconds), chosen)
            yield speedup(f"{method}, 10 of 50 columns, 100k", ours, theirs, "praznik", 3)


BENCHMARKS = [column_information, greedy_selection]
