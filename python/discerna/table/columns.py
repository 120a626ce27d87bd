"""The two kinds of column. Each makes its encodings on demand and keeps them."""

import copy
import math
from bisect import bisect_right
from typing import Any, Self, TypeAlias

import numpy as np

from discerna._kernels import order
from discerna._kernels.bins import assign_bins, bin_extremes
from discerna.table.arrays import ROW_BITS, Array, Mask, code_type, frozen, kernel_numbers
from discerna.table.lazy import lazy
from discerna.table.states import Coding, States, number_states, small_states
from discerna.table.values import floor_in, floors_in

Group: TypeAlias = tuple[Any, ...]

_ROWS_A_BISECTION = 300


class _Zoned:
    zoned = False
    """Whether its times came with a zone. They are held in UTC."""

    def with_zone(self, zoned: bool) -> Self:
        """Marks a column that has just been made."""
        self.zoned = zoned
        return self


class NominalColumn(_Zoned):
    """Values without an order. `declared` means that the user asked for that.

    A column of groups' names remembers the raw values in each of its `groups`.
    """

    def __init__(
        self, name: str, states: States, declared: bool = False, groups: tuple[Group, ...] = ()
    ) -> None:
        self.name = name
        self.states = states
        self.declared = declared
        self.groups = groups

    def __len__(self) -> int:
        return len(self.states.codes)

    @property
    def coding(self) -> Coding:
        return Coding(self.states.codes, self.states.cardinality, self.name)

    @lazy
    def missing(self) -> Mask | None:
        return self.states.missing()

    def to_numpy(self) -> Array:
        return self.states.decode(self.states.codes)

    def take(self, rows: Array) -> "NominalColumn":
        taken = NominalColumn(self.name, self.states.take(rows), self.declared, self.groups)
        return taken.with_zone(self.zoned)

    def owned(self) -> "NominalColumn":
        """The same column, sharing no memory with the caller's data."""
        codes, levels = self.states.codes.copy(), self.states.levels.copy()
        return NominalColumn(
            self.name, States(codes, levels, self.states.has_missing), self.declared, self.groups
        ).with_zone(self.zoned)


class ShortTexts(NominalColumn):
    """So few texts, none missing, that testing them one by one beats encoding them."""

    declared, groups = False, ()

    def __init__(self, name: str, texts: list[str]) -> None:
        self.name, self.texts = name, texts

    def __len__(self) -> int:
        return len(self.texts)

    @lazy
    def states(self) -> States:
        levels = sorted(set(self.texts))
        return States(np.array(list(map(levels.index, self.texts)), "u1"), np.array(levels, object))


