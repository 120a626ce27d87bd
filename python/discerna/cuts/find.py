"""The one entry to every discretization method."""

from typing import Any

from discerna.cuts.discernibility import discernibility_cuts
from discerna.models.cuts import Cuts
from discerna.table.options import one_of
from discerna.table.problem import pose
from discerna.table.workers import Workers


def find_cuts(
    data: Any,
    target: Any,
    *,
    method: str = "discernibility",
    prune: bool = True,
    columns: Any = None,
    exclude: Any = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Cuts:
    """Few cuts on the ordered columns that keep the classes apart.

    >>> find_cuts({"x": [1.0, 2.0, 3.0, 4.0], "y": ["a", "a", "b", "b"]}, "y")["x"]
    array([2.5])
    """
    one_of("method", method, ["discernibility"])
    problem = pose(data, target, columns, exclude, counting=False)
    with Workers(n_jobs, progress, "cuts") as workers:
        return discernibility_cuts(problem, workers, prune)
