"""The conditions that masks of bins stand for."""

from dataclasses import replace

from discerna.models.binning import Binning
from discerna.models.condition import Condition, in_bins
from discerna.models.domain import Domain
from discerna.models.source import Source
from discerna.table.binned_rows import BinnedRows
from discerna.table.columns import OrderedColumn
from discerna.table.rounding import cuts_between

Step = tuple[int, int]
"""A column's number and a mask of its bins."""


class Conditions:
    def __init__(self, rows: BinnedRows) -> None:
        self._rows = rows
        self._scales: dict[int, tuple[Binning, Source] | Domain] = {}
        self._made: dict[Step, Condition] = {}

    def of(self, column: int, mask: int) -> Condition:
        """A missing value passes only if training had some, and they are in the mask."""
        if (column, mask) not in self._made:
            self._made[column, mask] = self._make(column, mask)
        return self._made[column, mask]

    def conjunction(self, steps: list[Step]) -> list[Condition]:
        """One condition a column."""
        return [self.of(*step) for step in by_column(steps)]

    def _make(self, j: int, mask: int) -> Condition:
        column, bins = self._rows.problem.columns[j], self._rows.bins[j]
        missing = column.missing is not None and bool(mask >> bins.known & 1)
        mask &= (1 << bins.known) - 1
        if j not in self._scales and isinstance(column, OrderedColumn) and bins.gaps is not None:
            binning = Binning(cuts_between(column, *bins.gaps), column.categories)
            self._scales[j] = binning, Source.of(column)
        elif j not in self._scales:
            self._scales[j] = Domain.of(column)
        scale = self._scales[j]
        if not isinstance(scale, Domain):
            lowest, highest = (mask & -mask).bit_length() - 1, mask.bit_length() - 1
            return in_bins(column.name, scale[0], lowest, highest, missing, scale[1])
        if not mask:
            return scale.condition(len(scale.levels))
        assert bins.of_code is not None
        codes = enumerate(bins.of_code[: len(scale.levels)].tolist())
        inside, outside = list[int](), list[int]()
        for code, own in codes:
            (inside if mask >> own & 1 else outside).append(code)
        named = scale.among(inside) if len(inside) <= len(outside) else ~scale.among(outside)
        return replace(named, missing=missing).shortest()


def by_column(steps: list[Step]) -> list[Step]:
    """The steps on each column as one."""
    masks: dict[int, int] = {}
    for column, mask in steps:
        masks[column] = masks.get(column, mask) & mask
    return list(masks.items())
