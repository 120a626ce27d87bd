"""Seeded tables, as dicts of plain lists with the target in "y"."""

import numpy as np

SEVEN_ROWS = {
    "a": [0.8, 1, 1.3, 1.4, 1.4, 1.6, 1.3],
    "b": [2, 0.5, 3, 1, 2, 3, 1],
    "y": [1, 0, 0, 1, 0, 1, 1],
}


def _with_gaps(rng, values):
    if rng.random() < 0.3:
        return [None if rng.random() < 0.15 else value for value in values]
    return values


def _target(rng, signal, rows):
    classes = int(rng.integers(2, 5))
    noisy = rng.random(rows) < rng.choice([0, 0.2, 1])
    labels = np.where(noisy, rng.integers(0, classes, rows), signal % classes)
    labels[:2] = 0, 1
    return labels.tolist()


def nominal_table(seed, most_rows=300, most_columns=6):
    """Whole numbers and words, some skewed, some wide, some missing."""
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(4, most_rows))
    data, signal = {}, np.zeros(rows, int)
    for j in rng.permutation(int(rng.integers(2, most_columns + 1))):
        values = int(rng.choice([1, 2, 2, 3, 3, 4, 7, 12, 40]))
        codes = rng.choice(values, rows, p=rng.dirichlet(np.ones(values)))
        signal += codes * (j < 2)
        column = [f"v{code}" for code in codes] if rng.random() < 0.5 else (3 * codes - 4).tolist()
        data[f"c{j}"] = _with_gaps(rng, column)
    return data | {"y": _target(rng, signal, rows)}


def numeric_table(seed, most_rows=40, most_columns=4, words=True):
    """Measurements with ties and gaps, and now and then a column of words."""
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(4, most_rows))
    data, signal = {}, np.zeros(rows, int)
    for j in rng.permutation(int(rng.integers(1, most_columns + 1))):
        values = np.round(rng.normal(size=rows) * rng.choice([0.2, 1, 5]), 1)
        signal += values > 0
        data[f"x{j}"] = _with_gaps(rng, values.tolist())
    if words and rng.random() < 0.4:
        data["word"] = _with_gaps(rng, rng.choice(["red", "green", "blue"], rows).tolist())
    return data | {"y": _target(rng, signal, rows)}


def weights_for(data, seed):
    """None, whole weights or fractional ones, by turns."""
    rng, rows = np.random.default_rng(seed), len(data["y"])
    return [None, rng.integers(1, 5, rows).tolist(), rng.uniform(0.1, 2, rows).tolist()][seed % 3]


def inputs(data):
    return sorted(name for name in data if name != "y")


def rows_of(data, rows):
    return {name: [values[row] for row in rows] for name, values in data.items()}
