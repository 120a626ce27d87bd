"""What a beam search asks of a condition: enough rows on each side, and more than chance."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna._kernels.chance import difference_evidence
from discerna.table.arrays import Array, Floats
from discerna.table.chance import Chance, rounded, runs_by_share

_POOLED_BELOW_ROWS = 3


@dataclass(frozen=True)
class Demands:
    chance: Chance
    columns: int
    """How many columns a condition is the best of."""
    least: float = 0.0
    """The weight that must pass, and the weight that must fail."""
    dispersion: float | None = None
    """Given if the sums are of a number from 0 to 1 and of the rows, and not of two classes."""

    @property
    def is_of_numbers(self) -> bool:
        return self.dispersion is not None

    def rows_of(self, sums: Floats) -> Floats:
        return np.asarray(sums[..., 1] if self.is_of_numbers else sums.sum(axis=-1))

    def evidence(self, inside: Floats, outside: Floats, scale: float) -> Floats:
        return difference_evidence(inside, outside, scale, self.is_of_numbers)

    def costs(self, place_costs: Floats) -> Floats | None:
        """[column, the evidence needed by (a first condition, a further one, a single try)]"""
        if not self.chance.is_tested:
            return None
        tries = [place_costs + math.log(self.columns), place_costs, 0 * place_costs]
        return np.asarray(np.column_stack(tries) + self.chance.bar)

    def unlike_groups(self, sums: Floats) -> Array:
        """The group of each of many values. Only groups that differ beyond chance stay apart."""
        rows = self.rows_of(sums) * self.chance.scale
        is_rare = rows < _POOLED_BELOW_ROWS
        entries = np.where(is_rare, np.count_nonzero(~is_rare), np.cumsum(~is_rare) - 1)
        pooled: Any = np.column_stack([np.bincount(entries, own) for own in sums.T])
        scale = self.chance.scale * (1.0 if self.dispersion is None else self.dispersion)
        costs = self.chance.bar + math.log(self.columns), self.chance.bar
        return np.asarray(runs_by_share(pooled, scale, *costs, self.is_of_numbers)[entries])


def dispersion(sums: Floats, squares: Floats) -> Floats:
    """How many coin tosses one number from 0 to 1 is worth: their variance over its own."""
    rows = np.where(sums[:, 1] > 0, sums[:, 1], 1)
    means = sums[:, 0] / rows
    variances = squares / rows - means**2
    ratios = np.divide(
        means * (1 - means), variances, out=np.zeros(len(means)), where=variances > 1e-11
    )
    return np.asarray(rounded(ratios))
