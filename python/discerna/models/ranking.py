"""The result of a tuple search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from discerna.models import sql
from discerna.models.model import Model
from discerna.models.wording import name_text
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


@dataclass(frozen=True, repr=False)
class TupleRanking(Model, Sequence[ScoredTuple]):
    """The best tuples of all sizes, best first."""

    best: tuple[ScoredTuple, ...]
    by_size: Mapping[int, tuple[ScoredTuple, ...]]
    exhaustive_sizes: tuple[int, ...]
    """The sizes of which every tuple was scored."""
    target: str
    target_entropy: float

    def _is_sound(self) -> Any:
        return self.best

    def __getitem__(self, index: Any) -> Any:
        return self.best[index]

    def __len__(self) -> int:
        return len(self.best)

    def to_sql(self) -> dict[str, str]:
        """The best tuple's columns."""
        return sql.kept_columns(self.best[0].columns)

    def to_text(self, per_size: int | None = None) -> str:
        rows = []
        for size, tuples in self.by_size.items():
            how = "all searched" if size in self.exhaustive_sizes else "searched by beam"
            rows.append([f"given {counted(size, 'column')} ({how})", "entropy", "gain"])
            rows += [
                ["  " + ", ".join(map(name_text, t.columns)), f"{t.entropy:.4f}", f"{t.gain:.4f}"]
                for t in tuples[: optional_whole("per_size", per_size, 0)]
            ]
        title = f"Entropy of {name_text(self.target)}: {self.target_entropy:.4f} nats"
        return "\n".join([title, *grid([], rows, "<>>")])

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_A_SIZE)
