"""The one kind of test that every model is made of."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress, pairwise
from typing import Any

import numpy as np

from discerna._kernels.routing import first_in_range
from discerna.models.binning import Binning
from discerna.models.form import Form, numbers_in
from discerna.models.intervals import (
    Interval,
    ends_of,
    gaps_between,
    has_gaps_in_any_order,
    in_order,
    joined,
)
from discerna.models.model import row_by_row
from discerna.models.soundness import are_values
from discerna.models.source import Source
from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Mask
from discerna.table.columns import Column, OrderedColumn, ShortTexts
from discerna.table.labels import relabelled
from discerna.table.lazy import lazy
from discerna.table.matching import comparable, locate
from discerna.table.options import flag
from discerna.table.table import Table, as_table
from discerna.table.values import exact, exact_list, families, family, floor_in, plain_list, spelled


@dataclass(frozen=True, repr=False)
class Condition:
    """A test of one column: that it lies in one of some intervals, or is one of some values.

    >>> light = Condition("weight", intervals=(Interval(high=2.5),), missing=True)
    >>> light, ~light
    (weight <= 2.5 or missing, weight > 2.5)
    >>> light.matches({"weight": [2.5, 3.0, None]})
    array([ True, False,  True])
    """

    column: str
    intervals: tuple[Interval, ...] | None = None
    """Sorted and disjoint, unless their ends are labels; None in a test of `values`."""
    values: tuple[Any, ...] = ()
    excluded: bool = False
    """Whether the test is for any known value but `values`, or those in intervals of labels."""
    missing: bool = False
    """Whether a missing value matches."""
    categories: tuple[Any, ...] | None = None
    """An ordered category's labels; the intervals' ends are then positions among them."""
    form: Form | None = None
    """What the intervals hold in an oblique test; `column` is then its text."""
    of_numbers: bool = field(default=False, compare=False)
    """Whether the column is known to hold numbers, which a test that names no value cannot show."""
    source: Source | None = field(default=None, compare=False)
    """What training knew of the column; None in a condition written by hand."""

    def __post_init__(self) -> None:
        if not isinstance(self.values, tuple | list) or not all(
            isinstance(v, Hashable) for v in self.values
        ):
            raise TypeError(f"values must be a tuple of single values, not {self.values!r}")
        parts = () if self.intervals is None else self.intervals
        if not isinstance(parts, tuple | list) or not all(isinstance(p, Interval) for p in parts):
            raise TypeError(f"intervals must be a tuple of Interval, not {parts!r}")

    def _is_sound(self) -> Any:
        ends = ends_of(self.intervals)
        if not are_values([*self.values, *ends, *(self.categories or ())]):
            return False
        if self.excluded and self.intervals is not None and not self._awaits_order:
            return False
        if self.categories is not None:
            count = len(self.categories)
            return all(isinstance(end, int | np.integer) and 0 <= end < count for end in ends)
        return len(families(ends)) <= 1 and "objects" not in families(ends)

    @property
    def _awaits_order(self) -> bool:
        """Whether the intervals end at labels, whose order only a column can tell."""
        return any(isinstance(end, str) for end in ends_of(self.intervals))

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,) if self.form is None else self.form.columns

    @property
    def size(self) -> int:
        """What it counts in a size limit: one for each interval, or one for a set of values."""
        return max(1, len(self.intervals or ()))

    @row_by_row
    def matches(self, data: Any) -> Mask:
        """Which rows pass."""
        values, low, high, missing = self._as_range(as_table(data))
        if values.dtype == bool:
            return values
        return np.asarray(first_in_range([values], [(low, high, missing, False)], len(values)) == 0)

    def _as_range(self, table: Table) -> tuple[Array, float, float, bool]:
        """(numbers, lowest, highest, whether NaN passes): the column itself, where that serves."""
        if self._doubles is not None:
            column = table.column(self.column)
            if type(column) is OrderedColumn and column.is_plain and self._is_raw(column):
                low, high = self._singles if column.values.dtype.char == "f" else self._doubles
                return column.values, low, high, self.missing
        elif self._texts and type(column := table.column(self.column)) is ShortTexts:
            spelling = None if self.source is None else self.source.spelling
            if spelling is None or spelling.known.issuperset(column.texts):
                passes = [(text in self._texts) != self.excluded for text in column.texts]
                return np.array(passes), 1, 1, False
        if self.form is None:
            return self.holds(table.column(self.column)), 1, 1, False
        formed = OrderedColumn(self.column, self.form.evaluate(partial(numbers_in, table)))
        return self.holds(formed), 1, 1, False

    def _is_raw(self, column: OrderedColumn) -> bool:
        binning = None if self.source is None else self.source.binning
        return binning is None or not binning.has_binned(column)

    @lazy
    def _texts(self) -> frozenset[str]:
        """The values, if they are all text."""
        all_text = self.intervals is None and all(type(value) is str for value in self.values)
        return frozenset(self.values if all_text else ())

    @lazy
    def _doubles(self) -> tuple[float, float] | None:
        """The closed range of a single interval of numbers small enough to be exact."""
        if self.form or self.categories is not None or len(self.intervals or ()) != 1:
            return None
        ends = ends_of(self.intervals)
        if not ends or not all(
            family(end) == "numbers" and abs(exact(end)) < 2**52 for end in ends
        ):
            return None
        return self._closed(np.dtype(np.float64))

    @lazy
    def _singles(self) -> tuple[float, float]:
        return self._closed(np.dtype(np.float32))

    def _closed(self, dtype: np.dtype[Any]) -> tuple[float, float]:
        ((low, high, low_closed, high_closed),) = self.intervals or ()
        below = -np.inf if low is None else float(floor_in(dtype, low, strict=low_closed))
        top = np.inf if high is None else float(floor_in(dtype, high, strict=not high_closed))
        return (below if low is None else math.nextafter(below, np.inf)), top

    def holds(self, column: Column) -> Mask:
        if self.source is not None:
            column = self.source.raw(column)
        elif self._spells_labels_of(column):
            column = relabelled(column, list(map(spelled, column.states.levels)))
        if self.intervals is None:
            verdicts = [not self.excluded] * len(self.values) + [self.missing, self.excluded]
            return np.array(verdicts).take(locate(column, self.values))
        ends = ends_of(self.intervals)
        if not ends:
            known = np.full(len(column), bool(self.intervals))
            return (
                known if column.missing is None else np.where(column.missing, self.missing, known)
            )
        labels = column.categories if isinstance(column, OrderedColumn) else None
        if self.categories is None and labels is not None and self._awaits_order:
            return self._by_position(tuple(labels)).holds(column)
        column = comparable(column, ends, self.categories)
        inside = self.intervals[0].holds(column)
        for interval in self.intervals[1:]:
            inside |= interval.holds(column)
        if column.missing is not None:
            inside[column.missing] = self.missing
        return inside

    def _spells_labels_of(self, column: Column) -> bool:
        """Whether written text stands for labels such as intervals or times of day."""
        kinds = families(self.values)
        return "text" in kinds and "objects" in column.states.families - kinds

    def _by_position(self, labels: tuple[Any, ...]) -> "Condition":
        """A written test of an ordered category, whose ends are labels."""
        places = {None: None} | {spelled(label): at for at, label in enumerate(labels)}
        try:
            moved = in_order(
                i._replace(low=places[i.low], high=places[i.high]) for i in self.intervals or ()
            )
        except KeyError as error:
            raise ValueError(f"{error} is no category of column {self.column!r}") from None
        passing = gaps_between(moved) if self.excluded else moved
        return replace(self, intervals=passing, excluded=False, categories=labels)

    def __invert__(self) -> "Condition":
        if self.intervals is None or (
            self._awaits_order and not has_gaps_in_any_order(self.intervals)
        ):
            return replace(self, excluded=not self.excluded, missing=not self.missing)
        return replace(self, intervals=gaps_between(self.intervals), missing=not self.missing)

    def shortest(self) -> "Condition":
        """The shortest condition that treats every value of training, and missing, as this does."""
        source, short = self.source, self
        if source is None:
            return self
        if self.missing and not source.has_missing and (self.intervals or self.values):
            short = replace(self, missing=False)
        if self.intervals is not None or source.labels is None:
            return short
        others = len(source.labels) - len(self.values)
        if others < 1 or (others, not self.excluded) >= (len(self.values), self.excluded):
            return short
        named = set(exact_list(self.values))
        labels = source.labels if source.labels.dtype == np.float32 else plain_list(source.labels)
        values = tuple(label for label in labels if exact(label) not in named)
        return replace(short, values=values, excluded=not self.excluded)

    def alternatives(self) -> list[str]:
        """The ways in which a known value can pass."""
        subject = name_text(self.column) if self.form is None else self.column
        if self.categories and ends_of(self.intervals) and not _read_in_order(self.categories):
            return self._listed(self.categories).alternatives()
        if self.intervals is not None:
            parts = [interval.text(subject, self.categories) for interval in self.intervals]
            return [f"not ({' or '.join(parts)})"] if self.excluded else parts
        if len(self.values) == 1:
            return [f"{subject} {'!=' if self.excluded else '='} {value_text(self.values[0])}"]
        if self.values:
            listed = ", ".join(map(value_text, self.values))
            return [f"{subject} {'not in' if self.excluded else 'in'} {{{listed}}}"]
        return [f"{subject} is known"] if self.excluded else []

    def _listed(self, labels: tuple[Any, ...]) -> "Condition":
        """A test of an ordered category, as the set of the labels that pass."""
        places = OrderedColumn(self.column, np.arange(len(labels)))
        inside = Condition(self.column, self.intervals).holds(places)
        return Condition(self.column, values=tuple(compress(labels, inside)))

    def text(self, bracket: bool = False, say_missing: bool = True) -> str:
        bracket, say_missing = flag("bracket", bracket), flag("say_missing", say_missing)
        parts = self.alternatives()
        if not parts:
            subject = name_text(self.column)
            return f"{subject} is missing" if self.missing else f"{subject} in {{}}"
        if self.missing and say_missing:
            parts.append("missing")
        return f"({' or '.join(parts)})" if bracket and len(parts) > 1 else " or ".join(parts)

    def __repr__(self) -> str:
        return self.text()


def _read_in_order(labels: tuple[Any, ...]) -> bool:
    """Whether a written comparison keeps this order. Numbers and dates compare by value."""
    kinds = families(map(spelled, labels))
    if len(kinds) > 1 or "objects" in kinds:
        return False
    return kinds == {"text"} or all(low < high for low, high in pairwise(map(exact, labels)))


def in_bins(
    name: str,
    binning: Binning,
    first: int,
    last: int,
    missing: bool = False,
    source: Source | None = None,
) -> Condition:
    """The test for a run of bins, or for the bin -1 of missing values."""
    of_numbers = binning.cuts.dtype.kind == "f"
    if first < 0:
        return Condition(name, missing=True, of_numbers=of_numbers, source=source)
    return Condition(
        name,
        (binning.interval(first, last),),
        missing=missing,
        categories=None if binning.categories is None else tuple(binning.categories),
        of_numbers=of_numbers,
        source=source,
    )


def first_passed(conditions: Sequence[Condition], table: Table, passing: bool = True) -> Array:
    """For each row, the number of the first condition that it passes (or fails), or their count."""
    columns, ranges = [], []
    for condition in conditions:
        values, low, high, missing = condition._as_range(table)
        columns.append(values)
        ranges.append((low, high, missing, not passing))
    return first_in_range(columns, ranges, len(table))


def all_of(conditions: Sequence[Condition], say_missing: bool = True) -> str:
    """The conjunction as text."""
    bracket = len(conditions) > 1
    return " and ".join(c.text(bracket, say_missing) for c in conditions) or "always"


def missing_note(conditions: Iterable[Condition]) -> str:
    if any(condition.missing for condition in conditions):
        return 'A missing value passes only where it says "missing".'
    return "A missing value passes no condition."


def any_of(conditions: Sequence[Condition]) -> Condition:
    """The union of disjoint conditions on one column, given in order. Touching intervals join."""
    first = conditions[0]
    if first.intervals is None:
        return replace(first, values=tuple(v for c in conditions for v in c.values))
    return replace(first, intervals=joined(i for c in conditions for i in c.intervals or ()))


def union(conditions: Sequence[Condition]) -> Condition:
    """The same for conditions as people write them: in any order, and perhaps overlapping."""
    names = sorted({condition.column for condition in conditions})
    if len(names) > 1:
        raise ValueError(f"'or' joins tests of one column, not of {' and '.join(names)}")
    missing = any(condition.missing for condition in conditions)
    parts = [c for c in conditions if c.alternatives()] or [conditions[0]]
    if len(parts) == 1:
        return replace(parts[0], missing=missing)
    if any(part.excluded for part in parts):
        raise ValueError("'or' cannot join a negated test; list the values instead")
    if all(part.intervals is None for part in parts):
        return replace(parts[0], values=tuple(dict.fromkeys(any_of(parts).values)), missing=missing)
    points = [Interval(value, value, True, True) for part in parts for value in part.values]
    intervals = points + [interval for part in parts for interval in part.intervals or ()]
    tails_outside = sorted(intervals, key=lambda i: (i.low is not None, i.high is None))
    written = Condition(names[0], tuple(dict.fromkeys(tails_outside)), missing=missing)
    return written if written._awaits_order else replace(written, intervals=in_order(intervals))
