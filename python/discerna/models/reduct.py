"""Reducts, and the approximations of a class."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from discerna.models import sql
from discerna.models.cuts import Cuts, binned_note
from discerna.models.model import Model, row_by_row
from discerna.models.separation import Separation, optimality_text
from discerna.models.wording import left_out_note, name_text
from discerna.table.arrays import Mask
from discerna.table.layout import counted
from discerna.table.table import Table, as_table


@dataclass(frozen=True, repr=False)
class Reduct(Model):
    """A minimal set of columns that discerns what all the candidate columns do."""

    columns: tuple[str, ...]
    """In sorted order."""
    candidates: tuple[str, ...] = field(compare=False)
    separation: Separation | None = field(default=None, compare=False)
    lower_bound: int | None = field(default=None, compare=False)
    """No reduct has fewer columns; given by `exact=True`."""
    cuts: Cuts | None = field(default=None, compare=False)
    """The bins in which measurements were counted."""
    left_out: tuple[str, ...] = field(default=(), compare=False)

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no reduct is smaller."""
        return self.lower_bound is not None and self.lower_bound >= len(self)

    @row_by_row
    def apply(self, data: Any) -> Table:
        """The table without the candidates that the reduct does not need."""
        table = as_table(data)
        dropped = {*self.candidates, *self.left_out} - set(table.names(self.columns))
        kept = ((name, table.column(name).owned()) for name in table if name not in dropped)
        return Table.assemble(kept, len(table), table.weights, table.roles)

    def to_sql(self, dialect: str | None = None) -> dict[str, str]:
        return sql.kept_columns(self.columns, sql.dialect_named(dialect))

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def __bool__(self) -> bool:
        """True even if it has no columns, since None stands for "there is none"."""
        return True

    def to_text(self) -> str:
        names = ", ".join(map(name_text, self.columns)) or "none"
        lines = [f"Reduct of {len(self)} of {counted(len(self.candidates), 'column')}: {names}"]
        return "\n".join(lines + self._notes())

    def _notes(self) -> list[str]:
        return [
            *([] if self.separation is None else self.separation.lines()),
            *optimality_text(len(self), self.lower_bound),
            *binned_note(self.cuts, self.columns),
            *left_out_note(self.left_out),
        ]

    def __repr__(self) -> str:
        return self.to_text()


class Approximation(NamedTuple):
    """Which rows surely belong to a class, and which possibly do, as far as some columns tell."""

    lower: Mask
    upper: Mask

    @property
    def boundary(self) -> Mask:
        return self.upper & ~self.lower
