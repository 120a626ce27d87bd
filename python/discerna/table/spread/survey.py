"""Learning what each column holds over all partitions, and coding every partition to match."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, NoReturn

import numpy as np

from discerna.table.arrays import Array, kernel_numbers, sorted_distinct
from discerna.table.coded import CodedColumn
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.from_arrays import from_array, from_list
from discerna.table.lazy import lazy
from discerna.table.matching import locate
from discerna.table.sources import Loader
from discerna.table.states import States, number_states
from discerna.table.values import exact_list, plain_list

MOST_STATES = 2_000_000
MOST_LISTED_NUMBERS = 1 << 16
"""A column of more distinct numbers is kept as it is, unless it is to be counted as states."""


class SampledColumn(OrderedColumn):
    """Stands for a column of very many values: its extremes, a fraction, and a missing value."""

    most = 0

    @lazy
    def states(self) -> States:
        _refuse_many(self.name, self.most)

    def has_fewer_values(self, count: int) -> bool:
        return count > self.most and super().has_fewer_values(count)


def _refuse_many(name: str, most: int, is_ordered: bool = True) -> NoReturn:
    way_out = "bin it with find_cuts" if is_ordered else "map its values to fewer labels"
    way_out += "" if most == MOST_STATES else f", or use Table(data, nominal=[{name!r}])"
    raise ValueError(
        f"column {name!r} has over {most:,} distinct values, too many to count as states on Dask; "
        f"leave it out with exclude=, or {way_out}"
    )


def compact(column: Column, counted: bool) -> tuple[Column, "Survey"]:
    """A partition's column in its smallest form, and what it holds."""
    most = MOST_STATES if counted or isinstance(column, NominalColumn) else MOST_LISTED_NUMBERS
    found = partial(Survey, column.name, most, column.missing is not None)
    if isinstance(column, NominalColumn):
        return column, found(column.states.levels, None, None).capped()
    head = column.values[: 2 * MOST_LISTED_NUMBERS]
    if most == MOST_STATES and head.dtype.kind == "f" and (head > np.floor(head)).any():
        return compact(column, counted=False)
    if head.itemsize <= 2 or len(head) <= most or _distinct(head) <= most + 1:
        coded = number_states(column.values, column.missing)
        if len(coded.levels) <= most:
            survey = found(coded.levels, _sample(coded.levels), column.categories)
            return CodedColumn(column.name, coded, column.categories), survey
    return column.owned(), found(None, _sample(column.known()), column.categories)


def _distinct(values: Array) -> int:
    numbers = kernel_numbers(values)
    if numbers.dtype.kind != "f" and (span := int(numbers.max()) - int(numbers.min())) < 1 << 16:
        return span + 1
    return len(sorted_distinct(numbers))


def _sample(known: Array) -> Array:
    """The extremes, the finite extremes, and a fraction."""
    if not len(known):
        return known
    sample = np.array([known.min(), known.max()], known.dtype)
    if known.dtype.kind != "f":
        return sample
    if np.isinf(sample).any():
        return np.append(sample, _sample(known[np.isfinite(known)]))
    head = known[:256] if (known[:256] > np.floor(known[:256])).any() else known
    return np.append(sample, head[head > np.floor(head)][:1])


class Survey(NamedTuple):
    name: str
    most: int
    has_missing: bool
    levels: Array | None
    """The sorted distinct values (positions, for categories); None if there are over `most`."""
    sample: Array | None
    """None for a nominal column."""
    categories: Array | None

    def capped(self) -> "Survey":
        many = self.levels is not None and len(self.levels) > self.most
        return self._replace(levels=None) if many else self

    @staticmethod
    def merged(parts: Sequence["Survey"]) -> "Survey":
        # A partition with no known value may have got any type.
        known = [p for p in parts if p.levels is None or len(p.levels)] or [parts[0]]
        name, categories = known[0].name, known[0].categories
        orders = {p.categories is not None and tuple(exact_list(p.categories)) for p in known}
        if len(orders) > 1:
            raise ValueError(
                f"the ordered categories of column {name!r} differ between partitions; "
                "give them all the same, with .cat.set_categories()"
            )
        listed = [p.levels for p in known if p.levels is not None]
        samples = [p.sample for p in known if p.sample is not None]
        ordered = len(samples) == len(known) and _are_alike(samples)
        return Survey(
            name,
            max(p.most for p in known),
            any(p.has_missing for p in parts),
            _union(name, listed) if len(listed) == len(known) else None,
            _sample(np.concatenate(samples)) if ordered else None,
            categories,
        ).capped()

    def stand_in(self, declared: bool) -> Column | Loader:
        """The column that drivers see: each of its distinct values once, in the order of codes."""
        if self.levels is not None:
            states = States.each_once(self.levels, self.has_missing)
            if self.sample is None:
                return NominalColumn(self.name, states, declared)
            return CodedColumn(self.name, states, self.categories)
        if self.sample is None:
            return partial(_refuse_many, most=self.most, is_ordered=False)
        values = np.append(self.sample, self.sample[: int(self.has_missing)])
        absent = np.arange(len(values)) == len(self.sample)
        column = SampledColumn(self.name, values, absent, self.categories)
        column.most = self.most
        return column

    def conformed(self, column: Column) -> Column | None:
        """A partition's column, in the codes or the type of the whole."""
        if self.levels is None:
            if self.sample is None:
                return None
            dtype, missing = self.sample.dtype, column.missing
            if isinstance(column, NominalColumn) or (missing is not None and missing.all()):
                return OrderedColumn(self.name, np.zeros(len(column), dtype), missing)
            values = column.values.astype(dtype, copy=False)
            return OrderedColumn(self.name, values, missing, self.categories)
        own = column.coded if isinstance(column, CodedColumn) else column.states
        codes = own.codes
        if own.levels.dtype != self.levels.dtype or not np.array_equal(own.levels, self.levels):
            codes = locate(NominalColumn(self.name, own), self.levels)
        states = States(codes, self.levels, self.has_missing)
        if self.sample is None:
            return NominalColumn(self.name, states)
        return CodedColumn(self.name, states, self.categories)


def _are_alike(arrays: list[Array]) -> bool:
    kinds = {array.dtype.kind for array in arrays}
    return len(kinds) == 1 or kinds <= set("iuf")


def _union(name: str, levels: list[Array]) -> Array:
    first = levels[0]
    if all(own.dtype == first.dtype and np.array_equal(own, first) for own in levels[1:]):
        return first
    if _are_alike(levels):
        return from_array(name, np.concatenate(levels)).states.levels
    return from_list(name, [value for own in levels for value in plain_list(own)]).states.levels
