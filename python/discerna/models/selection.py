"""Columns chosen one after another."""

from dataclasses import dataclass

from discerna.models.model import Model
from discerna.models.sql import kept_columns
from discerna.models.wording import name_text
from discerna.table.layout import counted, grid


@dataclass(frozen=True, repr=False)
class Selection(Model):
    columns: tuple[str, ...]
    """In order of choice."""
    scores: tuple[float, ...]
    """The method's score of each when it was chosen, in nats."""
    method: str
    target: str

    def to_sql(self) -> dict[str, str]:
        return kept_columns(self.columns)

    def __repr__(self) -> str:
        pairs = zip(self.columns, self.scores, strict=True)
        rows = [[name_text(name), f"{score:.4f}"] for name, score in pairs]
        title = f"{counted(len(rows), 'column')} for {name_text(self.target)}, in order of choice"
        return "\n".join([title, *grid(["column", self.method], rows, "<>")])
