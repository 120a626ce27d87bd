"""The one entry to rule learning."""

from typing import Any

from discerna.models.rule import Rules
from discerna.rules.ranges import ranked_ranges
from discerna.rules.scores import read_score
from discerna.rules.subsets import MOST_RANGES, rules_from_ranges
from discerna.table.options import one_of, real, whole
from discerna.table.problem import pose
from discerna.table.workers import Workers


def find_rules(
    data: Any,
    target: Any,
    *,
    goal: Any = None,
    method: str = "ranges",
    score: str = "plan",
    support: float = 2,
    beam: int = 10,
    cut: float = 0.1,
    bins: int = 16,
    edges: str = "width",
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Rules:
    """Short rules for the class `goal`, best first.

    Every subset of the best `beam` ranges (see `find_ranges`) is tried. Ranges and rules that
    score under `cut` times the best are dropped.

    >>> data = {"a": [0, 0, 1, 1], "b": ["no", "yes", "no", "yes"], "y": [0, 0, 0, 1]}
    >>> find_rules(data, "y", goal=1, method="ranges")[0]
    a > 0.5 and b = yes (missing values match)
    """
    one_of("method", method, ["ranges"])
    beam, cut = whole("beam", beam, 1, MOST_RANGES), real("cut", cut, 0, 1)
    problem = pose(data, target, columns, exclude, states="nominal")
    scorer = read_score(problem.target, goal, score, support)
    with Workers(n_jobs, progress, "rules") as workers:
        ranges = ranked_ranges(problem, scorer, bins, edges, beam, workers)
    return Rules(tuple(rules_from_ranges(problem, ranges, scorer, beam, cut)), scorer.goal, score)
