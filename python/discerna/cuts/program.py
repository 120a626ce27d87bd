"""The integer program for the fewest cuts that part some pairs, solved by HiGHS."""

import math
from typing import Any

import numpy as np

from discerna.table.arrays import Array
from discerna.table.extras import require
from discerna.table.workers import Workers

_MOST_CELLS = 20_000_000


def load_solver() -> Any:
    return require("highspy", "exact", 'method="minimum"')


def solve_cover(
    lows: Array, highs: Array, least: int, most: int, seconds: float, workers: Workers
) -> tuple[int, Array | None]:
    """(a lower bound on the cuts needed, a set of at most `most` if one was found).

    In column j, cuts lows[j, p] to highs[j, p] - 1 part pair p. `least` is a bound already known.
    """
    cuts, columns = _undominated(lows, highs)
    if not len(cuts) or len(cuts) * lows.shape[1] > _MOST_CELLS:
        return least, None
    parts = (lows[columns] <= cuts[:, None]) & (cuts[:, None] < highs[columns])
    pairs, members = np.nonzero(parts.T)

    highspy = load_solver()
    solver, count, every = highspy.Highs(), len(cuts), np.arange(len(cuts), dtype=np.int32)
    for option in [("output_flag", False), ("time_limit", seconds), ("mip_rel_gap", 0.0)]:
        solver.setOptionValue(*option)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, every, np.ones(count))
    solver.changeColsIntegrality(count, every, np.full(count, highspy.HighsVarType.kInteger))
    rows, starts = lows.shape[1], np.searchsorted(pairs, np.arange(lows.shape[1]))
    solver.addRows(
        rows, np.ones(rows), np.full(rows, highspy.kHighsInf), len(members),
        starts.astype(np.int32), members.astype(np.int32), np.ones(len(members)),
    )  # fmt: skip
    solver.addRow(least, most, count, every, np.ones(count))
    # `event.interrupt()` does the same, but only from highspy 1.11 on.
    solver.cbMipInterrupt += lambda event: setattr(event.data_in, "user_interrupt", workers.stopped)
    workers.each(lambda _: solver.run(), [None], math.inf)

    if solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        return most + 1, None
    info = solver.getInfo()
    dual = info.mip_dual_bound
    bound = min(math.ceil(dual - 1e-4), most) if math.isfinite(dual) else least
    if info.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
        return bound, None
    return bound, cuts[np.array(solver.getSolution().col_value) > 0.5].astype(np.int32)


def _undominated(lows: Array, highs: Array) -> tuple[Array, Array]:
    """(cuts, their columns): those where some pair's span has begun and the next event ends one."""
    cuts, columns = [], []
    for j, (low, high) in enumerate(zip(lows, highs, strict=True)):
        starts, stops = np.unique(low[low < high]), high[low < high]
        kept = np.unique(starts[np.searchsorted(starts, stops) - 1])
        cuts.append(kept)
        columns.append(np.full(len(kept), j))
    return np.concatenate(cuts), np.concatenate(columns)
