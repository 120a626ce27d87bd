"""The states of a column in training, and the conditions that they stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.binning import Binning
from discerna.models.condition import Condition, in_bins
from discerna.models.soundness import are_labels, are_values
from discerna.models.source import UNSEEN, Source, group_text
from discerna.models.tree_checks import within
from discerna.table.arrays import Array
from discerna.table.columns import Column, Group, OrderedColumn
from discerna.table.lazy import lazy
from discerna.table.matching import locate
from discerna.table.values import exact, family, plain_list


@dataclass(frozen=True, eq=False)
class Domain:
    """Values, bin numbers or the names of groups. Missing is the last state, or the bin -1."""

    name: str
    levels: Array
    has_missing: bool
    binning: Binning | None = None
    groups: tuple[Group, ...] = ()
    prefers_numbers: bool = False
    """Whether values that could be bin numbers are so, as in a file of format version 1."""
    zoned: bool = False
    """Whether the raw values were times with a zone."""

    def _is_sound(self) -> Any:
        if self.binning is not None:
            return within(self.levels, -1, len(self.binning.cuts) + 1)
        if not are_labels(self.levels) or not all(own and are_values(own) for own in self.groups):
            return False
        return not self.groups or set(self.levels) <= {*self._members, UNSEEN}

    @staticmethod
    def of(column: Column) -> "Domain":
        own = column.name, column.states.levels, column.states.has_missing
        if isinstance(column, OrderedColumn):
            return Domain(*own, column.binning, zoned=(column.binning or column).zoned)
        return Domain(*own, groups=column.groups, zoned=column.zoned)

    def __len__(self) -> int:
        return len(self.levels) + self.has_missing

    @lazy
    def source(self) -> Source:
        if self.binning is not None:
            return Source(
                -1 in self.levels, self.binning.categories, self.binning, zoned=self.zoned
            )
        if self.groups:
            return Source.of_groups(self.groups, self.has_missing, self.zoned)
        return Source(self.has_missing, self.levels, zoned=self.zoned)

    def codes(self, column: Column) -> Array:
        """Each row's state. After the levels come missing, and what training never saw."""
        if self.groups:
            column = self.source.grouped(column)
        elif self.binning is None:
            column = self.source.raw(column)
        elif not (self.prefers_numbers and self.binning.could_number(column)):
            column = self.binning.numbers(column)
        return locate(column, self.levels)

    def condition(self, state: int) -> Condition:
        if state == len(self.levels):
            of_numbers = self.levels.dtype.kind in "iuf"
            return Condition(self.name, missing=True, of_numbers=of_numbers, source=self.source)
        if self.binning is not None:
            number = int(self.levels[state])
            return in_bins(self.name, self.binning, number, number, source=self.source)
        return self.among([state])

    def among(self, states: Sequence[int]) -> Condition:
        """The test for some values, or for some groups of them."""
        levels = self.levels.take(np.array(states, np.intp))
        values = list(levels) if levels.dtype == np.float32 else plain_list(levels)
        excluded = bool(self.groups) and UNSEEN in values
        if self.groups:
            names = set(values)
            chosen = (own for name, own in self._members.items() if (name in names) != excluded)
            values = sorted((value for own in chosen for value in own), key=_by_kind)
        return Condition(self.name, None, tuple(values), excluded, source=self.source)

    @lazy
    def _members(self) -> dict[str, Group]:
        return {group_text(group): group for group in self.groups}


def _by_kind(value: Any) -> tuple[str, Any]:
    return family(value), exact(value)
