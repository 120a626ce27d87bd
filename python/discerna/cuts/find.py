"""The one entry to every discretization method."""

from collections.abc import Callable
from typing import Any

from discerna.cuts.discernibility import discernibility_cuts
from discerna.cuts.even import quantile_cuts, width_cuts
from discerna.cuts.local import local_cuts
from discerna.cuts.merging import chimerge_cuts, oner_cuts
from discerna.cuts.minimum import minimum_cuts
from discerna.cuts.natural import natural_cuts
from discerna.cuts.placing import read_cuts
from discerna.cuts.recursive import gini_cuts, mdlp_cuts
from discerna.models.cuts import Cuts
from discerna.roughsets.many_values import without_names
from discerna.table.candidates import candidate_limit, with_candidates, with_few_values_coded
from discerna.table.options import one_of, options_of
from discerna.table.problem import pose
from discerna.table.workers import Workers

Method = Callable[..., Cuts]

_WHOLE_TABLE: dict[str, Method] = {
    "discernibility": discernibility_cuts,
    "minimum": minimum_cuts,
    "local": local_cuts,
}
_BY_CLASS: dict[str, Method] = {
    "mdlp": mdlp_cuts,
    "gini": gini_cuts,
    "chimerge": chimerge_cuts,
    "oner": oner_cuts,
}
METHODS_WITHOUT_TARGET: dict[str, Method] = {
    "width": width_cuts,
    "quantile": quantile_cuts,
    "natural": natural_cuts,
}
METHODS = _WHOLE_TABLE | _BY_CLASS | METHODS_WITHOUT_TARGET
_BY_COUNTS = {"mdlp", "gini"}
_ON_DASK = {"discernibility", "width", "quantile", *_BY_COUNTS}


def find_cuts(
    data: Any,
    target: Any = None,
    *,
    method: str = "discernibility",
    candidates: int | None = None,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Cuts:
    """Cuts on the ordered columns. Every method takes `fixed={column: cuts}`, which always stay.

    Methods that keep all classes apart over the whole table, and their options:

    - "discernibility": criterion, max_cuts, tolerance, prune, bins
    - "minimum": time_limit, random_state
    - "local": criterion, max_depth, prune

    Methods for one column at a time, which all take `bins` and `min_bin_size`:

    - "mdlp", "gini", "chimerge" (alpha), "oner" (min_bucket)
    - needing no target: "width", "quantile", "natural" (depth, sevens)

    With `candidates`, a method that looks at the classes chooses among only that many quantiles
    of each column. On Dask that is 254 unless given.

    >>> find_cuts({"x": [1.0, 2.0, 3.0, 4.0], "y": ["a", "a", "b", "b"]}, "y")["x"]
    array([2.5])
    """
    search = METHODS[one_of("method", method, METHODS)]
    options = options_of(search, method, options)
    problem = pose(
        data,
        target,
        columns,
        exclude,
        states="some",
        needs_target=method not in METHODS_WITHOUT_TARGET,
        on_dask=method in _ON_DASK,
        n_jobs=n_jobs,
        named=options.get("fixed"),
    )
    problem = without_names(problem) if method in _WHOLE_TABLE else problem
    count = candidate_limit(problem, candidates)
    with Workers(n_jobs, progress, "cuts") as workers:
        if method in _BY_COUNTS:
            problem = with_few_values_coded(problem, workers)
        if count is not None and method not in METHODS_WITHOUT_TARGET:
            fixed = read_cuts(problem, options.get("fixed"), "fixed=")
            problem = with_candidates(problem, count, workers, fixed)
        return search(problem, workers, **options)
