"""Histograms, tuple search and decomposition."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import discerna as dc
from benchmarks.harness import Figure, race, speedup, timed

MUSHROOM = Path(__file__).parents[2] / "shared/data/mushroom.csv"
ROWS = 100_000


def entropies(counts: np.ndarray, classes: int) -> np.ndarray:
    """H(class | rest) of histograms laid out as [..., class, rest]."""
    counts = counts.reshape(*counts.shape[:-1], classes, -1)

    def terms(array: np.ndarray) -> np.ndarray:
        return (array * np.log(np.maximum(array, 1))).sum(axis=-1)

    return (terms(counts.sum(axis=-2)) - terms(counts).sum(axis=-1)) / counts.sum(axis=(-1, -2))


def bincount_all(columns: np.ndarray, target: np.ndarray, values: int, size: int) -> np.ndarray:
    """The baseline: `bincount(parent + column)` for every tuple, and nothing else."""
    counts = []
    for members in combinations(range(len(columns) - 1), size - 1):
        parent = target * values
        for j in members:
            parent = (parent + columns[j]) * values
        for column in columns[members[-1] + 1 :]:
            counts.append(np.bincount(parent + column, minlength=2 * values**size))
    return np.array(counts)


def all_tuples() -> Iterator[Figure]:
    cases = [(2, 200, 2, 150), (2, 200, 3, 100), (2, 200, 4, 35), (2, 200, 16, 3.5), (3, 50, 3, 40)]
    for size, width, values, goal in cases:
        rng = np.random.default_rng(0)
        columns, target = rng.integers(0, values, (width, ROWS), np.uint8), rng.integers(0, 2, ROWS)
        data = {f"x{j}": column for j, column in enumerate(columns)} | {"y": target}
        search = partial(dc.search_tuples, target="y", max_size=size, beam=None, rank="entropy")
        ours, again = (timed(partial(search, own)) for own in (data, dc.Table(data)))
        theirs = timed(partial(bincount_all, columns, target, values, size))
        expected = np.sort(entropies(theirs.result, 2))[:10]
        np.testing.assert_allclose([t.entropy for t in ours.result], expected, atol=1e-12, rtol=0)
        work = f"all {('pairs', 'triples')[size - 2]}, 100k x {width}, {values} values"
        first = speedup(work, ours, theirs, "bincount", goal)
        repeat = f"; {theirs.seconds / again.seconds:.0f} on a Table that has its bitsets"
        yield first._replace(detail=first.detail + repeat)


def bincount_beam(columns: list[np.ndarray], target: np.ndarray) -> list[float]:
    sizes = [int(column.max()) + 1 for column in columns]
    kept: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for _ in range(3):
        scores = {}
        for _, members in kept:
            parent, cells = target, 2
            for j in members:
                parent, cells = parent * sizes[j] + columns[j], cells * sizes[j]
            for j, column in enumerate(columns):
                grown = tuple(sorted((*members, j)))
                if j not in members and grown not in scores:
                    counts = np.bincount(parent * sizes[j] + column, minlength=cells * sizes[j])
                    scores[grown] = float(entropies(counts, 2))
        kept = sorted((score, members) for members, score in scores.items())[:10]
    return [score for score, _ in kept]


def mushroom_beam() -> Iterator[Figure]:
    if not MUSHROOM.exists():
        print("mushroom: skipped, since ../shared/data/mushroom.csv is absent")
        return
    with MUSHROOM.open(newline="") as file:
        header, *rows = csv.reader(file)
    cells = np.array(rows).T
    table = dc.Table(dict(zip(header, cells, strict=True)))
    target, *columns = (np.unique(column, return_inverse=True)[1] for column in cells)
    ours = timed(lambda: dc.search_tuples(table, "edible", max_size=3, beam=10, rank="entropy"))
    theirs = timed(lambda: bincount_beam(columns, target))
    np.testing.assert_allclose([t.entropy for t in ours.result], theirs.result, atol=1e-12, rtol=0)
    yield speedup("mushroom, 3 columns, beam 10", ours, theirs, "a bincount beam search", 10)


def bincount_chunks(a: np.ndarray, b: np.ndarray, c: np.ndarray, values: int) -> np.ndarray:
    counts = np.zeros(values**3, np.int64)
    for start in range(0, len(a), 65_536):
        rows = slice(start, start + 65_536)
        keys = (a[rows].astype(np.uint16) * values + b[rows]) * values + c[rows]
        counts += np.bincount(keys, minlength=len(counts))
    return counts


def histogram() -> Iterator[Figure]:
    columns = np.random.default_rng(0).integers(0, 8, (3, 10_000_000), np.uint8)
    matrix = np.ascontiguousarray(columns.T)
    for layout, data, parts in [
        ("three arrays", dict(zip("abc", columns, strict=True)), columns),
        ("one row-major array", matrix, matrix.T),
    ]:
        ours, theirs = race(partial(dc.histogram, data), partial(bincount_chunks, *parts, 8))
        assert (ours.result.to_numpy().ravel() == theirs.result).all()
        yield speedup(f"histogram, 10M x 3, {layout}", ours, theirs, "chunked bincount", 2)


def decomposition() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    matrix, target = rng.integers(0, 4, (200_000, 30)), rng.integers(0, 2, 200_000)
    ours = timed(lambda: dc.decompose(matrix, target))
    theirs = timed(lambda: DecisionTreeClassifier(criterion="entropy").fit(matrix, target))
    assert (ours.result.predict(matrix) == theirs.result.predict(matrix)).all()
    yield speedup("decompose to purity, 200k x 30", ours, theirs, "scikit-learn's tree", 8)


BENCHMARKS = [all_tuples, mushroom_beam, histogram, decomposition]
