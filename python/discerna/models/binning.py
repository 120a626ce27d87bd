"""The cuts of one column."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.intervals import Interval
from discerna.models.soundness import are_labels
from discerna.models.tree_checks import within
from discerna.table.arrays import Array, all_whole, code_type, kernel_numbers
from discerna.table.coded import CodedColumn
from discerna.table.columns import Column, OrderedColumn
from discerna.table.labels import Labels
from discerna.table.matching import comparable
from discerna.table.states import States
from discerna.table.values import exact_list, families
from discerna.table.zones import refuse_naive


@dataclass(frozen=True, eq=False)
class Binning:
    """Bin b holds `cuts[b - 1] < x <= cuts[b]`. With `categories`, cuts are positions in it."""

    cuts: Array
    categories: Array | None = None
    extremes: Array | None = None
    """The lowest and highest value that the cuts were found on."""
    zoned: bool = False
    """Whether they were times with a zone."""

    def _is_sound(self) -> Any:
        cuts, extremes = self.cuts, self.extremes
        if self.categories is None:
            is_typed = cuts.dtype.kind in "iumM" or cuts.dtype in (np.float32, np.float64)
            fits = is_typed and are_labels(cuts)
        else:
            fits = within(cuts, 0, len(self.categories)) and are_labels(self.categories)
        if extremes is not None:
            fits = fits and extremes.shape in ((0,), (2,)) and extremes.dtype.kind in "iufmM"
        return fits and (cuts[:-1] <= cuts[1:]).all()

    @property
    def values(self) -> Array:
        """The cuts as the column's own values."""
        return self.cuts if self.categories is None else self.categories[self.cuts]

    def cut(self, at: int) -> Any:
        """One cut as a condition holds it; None past either end."""
        if not 0 <= at < len(self.cuts):
            return None
        # Other types keep their NumPy scalar, which knows its precision or unit.
        plain = self.cuts.dtype == np.float64 or self.cuts.dtype.kind in "iu"
        return self.cuts[at].item() if plain else self.cuts[at]

    def interval(self, first: int, last: int) -> Interval:
        """That of a run of bins."""
        return Interval(self.cut(first - 1), self.cut(last))

    def label(self, number: int) -> str:
        return self.interval(number, number).text("x", self.categories)

    def apply(self, column: Column) -> OrderedColumn:
        """A raw column as bin numbers, with -1 for missing."""
        if _binning_of(column) is not None:
            raise ValueError(
                f"column {column.name!r} already holds bin numbers; apply cuts to the raw values"
            )
        if self.zoned:
            refuse_naive(column)
        if self.categories is not None:
            column = Labels(self.categories).recognized(column)
        numbers = comparable(column, self.cuts, self.categories).bins(self.cuts, signed=True)
        return OrderedColumn(column.name, numbers, binning=self)

    def numbers(self, column: Column) -> OrderedColumn:
        """The same, for a column that may be binned already."""
        if not self.has_binned(column):
            return self.apply(column)
        assert isinstance(column, OrderedColumn)
        return OrderedColumn(column.name, column.values, binning=self)

    def has_binned(self, column: Column) -> bool:
        """Whether a column holds this binning's numbers, and not raw values."""
        own = _binning_of(column)
        if own is not None and own != self:
            raise _other_cuts(column.name)
        return own is not None or self._has_left_its_table(column)

    def _has_left_its_table(self, column: Column) -> bool:
        """In a pandas or Dask frame, only their narrow type marks bin numbers."""
        if not isinstance(column, OrderedColumn) or column.dtype != np.int8 or not len(column):
            return False
        if self.categories is not None or column.categories is not None:
            return column.categories is None and families(self.values) == {"text"}
        low, high = (-np.inf, np.inf)
        if self.extremes is not None and len(self.extremes) and self.cuts.dtype.kind == "f":
            low, high = self.extremes.tolist()
        if getattr(self.extremes, "dtype", None) == np.int8 or not self.could_number(column):
            return False
        if self.cuts.dtype.kind != "f" or high < -1 or low > len(self.cuts):
            return True
        ends = np.array([low, high, *(2.0 * self.cuts.astype(np.float64))])
        if not all_whole(ends):
            return True
        if (column.bins(self.cuts, signed=True) != column.values).any():
            raise ValueError(
                f"column {column.name!r} could hold raw values or bin numbers; pass raw values in "
                "a type wider than int8, or the Table that cuts.apply gives"
            )
        return False

    def could_number(self, column: Column) -> bool:
        """Whether every value is the number of a bin."""
        states = column.states
        numbers = set(range(-1, len(self.cuts) + 1))
        return states.families <= {"numbers"} and numbers.issuperset(states.code_of)

    def tops(self, column: OrderedColumn) -> CodedColumn:
        """Bin numbers as raw values: each its bin's top, which every cut treats like the bin."""
        levels = np.append(self.cuts, self._beyond())
        has_missing = bool(len(column)) and int(column.values.min()) < 0
        # The -1 of missing finds the last entry.
        codes = np.arange(len(levels) + 1, dtype=code_type(len(levels) + 1)).take(column.values)
        coded = States(codes, levels, has_missing)
        return CodedColumn(column.name, coded, self.categories, tops_of=self)

    def _beyond(self) -> Array:
        """A value in the last bin."""
        cuts = self.cuts
        if not len(cuts):
            return np.zeros(1, cuts.dtype)
        if cuts.dtype.kind != "f":
            beyond = (kernel_numbers(cuts[-1:]) + 1).astype(cuts.dtype)
            last = len(self.categories) - 1 if self.categories is not None else beyond
            return np.asarray(np.minimum(beyond, last), cuts.dtype)
        highest = cuts[-1:] if self.extremes is None else self.extremes[1:]
        with np.errstate(over="ignore"):
            above = np.nextafter(cuts[-1:], np.inf)
            return np.array([np.append(above, highest).max()], cuts.dtype)

    def on_scale_of(self, column: OrderedColumn, bounds: Any, categories: Any) -> OrderedColumn:
        """A binned column, for a model that knows of no bins and compares it with these bounds."""
        ends, count = set(exact_list(bounds)), len(self.cuts)
        if categories is not None:
            fits = column.categories is not None
        else:
            fits = families(bounds) <= {"numbers"} and ends <= set(np.arange(-1, count + 1, 0.5))
        if fits:
            return column
        if categories is None and self.categories is None and ends <= set(exact_list(self.cuts)):
            return self.tops(column)
        raise _other_cuts(column.name)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Binning) and exact_list(self.values) == exact_list(other.values)
        )


def _binning_of(column: Column) -> Binning | None:
    return column.binning if isinstance(column, OrderedColumn) else None


def _other_cuts(name: str) -> ValueError:
    return ValueError(
        f"column {name!r} holds the bin numbers of cuts that the model was not trained on; "
        "pass the raw rows"
    )
