"""Groups of the values of nominal columns."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from discerna.models import sql
from discerna.models.condition import Condition
from discerna.models.model import Model, row_by_row
from discerna.models.separation import Separation
from discerna.models.soundness import are_values
from discerna.models.source import UNSEEN, Source, group_text
from discerna.models.wording import left_out_note, name_text, percent, value_text
from discerna.table.columns import Group
from discerna.table.layout import counted, grid
from discerna.table.names import UnknownColumnError
from discerna.table.table import Table, as_table


class Merge(NamedTuple):
    """Two values of one group, and their shares of one class."""

    column: str
    values: tuple[Any, ...]
    label: Any
    shares: tuple[float, ...]

    def text(self) -> str:
        (low, high), (least, most) = map(value_text, self.values), map(percent, self.shares)
        return (
            f"The most unlike values in a group are {low} and {high} of {name_text(self.column)}, "
            f"with {least} and {most} of class {value_text(self.label)}."
        )


@dataclass(frozen=True, repr=False)
class Groups(Model, Mapping[str, tuple[Group, ...]]):
    """Each column's values, in groups. Missing stays missing."""

    groups: Mapping[str, tuple[Group, ...]]
    separation: Separation
    widest_merge: Merge | None = field(default=None, compare=False)
    left_out: tuple[str, ...] = field(default=(), compare=False)
    shares: Mapping[str, tuple[float, ...]] = field(default_factory=dict, compare=False)
    """For two classes, each group's share of the class `label`."""
    label: Any = field(default=None, compare=False)
    zoned: tuple[str, ...] = field(default=(), compare=False)
    """The columns of times with a zone."""

    def _is_sound(self) -> Any:
        return all(are_values(group) for own in self.values() for group in own) and all(
            len(own) == len(self.groups[name]) for name, own in self.shares.items()
        )

    def __getitem__(self, name: str) -> tuple[Group, ...]:
        if str(name) not in self.groups:
            raise UnknownColumnError(str(name), tuple(self), "these groups do not cover a")
        return self.groups[str(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.groups)

    def __len__(self) -> int:
        return len(self.groups)

    @row_by_row
    def apply(self, data: Any) -> Table:
        """The table with each value replaced by its group's text. Unseen ones form a group."""
        table = as_table(data)
        return table.replacing(self._source(name).grouped(table.column(name)) for name in self)

    def _source(self, name: str) -> Source:
        return Source.of_groups(self[name], zoned=name in self.zoned)

    def to_sql(self, dialect: str | None = None) -> dict[str, str]:
        """For each column, an expression for its group's text."""
        database = sql.dialect_named(dialect)

        def grouped(name: str) -> str:
            source = self._source(name)
            tests = [(Condition(name, values=g, source=source), group_text(g)) for g in self[name]]
            branches = [*tests, (Condition(name, missing=True, source=source), math.nan)]
            written = ((sql.predicate(test, database), text) for test, text in branches)
            return sql.case(written, UNSEEN, database)

        return {name: grouped(name) for name in self}

    def to_text(self) -> str:
        values = sum(len(group) for groups in self.groups.values() for group in groups)
        count = sum(map(len, self.groups.values()))
        rows = [
            [
                name_text(name),
                self._line(name) if len(self[name]) > 1 else "one group",
            ]
            for name in sorted(self)
        ]
        title = f"{counted(values, 'value')} in {counted(count, 'group')} (missing stays missing)"
        title += f", with their shares of {value_text(self.label)}" * bool(self.shares)
        return "\n".join([title, *grid([], rows, "<<"), *self._notes()])

    def _line(self, name: str) -> str:
        texts = map(group_text, self[name])
        if name not in self.shares:
            return " ".join(texts)
        return "  ".join(f"{t} {percent(s)}" for t, s in zip(texts, self.shares[name], strict=True))

    def _notes(self) -> list[str]:
        merged = [] if self.widest_merge is None else [self.widest_merge.text()]
        return self.separation.lines() + merged + left_out_note(self.left_out)

    def __repr__(self) -> str:
        return self.to_text()
