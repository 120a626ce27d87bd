"""The result of a tuple search."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from discerna.models import sql
from discerna.models.cuts import Cuts, binned_note
from discerna.models.model import Model
from discerna.models.wording import NO_FINDING, left_out_note, name_text, p_text
from discerna.table.layout import counted, grid
from discerna.table.options import optional_whole

_PRINTED_A_SIZE = 10


@dataclass(frozen=True)
class ScoredTuple:
    columns: tuple[str, ...]
    """In sorted order."""
    entropy: float
    """The target's entropy given these columns, in nats."""
    gain: float
    """How far that is below the entropy given the best of its subsets."""
    score: float = field(default=math.nan, compare=False)
    """What ranks it: its information, less that of chance if the ranking is reliable."""
    p_value: float = field(default=math.nan, compare=False)
    """How often the best of all the tuples tried would tell as much by chance, at most."""

    def _figures(self) -> list[str]:
        return [f"{self.entropy:.4f}", f"{self.gain:.4f}", p_text(self.p_value)]


@dataclass(frozen=True, repr=False)
class TupleRanking(Model, Sequence[ScoredTuple]):
    """The best tuples of all sizes, best first."""

    best: tuple[ScoredTuple, ...]
    by_size: Mapping[int, tuple[ScoredTuple, ...]]
    exhaustive_sizes: tuple[int, ...]
    """The sizes of which every tuple was scored."""
    target: str
    target_entropy: float
    is_reliable: bool = False
    """Whether it holds only tuples in which every column beats chance."""
    cuts: Cuts | None = None
    """The bins in which measurements were counted."""
    left_out: tuple[str, ...] = ()
    """The columns that only name rows."""

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of the best tuple, if there is one."""
        return self.best[0].columns if self.best else ()

    def __getitem__(self, index: Any) -> Any:
        if not self.best and not isinstance(index, slice):
            raise IndexError(f"there is no tuple for {self.target!r}. {NO_FINDING}")
        return self.best[index]

    def __iter__(self) -> Iterator[ScoredTuple]:
        return iter(self.best)

    def __len__(self) -> int:
        return len(self.best)

    def to_sql(self, dialect: str | None = None) -> dict[str, str]:
        return sql.kept_columns(self.columns, sql.dialect_named(dialect))

    def to_text(self, per_size: int | None = None) -> str:
        rows = []
        for size, tuples in self.by_size.items():
            how = "all searched" if size in self.exhaustive_sizes else "searched by beam"
            header = ["entropy", "gain", "p-value"] if tuples else [""] * 3
            rows.append([f"given {counted(size, 'column')} ({how})", *header])
            rows += [
                ["  " + ", ".join(map(name_text, own.columns)), *own._figures()]
                for own in tuples[: optional_whole("per_size", per_size, 0)]
            ]
            rows += [["  none beats chance", "", "", ""]] * (not tuples)
        title = f"Entropy of {name_text(self.target)}: {self.target_entropy:.4f} nats"
        return "\n".join([title, *grid([], rows, "<>>>"), *self._notes()])

    def _notes(self) -> list[str]:
        lines = [] if self.best else [NO_FINDING]
        if self.best and self.is_reliable:
            lines.append(f"Best: {', '.join(map(name_text, self.columns))}.")
        return lines + binned_note(self.cuts, self.columns) + left_out_note(self.left_out)

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_A_SIZE)
