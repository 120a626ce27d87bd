"""A set of cuts over several columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discerna.models.binning import Binning
from discerna.models.wording import name_text, percent, value_text
from discerna.table.arrays import Array, frozen
from discerna.table.layout import counted, grid, number
from discerna.table.table import Table, UnknownColumnError, as_table

_PRINTED_CUTS = 12


class Step(NamedTuple):
    """One greedy choice."""

    column: str
    cut: Any
    gain: float


class Separation(NamedTuple):
    """How well cuts keep the classes of some rows apart."""

    rows: float
    blocks: int
    """How many sets of rows the cuts and the nominal columns leave alike."""
    pairs: float
    """Pairs of rows of different classes."""
    conflicts: float
    """Those of them that share a block."""
    contradictions: float
    """Those of them that are equal in every column, so that no cut could help."""

    @property
    def consistent(self) -> bool:
        """Whether the cuts discern all that the table does."""
        return self.conflicts == self.contradictions

    def text(self) -> str:
        blocks = (
            f"{counted(self.rows, 'row')} fall in {counted(self.blocks, 'block')} "
            f"({self.rows / self.blocks:,.1f} rows a block)"
        )
        if not self.conflicts:
            return f"{blocks}, each of one class."
        left = f"{number(self.conflicts)} of {counted(self.pairs, 'pair')} of different classes"
        cause = "are equal in every column" if self.consistent else "share a block"
        return f"{blocks}; {left} ({percent(self.conflicts / self.pairs)}) {cause}."


@dataclass(frozen=True, eq=False, repr=False)
class Cuts(Mapping[str, Array]):
    """The sorted cuts of each ordered column. `x <= cut` goes left."""

    binnings: Mapping[str, Binning]
    method: str
    nominal: tuple[str, ...] = ()
    """The nominal columns that were searched. They pass through unchanged."""
    separation: Separation | None = None
    """How the training rows came out, for methods that aim at consistency."""
    steps: tuple[Step, ...] = ()
    """The greedy choices in order, before pruning."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.binnings)

    @property
    def count(self) -> int:
        """The number of cuts in all."""
        return sum(len(binning.cuts) for binning in self.binnings.values())

    def __getitem__(self, name: str) -> Array:
        if name in self.nominal:
            return np.empty(0)
        return frozen(self._binning(name).values)

    def __contains__(self, name: object) -> bool:
        return name in self.binnings

    def __iter__(self) -> Iterator[str]:
        return iter(self.binnings)

    def __len__(self) -> int:
        return len(self.binnings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cuts) and dict(self.binnings) == dict(other.binnings)

    def apply(self, data: Any) -> Table:
        """The table with each ordered column as bin numbers from 0, and -1 for missing.

        Row order, weights and all other columns stay as they are.
        """
        table = as_table(data)
        return table.replacing(
            binning.apply(table.column(name)) for name, binning in self.binnings.items()
        )

    def _binning(self, name: str) -> Binning:
        if str(name) not in self.binnings:
            raise UnknownColumnError(str(name), self.columns)
        return self.binnings[str(name)]

    def to_text(self, max_cuts: int | None = None) -> str:
        """The cuts, with at most `max_cuts` shown for each column."""
        cut = sorted(name for name in self if len(self[name]))
        lines = [
            f"{counted(self.count, 'cut')} on {len(cut):,} of {counted(len(self), 'column')}, "
            f"by {self.method} (x <= cut goes left; missing is a bin of its own)"
        ]
        rows = []
        for name in cut:
            shown = [value_text(value) for value in self[name][:max_cuts]]
            if len(shown) < len(self[name]):
                shown.append(f"... {len(self[name]) - len(shown):,} more")
            rows.append([name_text(name), ", ".join(shown)])
        lines += grid([], rows, "<<")
        if self.separation is not None:
            lines.append(self.separation.text())
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_CUTS)
