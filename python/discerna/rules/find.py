"""The one entry to rule learning."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from discerna.models.goal import Goal
from discerna.models.rule import Rule, Rules
from discerna.rules.scores import SCORES, read_goal, read_support, score_lens
from discerna.rules.search import rules_by_search
from discerna.rules.subsets import rules_from_ranges
from discerna.table.arrays import TIE
from discerna.table.candidates import with_few_values_coded
from discerna.table.options import one_of, options_of
from discerna.table.problem import pose
from discerna.table.workers import Workers

_METHODS: dict[str, Callable[..., list[list[Rule]]]] = {
    "search": rules_by_search,
    "ranges": rules_from_ranges,
}


def find_rules(
    data: Any,
    target: Any,
    *,
    goal: Any = None,
    method: str = "search",
    score: str | None = None,
    support: float = 2,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Rules:
    """Short rules for the class `goal`, best first. Where nothing beats chance, there are none.

    The `goal` of a boolean target is True by default.

    `score` is "balanced" by default; or "accuracy"; or the published "plan", "monitor" and "novel",
    of which "either" takes the first two in turn. `support` is their exponent or, between 0 and 1,
    the least share of the rows that a rule selects.

    The methods, and their options:

    - "search", over thresholds and value sets: alpha (0.05), max_conditions, top, max_overlap,
      beam, candidates
    - "ranges", every subset of the best ranges by "plan": alpha (None), beam, bins, edges,
      max_conditions

    Both drop rules that score under `cut` times the best.

    >>> data = {"a": [0, 0, 1, 1], "b": ["no", "yes", "no", "yes"], "y": [0, 0, 0, 1]}
    >>> find_rules(data, "y", goal=1)[0]
    a > 0.5 and b = yes
    """
    search = _METHODS[one_of("method", method, _METHODS)]
    options = options_of(search, method, options)
    has_exponent = read_support(support, 1)[0] != 2
    if score is None:
        score = "plan" if method == "ranges" or has_exponent else "balanced"
    if one_of("score", score, [*SCORES, "either"]) in ("balanced", "accuracy") and has_exponent:
        raise ValueError(
            f"score {score!r} has no exponent such as {support}; give support= a share of the "
            "rows, between 0 and 1"
        )
    problem = pose(data, target, columns, exclude, states="some", on_dask=True, n_jobs=n_jobs)
    wanted = read_goal(problem.target, goal)
    sides = {"either": ["plan", "monitor"], "accuracy": [score, score]}.get(score, [score])
    sizes = wanted.goal_rows, wanted.other_rows
    lenses = [score_lens(side, support, *sizes, not at) for at, side in enumerate(sides)]
    with Workers(n_jobs, progress, "rules") as workers:
        problem = with_few_values_coded(problem.on_raw_scales(), workers)
        found = search(problem, wanted, lenses, workers, **options)
    if score == "accuracy":
        found = [_by_accuracy(rules, wanted, not at) for at, rules in enumerate(found)]
    results = [
        Rules(tuple(rules), wanted, side, problem.left_out)
        for rules, side in zip(found, sides, strict=True)
    ]
    return max(results, key=_merit)


def _by_accuracy(rules: list[Rule], goal: Goal, is_for_goal: bool) -> list[Rule]:
    """Scored by accuracy itself, less those that do no better than naming the larger class."""
    rows = goal.goal_rows + goal.other_rows
    unmatched = (goal.other_rows if is_for_goal else goal.goal_rows) / rows
    scored = (replace(rule, score=rule.score + unmatched) for rule in rules)
    return [r for r in scored if r.score > max(goal.goal_rows, goal.other_rows) / rows + TIE]


def _merit(rules: Rules) -> float:
    """The best rule's accuracy, or else twice its balanced accuracy less one."""
    if not rules:
        return 0.0
    best = rules[0]
    parting = abs(best.goal_share - best.other_share)
    return round(best.score if rules.score == "accuracy" else parting, 12)  # type: ignore[no-any-return]
