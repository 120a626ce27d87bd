"""The cuts of one column."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.condition import Condition
from discerna.models.intervals import Interval
from discerna.models.soundness import are_labels
from discerna.models.tree_checks import within
from discerna.table.arrays import Array
from discerna.table.columns import Column, OrderedColumn
from discerna.table.matching import comparable
from discerna.table.values import exact_list


@dataclass(frozen=True, eq=False)
class Binning:
    """Bin b holds `cuts[b - 1] < x <= cuts[b]`. With `categories`, cuts are positions in it."""

    cuts: Array
    categories: Array | None = None

    def _is_sound(self) -> Any:
        cuts = self.cuts
        if self.categories is None:
            is_typed = cuts.dtype.kind in "iumM" or cuts.dtype in (np.float32, np.float64)
            fits = is_typed and are_labels(cuts)
        else:
            fits = within(cuts, 0, len(self.categories)) and are_labels(self.categories)
        return fits and (cuts[:-1] <= cuts[1:]).all()

    @property
    def values(self) -> Array:
        """The cuts as the column's own values."""
        return self.cuts if self.categories is None else self.categories[self.cuts]

    def condition(self, name: str, number: int, missing: bool = False) -> Condition:
        """The test for one bin; -1 is the bin of missing values."""
        if number < 0:
            return Condition(name, missing=True, of_numbers=self.cuts.dtype.kind == "f")
        return self.span(name, number, number, missing)

    def span(self, name: str, first: int, last: int, missing: bool = False) -> Condition:
        """The test for a run of bins."""
        low, high = self.cut(first - 1), self.cut(last)
        categories = None if self.categories is None else tuple(self.categories)
        return Condition(
            name,
            (Interval(low, high),),
            missing=missing,
            categories=categories,
            of_numbers=self.cuts.dtype.kind == "f",
        )

    def label(self, number: int) -> str:
        return self.condition("x", number).text()

    def apply(self, column: Column) -> OrderedColumn:
        """The column as bin numbers, with -1 for missing."""
        if isinstance(column, OrderedColumn) and column.binning is not None:
            raise ValueError(
                f"column {column.name!r} already holds bin numbers; apply cuts to the raw values"
            )
        numbers = comparable(column, self.cuts, self.categories).bins(self.cuts, signed=True)
        return OrderedColumn(column.name, numbers, binning=self)

    def check_applied(self, column: Column) -> None:
        """Refuse a column that cannot be this binning's numbers."""
        if isinstance(column, OrderedColumn) and column.binning is not None:
            fits = column.binning == self
        else:
            fits = set(exact_list(column.states.levels)) <= set(range(-1, len(self.cuts) + 1))
        if not fits:
            raise ValueError(
                f"the model reads column {column.name!r} as bin numbers, which these values are "
                "not; pass cuts.apply(data), with the cuts that it was trained on"
            )

    def cut(self, at: int) -> Any:
        """One cut as a condition holds it; None past either end."""
        if not 0 <= at < len(self.cuts):
            return None
        # Other types keep their NumPy scalar, which knows its precision or unit.
        plain = self.cuts.dtype == np.float64 or self.cuts.dtype.kind in "iu"
        return self.cuts[at].item() if plain else self.cuts[at]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Binning) and exact_list(self.values) == exact_list(other.values)
