"""Groups of the values of nominal columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna.models.separation import Separation
from discerna.models.wording import name_text, value_text
from discerna.table.columns import Column, NominalColumn, locate
from discerna.table.from_arrays import from_dictionary, from_list
from discerna.table.layout import counted, grid
from discerna.table.states import States
from discerna.table.table import Table, UnknownColumnError, as_table

Group = tuple[Any, ...]


@dataclass(frozen=True, repr=False)
class Groups(Mapping[str, tuple[Group, ...]]):
    """Each column's values, in groups. Missing stays missing."""

    groups: Mapping[str, tuple[Group, ...]]
    separation: Separation

    def __getitem__(self, name: str) -> tuple[Group, ...]:
        if str(name) not in self.groups:
            raise UnknownColumnError(str(name), tuple(self.groups))
        return self.groups[str(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.groups)

    def __len__(self) -> int:
        return len(self.groups)

    def apply(self, data: Any) -> Table:
        """The table with each value replaced by its group's text. An unseen one stands alone."""
        table = as_table(data)
        return table.replacing(self._grouped(table.column(name)) for name in self)

    def _grouped(self, column: Column) -> Column:
        groups, states = self.groups[column.name], column.states
        known = [value for group in groups for value in group]
        texts = [text for group in groups for text in [_text(group)] * len(group)]
        each_once = States(np.arange(len(states.levels), dtype=np.uint32), states.levels)
        places = locate(NominalColumn(column.name, each_once), known).tolist()
        labels: list[str | None] = [
            texts[place] if place < len(known) else _text((value,))
            for place, value in zip(places, states.levels, strict=True)
        ]
        return from_dictionary(
            column.name, states.codes, from_list(column.name, [*labels, None]), False
        )

    def to_text(self) -> str:
        values = sum(len(group) for groups in self.groups.values() for group in groups)
        count = sum(map(len, self.groups.values()))
        rows = [
            [
                name_text(name),
                " ".join(map(_text, self[name])) if len(self[name]) > 1 else "one group",
            ]
            for name in sorted(self)
        ]
        title = f"{counted(values, 'value')} in {counted(count, 'group')} (missing stays missing)"
        return "\n".join([title, *grid([], rows, "<<"), self.separation.text()])

    def __repr__(self) -> str:
        return self.to_text()


def _text(group: Group) -> str:
    return "{" + ", ".join(map(value_text, group)) + "}"
