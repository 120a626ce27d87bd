"""Discernibility by listing every pair of rows. A cut is (column, value); x <= value goes left."""

from itertools import combinations


def is_ordered(values):
    return not any(isinstance(value, str) for value in values)


def candidates(data):
    """A cut above each value but the highest, by name and then from the lowest."""
    return [
        (name, value)
        for name in sorted(data)
        if name != "y" and is_ordered(data[name])
        for value in sorted(set(data[name]) - {None})[:-1]
    ]


def discerns(data, cut, pair):
    first, second = (data[cut[0]][row] for row in pair)
    return None not in (first, second) and (first <= cut[1]) != (second <= cut[1])


def conflicts(data, cuts=()):
    """The pairs of different classes that no cut, nominal value or gap tells apart."""

    def alike(values, a, b):
        if is_ordered(values):
            return (values[a] is None) == (values[b] is None)
        return values[a] == values[b]

    return [
        (a, b)
        for a, b in combinations(range(len(data["y"])), 2)
        if data["y"][a] != data["y"][b]
        and all(alike(values, a, b) for name, values in data.items() if name != "y")
        and not any(discerns(data, cut, (a, b)) for cut in cuts)
    ]


def is_consistent(data, cuts):
    return conflicts(data, cuts) == conflicts(data, candidates(data))


def is_minimal(data, cuts):
    left = conflicts(data, cuts)
    return all(conflicts(data, [c for c in cuts if c != cut]) != left for cut in cuts)


def greedy(data, weights=None):
    """[(cut, gain)] in order of choice."""
    weights = weights or [1] * len(data["y"])
    pairs, steps = conflicts(data), []
    while True:
        gains = [
            (cut, sum(weights[a] * weights[b] for a, b in pairs if discerns(data, cut, (a, b))))
            for cut in candidates(data)
        ]
        most = max((gain for _, gain in gains), default=0)
        if not most:
            return steps
        steps.append(next(step for step in gains if step[1] >= most * (1 - 1e-12)))
        pairs = [pair for pair in pairs if not discerns(data, steps[-1][0], pair)]


def listed(cuts):
    return [(name, value) for name in sorted(cuts) for value in cuts[name].tolist()]


def lowered(data, cut):
    """The same cut, as the highest value that goes left."""
    return cut[0], max(v for v in data[cut[0]] if v is not None and v <= cut[1])
