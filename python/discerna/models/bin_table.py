"""The classes in each bin of a column."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discerna.models.soundness import are_counts, are_labels
from discerna.models.tree_checks import within
from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Floats
from discerna.table.layout import grid, number


@dataclass(frozen=True, eq=False, repr=False)
class BinTable:
    """`counts[b, c]` rows of `classes[c]` lie in the bin `labels[b]`. Missing, if any, is last."""

    column: str
    labels: tuple[str, ...]
    classes: Array
    counts: Floats

    @property
    def weight_of_evidence(self) -> Floats:
        """ln(the bin's share of the first class / its share of the second).

        A bin with only one class has half a row added to each count; an empty bin has 0.
        """
        first, second = self._shares().T
        ratios: Floats = np.divide(first, second, out=np.ones(len(first)), where=second > 0)
        return np.log(ratios)

    @property
    def information_value(self) -> float:
        """The sum over bins of the difference of the two shares times the weight of evidence."""
        first, second = self._shares().T
        return float((first - second) @ self.weight_of_evidence)

    def _shares(self) -> Floats:
        if len(self.classes) != 2:
            raise ValueError(f"weight of evidence needs two classes, not {len(self.classes)}")
        one_sided = np.count_nonzero(self.counts, axis=1) == 1
        shares: Floats = (self.counts + 0.5 * one_sided[:, None]) / self.counts.sum(axis=0)
        return shares

    def __repr__(self) -> str:
        header = [name_text(self.column), *map(value_text, self.classes)]
        rows = [
            [label, *map(number, row)] for label, row in zip(self.labels, self.counts, strict=True)
        ]
        footer = []
        if len(self.classes) == 2:
            header.append("evidence")
            for row, evidence in zip(rows, self.weight_of_evidence, strict=True):
                row.append(f"{evidence:.3f}")
            footer = [f"Information value: {self.information_value:.4f}"]
        return "\n".join([*grid(header, rows, "<" + ">" * (len(header) - 1)), *footer])


class BinCounts(NamedTuple):
    """The same, holding only the cells that occur. The bin after the last is that of missing."""

    classes: Array
    bins: Array
    labels: Array
    counts: Floats
    extremes: Array
    """The lowest and highest known value; empty if none is known."""

    def _is_sound(self) -> Any:
        return (
            are_labels(self.classes, 2)
            and within(self.labels, 0, len(self.classes), len(self.bins))
            and len(np.unique(self.labels)) == len(self.classes)
            and len(self.counts) == len(self.bins)
            and are_counts(self.counts)
            and self.extremes.shape in ((0,), (2,))
        )

    def table(self, column: str, intervals: list[str]) -> BinTable:
        names = (*intervals, "x is missing") if len(intervals) in self.bins else tuple(intervals)
        counts = np.zeros((len(names), len(self.classes)))
        counts[self.bins, self.labels] = self.counts
        return BinTable(column, names, self.classes, counts)