class OrderedColumn(_Zoned):
    """Numbers, dates or durations; or, with `categories`, positions in that array.

    `absent` marks the missing rows; without it, NaN and NaT do.
    A column of bin numbers remembers its `binning`.
    """

    tops_of: Any = None
    """The binning, if each value is the top of a bin and stands for all of it."""

    def __init__(
        self,
        name: str,
        values: Array,
        absent: Mask | None = None,
        categories: Array | None = None,
        binning: Any = None,
    ) -> None:
        self.name = name
        self.values = values
        self._absent = absent
        self.categories = categories
        self.binning = binning
        self.awaits_small_states = (
            absent is None and categories is None and values.dtype.kind in "iuf"
        )
        self.is_plain = self.awaits_small_states and binning is None
        """Whether the values are numbers that stand for themselves, with NaN for missing."""
        self.is_whole = False
        """Whether it is known to hold only whole numbers."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def coding(self) -> Coding:
        return Coding(self.states.codes, self.states.cardinality, self.name)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype

    @lazy
    def missing(self) -> Mask | None:
        mask = self._absent
        if mask is None and self.values.dtype.kind in "fmM":
            # The least is NaN if any is, and needs no mask. Only contiguous floats give it quickly.
            is_quick = self.values.dtype.kind == "f" and self.values.flags.c_contiguous
            if is_quick and not math.isnan(np.minimum.reduce(self.values, initial=0)):
                return None
            mask = np.isnan(self.values)
        return mask if mask is not None and mask.any() else None

    @lazy
    def states(self) -> States:
        if self.awaits_small_states and (small := small_states(self.values)):
            self.is_whole = True
            return small
        states = number_states(self.values, self.missing)
        if self.categories is None:
            return states
        return States(states.codes, self.categories[states.levels], states.has_missing)

    def take_small_states(self, coded: tuple[Array, Array, bool] | None) -> None:
        """What a `ByteCoder` has made of the values."""
        if coded is not None:
            self.states, self.is_whole = States(*coded), True
        self.awaits_small_states = False

    @lazy
    def order(self) -> Array:
        """The known rows by value, with the top bit set on the last row of each value."""
        missing = None if self.missing is None else self.missing.view(np.uint8)
        return order.sort_order(kernel_numbers(self.values), missing)

    def to_numpy(self) -> Array:
        if self.categories is None and (self._absent is None or self.missing is None):
            return frozen(self.values)
        return self.states.decode(self.states.codes)

    def take(self, rows: Array) -> "OrderedColumn":
        absent = None if self._absent is None else self._absent[rows]
        taken = OrderedColumn(self.name, self.values[rows], absent, self.categories, self.binning)
        return taken.with_zone(self.zoned)

    def values_at(self, rows: Any) -> Array:
        """`values[rows]`, at the cost of only those rows in any kind of ordered column."""
        return np.asarray(self.values[rows])

    def held_in(self, values: Array) -> "OrderedColumn":
        """This column with its values in another array, and with all that it knows of them."""
        column = copy.copy(self)
        column.values = values
        return column

    def span(self) -> Array:
        """The lowest and highest known value; empty if none is known."""
        return self._span

    @lazy
    def _span(self) -> Array:
        if "order" in self.__dict__:
            return np.asarray(self.values[self.order[[0, -1][: 2 * len(self.order)]] & ROW_BITS])
        if not len(self) or (self.missing is not None and self.missing.all()):
            return self.values[:0]
        known = self.values if self._absent is None else self.known()
        return np.array([np.fmin.reduce(known), np.fmax.reduce(known)], known.dtype)

    def known(self) -> Array:
        return self.values if self.missing is None else self.values.compress(~self.missing)

    def has_fewer_values(self, count: int) -> bool:
        """Whether there are fewer than `count` distinct known values. The head usually tells."""
        head = self.values[: 8 * count] if self._absent is None else self.known()[: 8 * count]
        in_head = {value for value in head.tolist() if value == value and value is not None}
        return len(in_head) < count and len(self.states.levels) < count

    def gap_tops(self, lows: Array, highs: Array) -> Array:
        """How far up a cut may lie that parts `lows` from `highs`."""
        return highs

    def floats(self) -> Array:
        """The values as floats, with NaN for missing."""
        if self.values.dtype.kind == "f" and self._absent is None:
            return self.values
        values = self.values.astype(np.float64)
        if self.missing is not None:
            values[self.missing] = np.nan
        return values

    def owned(self) -> "OrderedColumn":
        """The same column, sharing no memory with the caller's data."""
        absent = None if self._absent is None else self._absent.copy()
        own = OrderedColumn(self.name, self.values.copy(), absent, self.categories, self.binning)
        return own.with_zone(self.zoned)

    def at_most(self, bound: Any, strict: bool = False) -> Mask:
        """Which values are at most `bound` (below it, if strict). Missing rows are undefined."""
        limit = floor_in(self.values.dtype, bound, strict)
        return np.zeros(len(self), bool) if limit is None else self.values <= limit

    def bins(self, cuts: Array, signed: bool = False) -> Array:
        """How many of the sorted cuts lie below each value.

        A missing value gets `len(cuts) + 1`, or -1 if the numbers are to be `signed`.
        """
        count, below_all = len(cuts), 0
        if cuts.dtype != self.values.dtype:
            cuts = floors_in(self.values.dtype, cuts)
            below_all = count - len(cuts)
        bins = np.empty(len(self), code_type((count + 2) << signed))
        mark = (1 << 8 * bins.itemsize) - 1 if signed else count + 1
        assign_bins(kernel_numbers(self.values), kernel_numbers(cuts), below_all, mark, bins)
        if (self._absent is not None or cuts.dtype.kind in "mM") and self.missing is not None:
            np.maximum(bins, self.missing * bins.dtype.type(mark), out=bins)
        return bins.view(f"i{bins.itemsize}") if signed else bins

    def bins_by_order(self, lows: Array) -> tuple[Array, Array]:
        """`bins` for cuts at some values below the highest, and the next value above each.

        Where the column is sorted already, this reads almost none of its values.
        """
        if len(lows) * _ROWS_A_BISECTION > len(self):
            return self._bins_and_next(lows)
        entries = self.order & ROW_BITS
        places = np.array(
            [bisect_right(entries, low, key=self.values.__getitem__) for low in lows], np.intp
        )
        highs = self.values[entries[places]]
        entries[places - 1] += ROW_BITS + 1
        bins = np.full(len(self), len(lows) + 1, code_type(len(lows) + 2))
        order.rank_rows(entries, bins)
        return bins, highs

    def _bins_and_next(self, lows: Array) -> tuple[Array, Array]:
        bins = self.bins(lows)
        return bins, self.extremes(bins, len(lows) + 1)[0][1:]

    def extremes(self, bins: Array, count: int) -> tuple[Array, Array]:
        """The lowest and highest value in each of `count` bins. Empty bins are undefined."""
        numbers = kernel_numbers(self.values)
        if numbers.dtype.kind == "f":
            least, most = -np.inf, np.inf
        else:
            least, most = np.iinfo(numbers.dtype).min, np.iinfo(numbers.dtype).max
        lows, highs = (np.full(count + 1, start, numbers.dtype) for start in (most, least))
        bin_extremes(numbers, bins, lows, highs)
        return lows[:count].astype(self.values.dtype), highs[:count].astype(self.values.dtype)


Column: TypeAlias = NominalColumn | OrderedColumn
