"""Every rule and frugal tree of a small table, as sets of rows; and polarize, step by step."""

import math
from itertools import combinations

from tests.oracles.discernibility import is_ordered, two_way_splits
from tests.oracles.rules import merged, score


def selections(data, intervals=False):
    """The rows of every condition: one-sided, or also two-sided."""
    everyone = frozenset(range(len(data["y"])))
    found = set()
    for name in set(data) - {"y"}:
        own = {frozenset(left) for left in two_way_splits({name: data[name]}, everyone)}
        own |= {everyone - rows for rows in own}
        found |= own | ({a & b for a, b in combinations(own, 2)} if intervals else set())
    return found


def conjunctions(data, size, intervals):
    single = selections(data, intervals)
    found = set(single)
    for _ in range(size - 1):
        found |= {a & b for a in found for b in single}
    return found


def least_loss(data, depth, loss_of):
    """The least loss of any tree, `loss_of(row, decided_goal)` being that of one row."""
    single = selections(data)

    def loss(rows, decision):
        return sum(loss_of(row, decision) for row in rows)

    def best(rows, levels):
        options = [loss(rows, 0), loss(rows, 1)]
        for leaving in {own & rows for own in single} if levels else ():
            options.append(
                min(loss(leaving, 0), loss(leaving, 1)) + best(rows - leaving, levels - 1)
            )
        return min(options)

    return best(frozenset(range(len(data["y"]))), depth)


def distances_to_heaven(goals):
    """From {name: (values, whether to maximize)}."""
    shortfalls = [
        [abs(v - (max if up else min)(values)) / ((max(values) - min(values)) or 1) for v in values]
        for values, up in goals.values()
    ]
    return [math.sqrt(sum(s * s for s in row) / len(row)) for row in zip(*shortfalls, strict=True)]


def node_ranges(data, name):
    """The rows that each range of a column matches, in a table that is just one node."""
    values, size = data[name], len(data["y"])
    known = sorted((row for row in range(size) if values[row] is not None), key=values.__getitem__)
    if not is_ordered(values):
        parts = [[r for r in known if values[r] == v] for v in sorted(set(values) - {None})]
    else:
        halves = [
            [values[r] for r in known if (data["y"][r] == 1) == side] for side in (True, False)
        ]
        spread = sum(
            (h[len(h) * 9 // 10] - h[len(h) // 10]) / 2.56 * len(h) / len(known)
            for h in halves
            if h
        )
        parts = [[]]
        for at, row in enumerate(known):
            parts[-1].append(row)
            if (
                min(len(parts[-1]), len(known) - at - 1) >= math.sqrt(size)
                and values[row] - values[parts[-1][0]] > 0.35 * spread
                and values[row] != values[known[at + 1]]
            ):
                parts.append([])
        parts = merged(data, 1, [1] * size, parts, least_share=0)
    missing = set(range(size)) - set(known)
    return [set(part) | missing for part in parts] if len(parts) > 1 else []


def polarize(data, depth, rows=None, exits=()):
    """{exits: [rows of each leaf]} for the goal class 1."""
    rows = list(range(len(data["y"]))) if rows is None else rows
    node = {name: [values[row] for row in rows] for name, values in data.items()}
    trees = {}
    if (
        len(exits) < depth
        and len(rows) > 2 * math.sqrt(len(data["y"]))
        and 0 < node["y"].count(1) < len(rows)
    ):
        ranges = [own for name in sorted(set(data) - {"y"}) for own in node_ranges(node, name)]
        for exit_, name in enumerate(["monitor", "plan"]):
            scores = [round(score(node, 1, own, name, [1] * len(rows)), 11) for own in ranges]
            if max(scores, default=0) > 0:
                leaving = sorted(rows[at] for at in ranges[scores.index(max(scores))])
                below = polarize(
                    data, depth, [r for r in rows if r not in leaving], (*exits, exit_)
                )
                trees |= {pattern: [leaving, *leaves] for pattern, leaves in below.items()}
    return trees or {exits: [rows]}
