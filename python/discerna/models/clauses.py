"""The discernibility table of a small table."""

from dataclasses import dataclass
from typing import Any

from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Mask
from discerna.table.layout import counted, grid

_PRINTED_PAIRS = 40


@dataclass(frozen=True, eq=False, repr=False)
class DiscernibilityTable:
    """`matrix[p, v]` says whether `variables[v]` tells the two rows `pairs[p]` apart.

    A variable is a cut, as (column, value), or a column's name.
    """

    pairs: Array
    variables: tuple[Any, ...]
    matrix: Mask

    @property
    def clauses(self) -> list[tuple[Any, ...]]:
        """For each pair, the variables of which a consistent set needs one."""
        return [tuple(self.variables[v] for v in row.nonzero()[0]) for row in self.matrix]

    def to_text(self, max_pairs: int | None = None) -> str:
        header = [
            name_text(v) if isinstance(v, str) else f"{name_text(v[0])} {value_text(v[1])}"
            for v in self.variables
        ]
        rows = [
            [f"{a}, {b}", *("x" if parts else "." for parts in row)]
            for (a, b), row in zip(self.pairs[:max_pairs], self.matrix, strict=False)
        ]
        lines = [f"{counted(len(self.pairs), 'pair')} of rows to discern"]
        lines += grid(["rows", *header], rows, "<" + ">" * len(header))
        if len(rows) < len(self.pairs):
            lines.append(f"  ... {len(self.pairs) - len(rows):,} more")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_PAIRS)
