"""What a model remembers of a column that it was trained on, so that it can read new rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.binning import Binning
from discerna.models.soundness import are_labels, are_values
from discerna.models.wording import value_text
from discerna.table.arrays import Array
from discerna.table.columns import Column, Group, NominalColumn, OrderedColumn
from discerna.table.from_arrays import from_dictionary, from_list
from discerna.table.labels import Labels
from discerna.table.lazy import lazy
from discerna.table.matching import locate
from discerna.table.values import families
from discerna.table.zones import refuse_naive

UNSEEN = "(unseen)"


@dataclass(frozen=True, eq=False)
class Source:
    """A model tests raw values, whatever was done to them before training."""

    has_missing: bool = True
    labels: Array | None = None
    """The raw values, if they are labels."""
    binning: Binning | None = None
    groups: tuple[Group, ...] = ()
    zoned: bool = False
    """Whether its times had a zone. They are held in UTC."""

    def _is_sound(self) -> Any:
        has_labels = self.labels is not None and are_labels(self.labels)
        is_plain = self.labels is None and not self.groups
        return is_plain or (has_labels and all(own and are_values(own) for own in self.groups))

    @staticmethod
    def of(column: Column) -> "Source":
        has_missing = column.missing is not None
        if isinstance(column, OrderedColumn):
            zoned = (column.tops_of or column).zoned
            return Source(has_missing, column.categories, column.tops_of, zoned=zoned)
        if column.groups:
            return Source.of_groups(column.groups, has_missing, column.zoned)
        return Source(has_missing, column.states.levels, zoned=column.zoned)

    @staticmethod
    def of_groups(
        groups: tuple[Group, ...], has_missing: bool = True, zoned: bool = False
    ) -> "Source":
        values = [value for group in groups for value in group]
        return Source(
            has_missing, np.fromiter(values, object, len(values)), groups=groups, zoned=zoned
        )

    @lazy
    def spelling(self) -> Labels | None:
        return None if self.labels is None else Labels(self.labels)

    @lazy
    def is_ascii(self) -> bool:
        return self.labels is None or all(str(label).isascii() for label in self.labels)

    def raw(self, column: Column) -> Column:
        """A column of new rows, raw or not, in the raw values of training."""
        if self.zoned:
            refuse_naive(column)
        if self.binning is not None and self.binning.has_binned(column):
            assert isinstance(column, OrderedColumn)
            return self.binning.tops(column)
        if self.groups and self._names_groups(column):
            # A group's first value passes the same tests as all the others.
            firsts = from_list(column.name, [*(group[0] for group in self.groups), UNSEEN, None])
            return from_dictionary(column.name, locate(column, self._names), firsts, False)
        return column if self.spelling is None else self.spelling.recognized(column)

    def grouped(self, column: Column) -> NominalColumn:
        """A column as the names of its values' groups."""
        assert self.labels is not None
        own = zip(self._names, self.groups, strict=False)
        names = from_list(column.name, [*(n for n, group in own for _ in group), None, UNSEEN])
        named = from_dictionary(column.name, locate(self.raw(column), self.labels), names, False)
        return NominalColumn(column.name, named.states, groups=self.groups).with_zone(self.zoned)

    @lazy
    def _names(self) -> list[str]:
        return [*map(group_text, self.groups), UNSEEN]

    def _names_groups(self, column: Column) -> bool:
        levels = column.states.levels
        if families(levels) == {"text"} and set(levels) <= set(self._names):
            return True
        if isinstance(column, NominalColumn) and column.groups and len(levels):
            raise ValueError(
                f"column {column.name!r} holds groups that the model was not trained on; "
                "pass the raw rows"
            )
        return False


def group_text(group: Group) -> str:
    return "{" + ", ".join(map(value_text, group)) + "}"
