"""A set of cuts over several columns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from discerna.models import sql
from discerna.models.bin_table import BinCounts, BinTable
from discerna.models.binning import Binning
from discerna.models.condition import in_bins
from discerna.models.model import Model, row_by_row
from discerna.models.separation import Separation, optimality_text
from discerna.models.source import Source
from discerna.models.tree_checks import within
from discerna.models.wording import left_out_note, name_text, value_text
from discerna.table.arrays import Array, frozen
from discerna.table.batches import each_column
from discerna.table.columns import OrderedColumn
from discerna.table.layout import counted, grid
from discerna.table.names import UnknownColumnError
from discerna.table.options import flag, optional_whole
from discerna.table.table import Table, as_table
from discerna.table.workers import InlineWorkers

_PRINTED_CUTS = 12


class Step(NamedTuple):
    """One greedy choice."""

    column: str
    cut: Any
    gain: float


@dataclass(frozen=True, eq=False, repr=False)
class Cuts(Model, Mapping[str, Array]):
    """The sorted cuts of each ordered column. `x <= cut` goes left."""

    binnings: Mapping[str, Binning]
    method: str
    nominal: tuple[str, ...] = ()
    """The nominal columns that were searched. They pass through unchanged."""
    separation: Separation | None = None
    """How the training rows came out, for methods that aim at consistency."""
    target: str = ""
    """What the counts are of; empty if no target was given."""
    steps: tuple[Step, ...] = ()
    """The greedy choices in order, before pruning."""
    counts: Mapping[str, BinCounts] = field(default_factory=dict)
    lower_bound: int | None = None
    """No consistent set has fewer cuts; given by `method="minimum"`."""
    left_out: tuple[str, ...] = ()
    """The columns that only name rows. They pass through unchanged."""

    def __post_init__(self) -> None:
        if not isinstance(self.binnings, Mapping) or not all(
            isinstance(b, Binning) for b in self.binnings.values()
        ):
            raise TypeError("make Cuts with find_cuts; its fixed= takes cuts of your own")

    def _is_sound(self) -> Any:
        return all(
            name in self.binnings and within(own.bins, 0, len(self.binnings[name].cuts) + 2)
            for name, own in self.counts.items()
        )

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no consistent set is smaller."""
        return self.lower_bound is not None and self.lower_bound >= self.count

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

    @row_by_row
    def apply(self, data: Any, *, labels: bool = False) -> Table:
        """The table with each ordered column as bin numbers from 0, and -1 for missing.

        With `labels`, a bin is its interval's text, as an ordered category. Row order, weights
        and all other columns stay as they are.
        """
        table = as_table(data)
        binnings, columns = list(self.binnings.values()), list(map(table.column, self.binnings))
        binned = each_column(lambda j, own: binnings[j].apply(own), columns, InlineWorkers(), 0)
        return table.replacing(map(self._labelled, binned) if flag("labels", labels) else binned)

    def labels(self, name: str) -> list[str]:
        """The interval of each bin, as text."""
        binning = self._binning(name)
        return [binning.label(number) for number in range(len(binning.cuts) + 1)]

    def table(self, name: str) -> BinTable:
        """The training rows of each class in each bin of a column."""
        labels = self.labels(name)
        if str(name) not in self.counts:
            raise ValueError("these cuts hold no counts; pass them to find_cuts as fixed= for that")
        return self.counts[str(name)].table(str(name), labels)

    def to_sql(self, dialect: str | None = None) -> dict[str, str]:
        """For each ordered column, an expression for its bin number."""
        database = sql.dialect_named(dialect)

        def bins(name: str, binning: Binning) -> str:
            source = Source(labels=binning.categories, binning=binning, zoned=binning.zoned)
            lasts = range(len(binning.cuts) + 1)
            tests = (in_bins(name, binning, 0, last, source=source) for last in lasts)
            branches = ((sql.predicate(test, database), at) for at, test in enumerate(tests))
            return sql.case(branches, -1, database)

        return {name: bins(name, binning) for name, binning in self.binnings.items()}

    def _labelled(self, bins: OrderedColumn) -> OrderedColumn:
        categories = np.array(self.labels(bins.name), object)
        return OrderedColumn(bins.name, bins.values, bins.values < 0, categories, bins.binning)

    def _binning(self, name: str) -> Binning:
        if str(name) in self.left_out:
            raise KeyError(f"{name!r} was left out, as it only names rows; list it in columns=")
        if str(name) in self.nominal:
            raise UnknownColumnError(str(name), self.columns, "there are no bins of the nominal")
        if str(name) not in self.binnings:
            raise UnknownColumnError(str(name), self.columns, "these cuts do not cover a")
        return self.binnings[str(name)]

    def to_text(self, max_cuts: int | None = None) -> str:
        """The cuts, with at most `max_cuts` shown for each column."""
        max_cuts = optional_whole("max_cuts", max_cuts, 0)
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
        return "\n".join(lines + self._notes())

    def _notes(self) -> list[str]:
        outcome = [] if self.separation is None else self.separation.lines()
        return (
            outcome + optimality_text(self.count, self.lower_bound) + left_out_note(self.left_out)
        )

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_CUTS)


def binned_note(cuts: Cuts | None, used: Iterable[str]) -> list[str]:
    """A line on the measurements that a search binned itself, or none."""
    if not cuts:
        return []
    names = sorted({name for name in used if name in cuts})
    sizes = ", ".join(f"{name_text(n)} {len(cuts[n]) + 1}" for n in names[:_PRINTED_CUTS])
    line = f"{counted(len(cuts), 'column')} of measurements counted in bins, by {cuts.method}"
    return [f"{line} ({sizes}{', ...' * (len(names) > _PRINTED_CUTS)})." if names else f"{line}."]
