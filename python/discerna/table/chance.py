"""The one account of chance.

*Evidence* is minus the logarithm of a p-value. A *cost* is the logarithm of the tries that a choice
was the best of. A choice *pays* if its evidence exceeds its cost by that of `alpha`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from discerna._kernels.chance import PRIOR_ROWS, Contingency, difference_evidence, unlike_runs
from discerna.table.arrays import Array, Floats
from discerna.table.counts import Seen
from discerna.table.options import real
from discerna.table.states import Coding, code_columns
from discerna.table.table import Table

LEAST_ROWS = 50
"""A smaller table gets the textbook's answer."""
_MOST_THRESHOLDS = 30
"""Neighbouring thresholds select nearly the same rows, so more count as no further tries."""


@dataclass(frozen=True)
class Chance:
    bar: float
    """The evidence that a single try needs; minus infinity if chance is not tested."""
    scale: float
    """The independent rows that a weight of 1 is worth."""

    @staticmethod
    def of(table: Table, alpha: Any) -> "Chance":
        bar = -math.inf if alpha is None else -math.log(real("alpha", alpha, 1e-300, 1))
        scale, weights = 1.0, table.exact_weights
        if weights is not None and not table.counts_whole_rows:
            # Uneven weights are worth fewer rows than even ones of the same mean (Kish).
            shares = weights / table.total
            scale = rounded(1 / float(shares @ shares)) / table.total
        return Chance(bar if table.size >= LEAST_ROWS else -math.inf, scale)

    @property
    def is_tested(self) -> bool:
        return self.bar > -math.inf

    def admits(self, p_value: float) -> bool:
        return not self.is_tested or p_value <= math.exp(-self.bar)

    def evidence(self, inside: Floats, outside: Floats) -> Floats:
        """That each [goal rows, other rows] inside is richer in the goal; if poorer, negative."""
        found = difference_evidence(
            inside.reshape(-1, 2), outside.reshape(-1, 2), self.scale, False
        )
        return found.reshape(inside.shape[:-1])

    def contingency(self, seen: Seen) -> Contingency:
        """For tests of what some of the counted columns tell about the last."""
        cells = code_columns(list(map(Coding, seen.codes, seen.cardinalities)), len(seen.counts))
        return Contingency(cells, seen.counts, self.scale)


def runs_by_share(
    sums: Floats, scale: float, cost: float, further_cost: float, of_numbers: bool = False
) -> Array:
    """A group for each value's pair of sums. Only groups that differ beyond chance stay apart."""
    total = sums.sum(axis=0)
    rows = total[1] if of_numbers else total.sum() * scale
    # Drawing each share towards the whole's keeps values of few rows from the ends.
    drawn = sums + total * (PRIOR_ROWS / rows)
    order = rounded(drawn[:, 0] / drawn.sum(axis=1)).argsort(kind="stable")
    before = np.zeros((len(sums) + 1, 2))
    sums[order].cumsum(axis=0, out=before[1:])
    return np.asarray(unlike_runs(before, scale, of_numbers, cost, further_cost)[order.argsort()])


def rounded(statistic: Any) -> Any:
    """Without the last digits, which depend on the order of a sum."""
    return np.float32(statistic).astype(np.float64)


def threshold_cost(gaps: int) -> float:
    """Of choosing one of a column's gaps, and a side of it."""
    return math.log(2 * min(max(gaps, 1), _MOST_THRESHOLDS))


@cache
def choice_cost(columns: int, chosen: int) -> float:
    """Of choosing some columns, in no order."""
    return math.lgamma(columns + 1) - math.lgamma(chosen + 1) - math.lgamma(columns - chosen + 1)


def p_value(evidence: float, costs: Sequence[float]) -> float:
    """How often the best of all the tries would do as well by chance, at most."""
    return math.exp(min(sum(costs) - evidence, 0))
