"""Columns chosen one after another."""

from dataclasses import dataclass

from discerna.models.cuts import Cuts, binned_note
from discerna.models.model import Model
from discerna.models.sql import dialect_named, kept_columns
from discerna.models.wording import NO_FINDING, left_out_note, name_text
from discerna.table.layout import counted, grid


@dataclass(frozen=True, repr=False)
class Selection(Model):
    columns: tuple[str, ...]
    """In order of choice."""
    scores: tuple[float, ...]
    """The method's score of each when it was chosen, in nats."""
    method: str
    target: str
    cuts: Cuts | None = None
    """The bins in which measurements were counted."""
    left_out: tuple[str, ...] = ()
    """The columns that only name rows."""
    is_exhausted: bool = False
    """Whether it stopped because no further column beats chance."""

    def to_sql(self, dialect: str | None = None) -> dict[str, str]:
        return kept_columns(self.columns, dialect_named(dialect))

    def __repr__(self) -> str:
        pairs = zip(self.columns, self.scores, strict=True)
        rows = [[name_text(name), f"{score:.4f}"] for name, score in pairs]
        title = f"{counted(len(rows), 'column')} for {name_text(self.target)}, in order of choice"
        table = grid(["column", self.method], rows, "<>") if rows else []
        return "\n".join([title, *table, *self._notes()])

    def _notes(self) -> list[str]:
        stop = "No other column tells more than chance." if self.columns else NO_FINDING
        notes = [stop] * self.is_exhausted + binned_note(self.cuts, self.columns)
        return notes + left_out_note(self.left_out)
