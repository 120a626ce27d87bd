"""Rules."""

from collections.abc import Iterator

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
    yield speedup("range rules, 100k x 20", ours, theirs, "scikit-learn's depth-4 tree", 15)


BENCHMARKS = [range_rules]
