"""Rules."""

from collections.abc import Iterator
from functools import partial

from sklearn.tree import DecisionTreeClassifier

import discerna as dc
from benchmarks.harness import Figure, speedup, timed
from benchmarks.tables import floats


def range_rules() -> Iterator[Figure]:
    matrix, target = floats(100_000, classes=2)
    ours = timed(lambda: dc.find_rules(matrix, target, goal=1, method="ranges"))
    theirs = timed(lambda: DecisionTreeClassifier(max_depth=4).fit(matrix, target))
    rule = ours.result[0]
    assert rule.goal_rows == target[rule.matches(matrix)].sum()
    yield speedup("range rules, 100k x 20", ours, theirs, "the depth-4 tree", 15)


def searched_rules() -> Iterator[Figure]:
    for rows, goal in [(100_000, 10), (2000, 2)]:
        matrix, target = floats(rows, classes=2)
        ours = timed(partial(dc.find_rules, matrix, target, goal=1))
        theirs = timed(partial(DecisionTreeClassifier(max_depth=4).fit, matrix, target))
        assert ours.result[0].goal_rows == target[ours.result[0].matches(matrix)].sum()
        yield speedup(f"searched rules, {rows:,} x 20", ours, theirs, "the depth-4 tree", goal)


BENCHMARKS = [range_rules, searched_rules]
