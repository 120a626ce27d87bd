"""Ways to value a selection of rows by two sums over it, which kernels work out."""

from typing import NamedTuple

import numpy as np

from discerna._kernels.lens import best_value, lens_values
from discerna.table.arrays import Floats

LINEAR, LOWEST_MEAN, PLAN, MONITOR, NOVEL = range(5)


class Lens(NamedTuple):
    """The fields of `Lens` in lens.pxd, where the formulas are."""

    kind: int
    a_weight: float = 1.0
    b_weight: float = 1.0
    least_b: float = 0.0
    support: float = 2.0
    blame: float = 1.0
    least_rows: float = 0.0
    is_strict: bool = False

    def __call__(self, sums: Floats) -> Floats:
        return lens_values(np.array(self, np.float64), np.ascontiguousarray(sums, np.float64))

    def best_of(self, sums: Floats, origin: Floats, sign: int) -> tuple[int, float]:
        """The place and value of the first best `origin + sign * sums[place]`."""
        return best_value(np.array(self, np.float64), sums, origin[0], origin[1], sign)
