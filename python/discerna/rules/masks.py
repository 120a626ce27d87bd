"""The conditions that masks of bins stand for."""

from dataclasses import replace

from discerna.models.binning import Binning
from discerna.models.condition import Condition, any_of
from discerna.models.state_branches import Domain
from discerna.table.binned_rows import BinnedRows
from discerna.table.columns import OrderedColumn
from discerna.table.rounding import cuts_between

Step = tuple[int, int]
"""A column's number and a mask of its bins."""


class Conditions:
    def __init__(self, rows: BinnedRows) -> None:
        self._rows = rows
        self._binnings: dict[int, Binning] = {}
        self._made: dict[tuple[int, int, bool], Condition] = {}

    def of(self, column: int, mask: int, is_larger: bool) -> Condition:
        """Where training had no missing or unseen value, one matches if this is the larger side."""
        key = column, mask, is_larger
        if key not in self._made:
            self._made[key] = self._make(*key)
        return self._made[key]

    def conjunction(self, steps: list[Step], sizes: list[float]) -> list[Condition]:
        """One condition a column. `sizes` are the rows before the first step and after each."""
        masks: dict[int, int] = {}
        larger: dict[int, bool] = {}
        for at, (column, mask) in enumerate(steps):
            masks[column] = masks.get(column, mask) & mask
            larger[column] = larger.get(column, True) and 2 * sizes[at + 1] > sizes[at]
        return [self.of(column, mask, larger[column]) for column, mask in masks.items()]

    def _make(self, j: int, mask: int, is_larger: bool) -> Condition:
        column, bins = self._rows.problem.columns[j], self._rows.bins[j]
        missing = is_larger if column.missing is None else bool(mask >> bins.known & 1)
        mask &= (1 << bins.known) - 1
        if isinstance(column, OrderedColumn) and bins.gaps is not None:
            if j not in self._binnings:
                self._binnings[j] = Binning(cuts_between(column, *bins.gaps), column.categories)
            if not mask:
                return self._binnings[j].condition(column.name, -1)
            lowest = (mask & -mask).bit_length() - 1
            return self._binnings[j].span(column.name, lowest, mask.bit_length() - 1, missing)
        assert bins.of_code is not None
        domain = Domain.of(column)
        if not mask:
            return domain.condition(len(domain.levels))
        inside = [mask >> own & 1 for own in bins.of_code[: len(domain.levels)].tolist()]
        # Name the fewer values; of equals, those of the smaller side.
        excluded = (2 * sum(inside), is_larger) > (len(inside), False)
        named = [domain.condition(code) for code, is_in in enumerate(inside) if is_in != excluded]
        listed = any_of(named) if named else Condition(column.name)
        return replace(listed, excluded=excluded, missing=missing)
