"""Discernibility by listing every pair of rows. A cut is (column, value); x <= value goes left."""

from itertools import combinations

from tests.oracles.information import entropy_of, histogram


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


def impurity(data, rows, criterion, weights=None):
    """Conflict, or size times entropy or Gini."""
    counts = list(histogram(data, ["y"], weights, rows).values())
    if criterion == "discernibility":
        return sum(a * b for a, b in combinations(counts, 2))
    if criterion == "entropy":
        return sum(counts) * entropy_of(counts)
    return sum(counts) - sum(count**2 for count in counts) / sum(counts) if any(counts) else 0


def impurity_under(data, cuts, criterion, weights):
    """The sum over the blocks that these cuts, nominal values and gaps make."""
    blocks = {}
    for row in range(len(data["y"])):
        given = [v[row] is None if is_ordered(v) else v[row] for n, v in data.items() if n != "y"]
        sides = [data[name][row] is not None and data[name][row] <= cut for name, cut in cuts]
        blocks.setdefault((*given, *sides), []).append(row)
    return sum(impurity(data, rows, criterion, weights) for rows in blocks.values())


def minimal_sets(variables, clauses):
    """Every minimal set of the variables that meets all the clauses."""
    found = []
    for size in range(len(variables) + 1):
        for chosen in map(frozenset, combinations(variables, size)):
            if all(chosen & set(c) for c in clauses) and not any(f <= chosen for f in found):
                found.append(chosen)
    return found


def minimal_cut_sets(data):
    cuts = candidates(data)
    clauses = [[cut for cut in cuts if discerns(data, cut, pair)] for pair in conflicts(data)]
    return minimal_sets(cuts, [clause for clause in clauses if clause])


def column_clauses(data):
    names = sorted(set(data) - {"y"})
    pairs = [
        p for p in combinations(range(len(data["y"])), 2) if data["y"][p[0]] != data["y"][p[1]]
    ]
    clauses = [[name for name in names if data[name][a] != data[name][b]] for a, b in pairs]
    return [clause for clause in clauses if clause]


def reducts(data):
    return minimal_sets(sorted(set(data) - {"y"}), column_clauses(data))


def two_way_splits(data, rows):
    """The left side of every split of these rows by one column."""
    for name, values in data.items():
        known = sorted({values[row] for row in rows} - {None})
        if name == "y":
            continue
        if is_ordered(values):
            sets = [known[:size] for size in range(1, len(known) + 1)]
        else:
            sets = [c for size in range(1, len(known) + 1) for c in combinations(known, size)]
        for chosen in sets:
            yield [row for row in rows if values[row] in chosen]
            yield [row for row in rows if values[row] in chosen or values[row] is None]


def best_gain(data, rows, criterion, weights, least):
    """The most that any split with `least` on each side gains; None if there is none."""
    gains = []
    for left in two_way_splits(data, rows):
        sides = left, [row for row in rows if row not in left]
        if all(side and sum(weights[row] for row in side) >= least for side in sides):
            parts = sum(impurity(data, side, criterion, weights) for side in sides)
            gains.append(impurity(data, rows, criterion, weights) - parts)
    return max(gains, default=None)
