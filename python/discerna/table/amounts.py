"""Refusing percentages and money that a frame holds as text.

They are not converted, since a model's SQL would then compare that text with numbers, and since
a batch of new rows need not show which mark is its decimal one.
"""

import re

from discerna.table.columns import Column, NominalColumn

_FEW_LABELS = 10
_MOST_EXAMINED = 200
_SYMBOL = (
    "[%\uff05‰]|[A-Z]{0,2}[$¢£¤¥\u20a0-\u20c0\uffe5]|kr\\.?|zł|Kč|Rs\\.?"
    "|AUD|BRL|CAD|CHF|CNY|EUR|GBP|INR|JPY|MXN|NOK|PLN|SEK|USD"
)
_SIGN = "[-+\u2212(\\s]*"
_AMOUNT = re.compile(
    rf"{_SIGN}(?:(?P<before>{_SYMBOL}){_SIGN})?[.,]?\d[\d.,'\u2019\s]*(?:[kKmMB]|bn)?"
    rf"[)\s]*(?P<after>{_SYMBOL})?[-)\s]*"
)
_LONGEST = 40


def refuse_amounts_as_text(column: Column) -> None:
    """A few amounts, such as the rates "5%" and "20%", serve well as labels."""
    if not isinstance(column, NominalColumn) or column.declared:
        return
    levels = column.states.levels
    if len(levels) <= _FEW_LABELS or levels.dtype != object:
        return
    examined = [str(level) for level in levels[:: len(levels) // _MOST_EXAMINED + 1]]
    short = (text for text in examined if len(text) <= _LONGEST)
    numbers = list(filter(None, map(_AMOUNT.fullmatch, short)))
    example = next((number[0] for number in numbers if number["before"] or number["after"]), None)
    if example is not None and len(numbers) > len(examined) / 2:
        raise ValueError(
            f"column {column.name!r} holds amounts as text, such as {example!r}, which would be "
            f"{len(levels):,} labels without an order; convert it to numbers, as read_table does "
            "for a file's 8.9% and $1,250.50, or, if they are labels, use "
            f"Table(data, nominal=[{column.name!r}])"
        )
