"""An ordered column held as a narrow code for each row."""

from functools import partial
from typing import Any

import numpy as np

from discerna._kernels.partition import whole_table
from discerna.table.arrays import ROW_BITS, Array, Mask
from discerna.table.columns import OrderedColumn
from discerna.table.counts import Seen, dense_counts
from discerna.table.lazy import lazy
from discerna.table.states import Coding, States, recoded


class CodedColumn(OrderedColumn):
    """Row i holds `coded.levels[coded.codes[i]]`. Not every code need occur.

    With `lowest`, a level stands for a whole bin, from lowest[code] up to the level itself, and
    cuts are placed only between bins.
    """

    def __init__(
        self,
        name: str,
        coded: States,
        categories: Array | None = None,
        lowest: Array | None = None,
        *,
        binning: Any = None,
        tops_of: Any = None,
    ) -> None:
        self.name, self.coded, self.categories, self.lowest = name, coded, categories, lowest
        self.binning, self.tops_of, self._absent = binning, tops_of, None
        self.is_plain = self.awaits_small_states = self.is_whole = False
        labels = coded.levels if categories is None else categories[coded.levels]
        self.states = States(coded.codes, labels, coded.has_missing)

    def __len__(self) -> int:
        return len(self.coded.codes)

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(CodedColumn, binning=self.binning, tops_of=self.tops_of)
        return make, (self.name, self.coded, self.categories, self.lowest), {"zoned": self.zoned}

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.coded.levels.dtype

    @property
    def values(self) -> Array:  # type: ignore[override]
        return self.values_at(slice(None))

    def values_at(self, rows: Any) -> Array:
        return self._decoded(self.coded.codes[rows])

    def _decoded(self, codes: Array) -> Array:
        return np.asarray(np.append(self.coded.levels, np.zeros(1, self.dtype)).take(codes))

    @lazy
    def order(self) -> Array:
        counts = dense_counts([self.coded], len(self), None)[: len(self.coded.levels)]
        ends = counts[counts > 0].cumsum().astype(np.intp)
        entries = whole_table(self.coded.codes, self.coded.cardinality).rows[: int(counts.sum())]
        entries[ends - 1] += ROW_BITS + 1
        return entries

    @property
    def missing(self) -> Mask | None:
        return self.coded.missing()

    def floats(self) -> Array:
        return np.append(self.coded.levels.astype(np.float64), [np.nan]).take(self.coded.codes)

    def to_numpy(self) -> Array:
        return self.states.decode(self.states.codes)

    def take(self, rows: Array) -> OrderedColumn:
        taken = CodedColumn(self.name, self.coded.at(rows), self.categories, self.lowest)
        return taken.with_zone(self.zoned)

    def span(self) -> Array:
        levels = self.coded.levels
        return np.append((levels if self.lowest is None else self.lowest)[:1], levels[-1:])

    def at_most(self, bound: Any, strict: bool = False) -> Mask:
        return self.coded.codes < int(self.levels().at_most(bound, strict).sum())

    def bins(self, cuts: Array, signed: bool = False) -> Array:
        of_level = np.append(self.levels().bins(cuts), [-1 if signed else len(cuts) + 1])
        bins = recoded(self.coded.codes, of_level, (len(cuts) + 2) << signed)
        return bins.view(f"i{bins.itemsize}") if signed else bins

    def bins_by_order(self, lows: Array) -> tuple[Array, Array]:
        return self._bins_and_next(lows)

    def has_fewer_values(self, count: int) -> bool:
        return len(self.coded.levels) < count

    def gap_tops(self, lows: Array, highs: Array) -> Array:
        if self.lowest is None:
            return highs
        return np.asarray(self.lowest[np.searchsorted(self.coded.levels, lows) + 1])

    def extremes(self, bins: Array, count: int) -> tuple[Array, Array]:
        seen = Seen.of([self.coded, Coding(bins, count + 1)], len(self), None)
        return self.take_codes(seen.codes[0]).extremes(seen.codes[1], count)

    def take_codes(self, codes: Array) -> OrderedColumn:
        """A plain column of the values that these codes stand for."""
        return OrderedColumn(self.name, self._decoded(codes), codes == len(self.coded.levels))

    def levels(self) -> OrderedColumn:
        """Each value once."""
        return OrderedColumn(self.name, self.coded.levels)
