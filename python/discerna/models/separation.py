"""How well rows of different classes are kept apart."""

from typing import NamedTuple

from discerna.models.wording import REPRODUCES, percent
from discerna.table.layout import counted, number


class Separation(NamedTuple):
    """How well some cuts, columns or groups keep the classes of some rows apart."""

    rows: float
    blocks: int
    """How many sets of rows are left alike."""
    pairs: float
    """Pairs of rows of different classes."""
    conflicts: float
    """Those of them that share a block."""
    contradictions: float
    """Those of them that are equal in every column, so that nothing could help."""
    accuracy: float | None = None
    """The share of the rows in their block's largest class; given unless `consistent`."""
    best_accuracy: float | None = None
    """The same with every column in full."""

    @property
    def consistent(self) -> bool:
        """Whether all that the table discerns is discerned."""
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

    def lines(self) -> list[str]:
        if self.accuracy is None or self.best_accuracy is None:
            return [self.text(), REPRODUCES] if self.consistent else [self.text()]
        loss = (
            f"The best accuracy on these rows is {percent(self.accuracy)}, against "
            f"{percent(self.best_accuracy)} with the whole table."
        )
        return [self.text(), loss]


def optimality_text(size: int, lower_bound: int | None) -> list[str]:
    """What is known of a smaller set, if one was sought."""
    if lower_bound is None:
        return []
    if lower_bound >= size:
        return ["Proved: no smaller set does as much."]
    return [f"The time limit came before a proof: at least {lower_bound} are needed."]
