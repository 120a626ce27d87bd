from itertools import combinations

from tests.oracles.discernibility import is_ordered
from tests.oracles.information import entropy_of


def score(data, goal, rows, name, weights):
    def share(wanted):
        members = [row for row, label in enumerate(data["y"]) if (label == goal) == wanted]
        return sum(weights[r] for r in members if r in rows) / sum(weights[r] for r in members)

    b, r = (share(False), share(True)) if name == "monitor" else (share(True), share(False))
    if name == "novel":
        return 1 / (b + r) if b + r else 0
    return b * b / (b + r) if b > r + 1e-12 else 0


def column_ranges(data, column, goal, weights, bins=16):
    """The rows that each range matches; none if the column has just one range."""
    values = data[column]
    known = [row for row, value in enumerate(values) if value is not None]
    if is_ordered(values) and known:
        parts = merged(data, goal, weights, width_bins(values, known, bins))
    else:
        parts = [[r for r in known if values[r] == v] for v in sorted(set(values) - {None})]
    missing = set(range(len(values))) - set(known)
    return [frozenset(part) | missing for part in parts] if len(parts) > 1 else []


def width_bins(values, known, bins):
    low, high = min(values[row] for row in known), max(values[row] for row in known)
    edges = [low + (high - low) * (step / bins) for step in range(1, bins)]
    return [[r for r in known if sum(values[r] > e for e in edges) == at] for at in range(bins)]


def merged(data, goal, weights, parts, least_share=1 / 16):
    def weight(rows, wanted=None):
        return sum(weights[r] for r in rows if wanted in (None, data["y"][r] == goal))

    known = [row for part in parts for row in part]

    def cost(rows):
        shares = [weight(rows, side) / (weight(known, side) or 1) for side in (True, False)]
        return sum(shares) * entropy_of(shares)

    while True:
        swept, rest = [], list(parts)
        while rest:
            left = rest.pop(0)
            if rest and (
                min(weight(left), weight(rest[0])) < weight(known) * least_share - 1e-9
                or (
                    len(parts) > 2
                    and 0.95 * cost(left + rest[0]) <= cost(left) + cost(rest[0]) + 1e-12
                )
            ):
                left = left + rest.pop(0)
            swept.append(left)
        if len(swept) == len(parts):
            return parts
        parts = swept


def ranges(data, goal, name, weights):
    """[(column, rows, score)], best first."""
    found = [
        (column, rows, score(data, goal, rows, name, weights))
        for column in sorted(data)
        if column != "y"
        for rows in column_ranges(data, column, goal, weights)
    ]
    return sorted(found, key=lambda item: -round(item[2], 11))


def rules(data, goal, name, weights, beam, cut=0.1):
    """{rows: score} of every rule that passes the cut."""
    every = ranges(data, goal, name, weights)
    best = [item for item in every if item[2] > 0 and item[2] >= cut * every[0][2] - 1e-12][:beam]
    found, everyone = {}, frozenset(range(len(data["y"])))
    for size in range(1, len(best) + 1):
        for subset in combinations(best, size):
            rows = everyone
            for column in {item[0] for item in subset}:
                rows &= frozenset().union(*(item[1] for item in subset if item[0] == column))
            found[rows] = score(data, goal, rows, name, weights)
    bar = cut * max(found.values(), default=0) - 1e-12
    return {r: s for r, s in found.items() if s > 0.01 and s >= bar and r != everyone}
