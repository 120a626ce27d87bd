"""The one entry to fast-and-frugal forests."""

from collections.abc import Callable
from typing import Any

from discerna.frugal.aims import Aim, ClassAim, GoalAim
from discerna.frugal.class_search import search_for_class
from discerna.frugal.goal_search import search_for_goals
from discerna.frugal.polarize import polarize
from discerna.models.forest import Forest
from discerna.models.frugal_tree import FrugalTree
from discerna.models.heaven import Heaven
from discerna.rules.scores import read_goal
from discerna.table.binned_rows import MOST_BINS, BinnedRows, candidate_count
from discerna.table.candidates import candidate_limit, with_candidates, with_few_values_coded
from discerna.table.chance import Chance
from discerna.table.options import one_of, optional_whole, options_of, real, whole
from discerna.table.problem import Problem, candidate_names, pose, with_inputs
from discerna.table.table import Table, as_table, open_table
from discerna.table.target import one_class
from discerna.table.workers import Workers

MOST_SEARCHED_DEPTH = 10


def grow_forest(
    data: Any,
    target: Any = None,
    *,
    goal: Any = None,
    maximize: Any = None,
    minimize: Any = None,
    method: str = "search",
    max_depth: int | None = 4,
    min_leaf_size: float = 0,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Forest:
    """Fast-and-frugal trees of different exit patterns, best first. Each level must beat chance.

    Give a `target` and its `goal` class (True, for booleans), or columns to `maximize` and
    `minimize`. A table read with `header="goals"` knows its own target or goals. Further options:

    - for a class: aim, sensitivity_weight, cue_costs, outcome_costs
    - for goals: coverage, scale
    - for method="search": alpha (0.05), beam, candidates
    - for method="polarize", as published: cohen, support, random_state

    >>> data = {"age": [30, 40, 65, 70, 75], "ill": ["no", "no", "yes", "yes", "yes"]}
    >>> grow_forest(data, "ill", goal="yes").best.in_words()
    'If age <= 52.5, decide no. Otherwise, decide yes.'
    """
    grow = _METHODS[one_of("method", method, _METHODS)]
    if isinstance(data, Table) and target is None and maximize is None and minimize is None:
        roles = data.roles
        if goal is None and (roles.maximize or roles.minimize):
            maximize, minimize = roles.maximize, roles.minimize
        else:
            target = list(roles.target) or None
    for_goals = maximize is not None or minimize is not None
    if for_goals == (target is not None) or (for_goals and goal is not None):
        raise ValueError("give either a target and its goal= class, or maximize= and minimize=")
    read_aim: Callable[..., tuple[Problem, Aim]] = _for_goals if for_goals else _for_class
    aim_options = {n: options.pop(n) for n in read_aim.__kwdefaults__ or {} if n in options}
    options = options_of(grow, method, options)
    subject = (maximize, minimize) if for_goals else (target, goal)
    data = data if method == "search" else as_table(data)
    problem, aim = read_aim(data, *subject, columns, exclude, n_jobs, **aim_options)
    depth = optional_whole("max_depth", max_depth)
    least = problem.least_weight("min_leaf_size", min_leaf_size)
    with Workers(n_jobs, progress, "forest") as workers:
        return Forest(tuple(grow(problem.on_raw_scales(), aim, depth, least, workers, **options)))


def _for_class(
    data: Any,
    target: Any,
    goal: Any,
    columns: Any,
    exclude: Any,
    n_jobs: int | None,
    *,
    aim: str | None = None,
    sensitivity_weight: float | None = None,
    cue_costs: Any = None,
    outcome_costs: Any = None,
) -> tuple[Problem, Aim]:
    problem = pose(data, target, columns, exclude, states="some", on_dask=True, n_jobs=n_jobs)
    wanted = read_goal(problem.target, goal)
    return problem, ClassAim(problem, wanted, aim, sensitivity_weight, cue_costs, outcome_costs)


def _for_goals(
    data: Any,
    maximize: Any,
    minimize: Any,
    columns: Any,
    exclude: Any,
    n_jobs: int | None,
    *,
    coverage: float = 0.1,
    scale: str = "auto",
) -> tuple[Problem, Aim]:
    def needed(header: Table) -> list[str]:
        goals = [
            n for names in (maximize, minimize) if names is not None for n in header.names(names)
        ]
        return goals + candidate_names(header, goals, columns, exclude)

    table = open_table(data, needed, counted=False).counted()
    heaven = Heaven.of(table, maximize, minimize, scale)
    names = candidate_names(table, heaven.columns, columns, exclude)
    problem = with_inputs(table, one_class(table), names, columns is not None, "some", n_jobs)
    return problem, GoalAim(problem, heaven, coverage)


def _by_search(
    problem: Problem,
    aim: Aim,
    max_depth: int | None,
    least: float,
    workers: Workers,
    *,
    alpha: float | None = 0.05,
    beam: Any = "auto",
    candidates: int | None = None,
) -> list[FrugalTree]:
    if max_depth is None or max_depth > MOST_SEARCHED_DEPTH:
        raise ValueError(
            f"the search grows 2 ** max_depth trees, so it takes at most {MOST_SEARCHED_DEPTH}; "
            'method="polarize" takes None'
        )
    candidates = candidate_limit(problem, candidates)
    problem = with_candidates(with_few_values_coded(problem, workers), candidates, workers)
    demands = aim.demands(Chance.of(problem.table, alpha), len(problem.columns), least)
    # Few thresholds keep a small table from being overfitted; the best tree is polished anyway.
    few = min(max(int(problem.table.size ** (1 / 3)), 13 if demands.chance.is_tested else 9), 31)
    count = candidate_count(problem, candidates, few if isinstance(aim, ClassAim) else MOST_BINS)
    rows = BinnedRows(problem, aim.pairs, count, demands, workers)
    search: Any = search_for_class if isinstance(aim, ClassAim) else search_for_goals
    return aim.distinct(aim.ranked(search(rows, aim, max_depth, beam)))


def _by_polarizing(
    problem: Problem,
    aim: Aim,
    max_depth: int | None,
    least: float,
    workers: Workers,
    *,
    cohen: float = 0.35,
    support: float = 2,
    random_state: int = 0,
) -> list[FrugalTree]:
    seed = whole("random_state", random_state, least=0)
    cohen = real("cohen", cohen, 0)
    return aim.ranked(polarize(problem, aim, max_depth, least, cohen, support, seed, workers))


_METHODS: dict[str, Callable[..., list[FrugalTree]]] = {
    "search": _by_search,
    "polarize": _by_polarizing,
}
