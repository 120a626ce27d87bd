"""Groups of the values of nominal columns."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from discerna.models import sql
from discerna.models.condition import Condition
from discerna.models.model import Model, row_by_row
from discerna.models.separation import Separation
from discerna.models.soundness import are_values
from discerna.models.wording import name_text, value_text
from discerna.table.columns import Column
from discerna.table.from_arrays import from_dictionary, from_list
from discerna.table.layout import counted, grid
from discerna.table.matching import locate
from discerna.table.names import UnknownColumnError
from discerna.table.table import Table, as_table
from discerna.table.values import families

Group = tuple[Any, ...]

_UNSEEN = "(unseen)"


@dataclass(frozen=True, repr=False)
class Groups(Model, Mapping[str, tuple[Group, ...]]):
    """Each column's values, in groups. Missing stays missing."""

    groups: Mapping[str, tuple[Group, ...]]
    separation: Separation

    def _is_sound(self) -> Any:
        return all(are_values(group) for own in self.values() for group in own)

    def __getitem__(self, name: str) -> tuple[Group, ...]:
        if str(name) not in self.groups:
            raise UnknownColumnError(str(name), tuple(self.groups))
        return self.groups[str(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.groups)

    def __len__(self) -> int:
        return len(self.groups)

    @row_by_row
    def apply(self, data: Any) -> Table:
        """The table with each value replaced by its group's text. Unseen ones form a group."""
        table = as_table(data)
        return table.replacing(self._grouped(table.column(name)) for name in self)

    def _grouped(self, column: Column) -> Column:
        groups = self.groups[column.name]
        places = locate(column, [value for group in groups for value in group])
        labels = [
            *(text for group in groups for text in [_text(group)] * len(group)),
            None,
            _UNSEEN,
        ]
        return from_dictionary(column.name, places, from_list(column.name, labels), False)

    def to_sql(self) -> dict[str, str]:
        """For each column, an expression for its group's text."""

        def grouped(name: str) -> str:
            tests = [(Condition(name, values=group), _text(group)) for group in self[name]]
            known = [value for group in self[name] for value in group]
            of_numbers = families(known) == {"numbers"} and not isinstance(known[0], bool)
            branches = [*tests, (Condition(name, missing=True, of_numbers=of_numbers), math.nan)]
            return sql.case(((sql.predicate(test), text) for test, text in branches), _UNSEEN)

        return {name: grouped(name) for name in self}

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
