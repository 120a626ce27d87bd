"""From the values that a search chose to cut above, to the cuts of a model."""

from typing import NamedTuple

from discerna.models.binning import Binning
from discerna.table.arrays import Array
from discerna.table.columns import OrderedColumn
from discerna.table.rounding import cuts_between
from discerna.table.states import Coding


class Placed(NamedTuple):
    """A column's cuts, and the training rows' bins under them. Missing is the last code."""

    cuts: Array
    bins: Coding

    def binning(self, column: OrderedColumn) -> Binning:
        return Binning(self.cuts, column.categories)


def place_above(column: OrderedColumn, lows: Array) -> Placed:
    """Cut between each of these sorted values and the column's next higher one."""
    column = column.contiguous()
    bins = column.bins(lows)
    highs = column.extremes(bins, len(lows) + 1)[0][1:] if len(lows) else lows
    return Placed(cuts_between(column, lows, highs), Coding(bins, len(lows) + 2))
