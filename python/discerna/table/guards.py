"""Refusing columns whose counts would mean nothing."""

import re

import numpy as np

from discerna.table.chance import LEAST_ROWS
from discerna.table.columns import Column, NominalColumn, OrderedColumn
from discerna.table.layout import counted
from discerna.table.parts import Parts
from discerna.table.states import Coding, States

MOST_CODES = 20
_PLACEHOLDERS = {"", "?", "??", "-", "--", ".", "*", "na", "n/a", "#n/a", "nan", "null", "none",
                 "missing", "unknown"}  # fmt: skip
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def first_fraction(column: Column) -> float | None:
    """A value that makes this a column of measurements and not of states, if there is one."""
    if not isinstance(column, OrderedColumn) or column.is_whole or column.dtype.kind != "f":
        return None
    # The head nearly always tells, which spares encoding a column only to refuse it.
    values = column.values_at(slice(256))
    if not (values > np.floor(values)).any():
        values = column.states.levels
    fractions = values[values > np.floor(values)]
    return float(str(fractions[0])) if len(fractions) else None


def is_amount(column: Column) -> bool:
    """Whether it has too many whole values for classes, which are not numbered from 0 or 1."""
    if not isinstance(column, OrderedColumn):
        return False
    if column.categories is not None or column.binning is not None:
        return False
    if column.is_whole and len(column.states.levels) <= MOST_CODES:
        return False
    return not column.has_fewer_values(MOST_CODES + 1) and not _is_full_run(column)


def _is_full_run(column: OrderedColumn) -> bool:
    if column.dtype.kind not in "iuf":
        return False
    low, high = column.span().tolist()
    return low in (0, 1) and high < 1 << 31 and not column.has_fewer_values(int(high - low) + 1)


def countable(column: Column) -> Coding:
    """The column's codes, unless it holds fractional numbers."""
    fraction = first_fraction(column)
    if fraction is not None:
        raise ValueError(
            f"column {column.name!r} holds fractional numbers such as {fraction}, which cannot be "
            "counted as states; bin it with find_cuts(...).apply(data), or, if they are labels, "
            f"use Table(data, nominal=[{column.name!r}])"
        )
    return column.coding


def refuse_number_as_target(column: Column, is_named: bool, amounts_too: bool) -> None:
    """`is_named` says that the target is a column of the table, and not an array beside it."""
    fraction = first_fraction(column)
    if fraction is None and not (amounts_too and is_amount(column)):
        return
    assert isinstance(column, OrderedColumn)
    if fraction is None:
        low, high = column.span()
        holds = f"over {MOST_CODES} different values, from {low} to {high}"
    else:
        holds = f"fractional numbers such as {fraction}"
    if is_named:
        name = repr(column.name)
        ways = f"make classes of it, or, if they are labels, use Table(data, nominal=[{name}])"
        if column.dtype.kind in "iuf":
            ways = f"find its best rows with grow_forest(maximize={name}) or minimize, {ways}"
    else:
        ways = "make classes of it, as by y > limit, or, if they are labels, pass y.astype(str)"
    raise ValueError(
        f"target {column.name!r} holds {holds}, so it is a number and no class; {ways}"
    )


def refuse_missing(parts: Parts, column: Column, role: str, way_out: str) -> None:
    if column.missing is not None:
        rows = counted(parts.missing_rows(column), "row")
        raise ValueError(f"{role} {column.name!r} is missing in {rows}; {way_out}")


def refuse_numbers_as_text(column: Column) -> None:
    if isinstance(column, NominalColumn) and not column.declared:
        placeholder = _placeholder_among_numbers(column.states)
        if placeholder is not None:
            raise ValueError(
                f"column {column.name!r} is text because it holds {placeholder!r} among numbers; "
                f"make that a missing value and convert the column, or list it in columns= to "
                "count it as text"
            )


def refuse_shattering(column: Column, rows: float) -> None:
    if rows >= LEAST_ROWS and len(column.states.levels) > rows / 2:
        raise ValueError(
            f"column {column.name!r} has {len(column.states.levels):,} distinct values in "
            f"{rows:,.0f} rows, so it would explain any target; bin it with find_cuts, leave it "
            "out with exclude=, or list it in columns= to use it as it is"
        )


def _placeholder_among_numbers(states: States) -> str | None:
    if states.levels.dtype != object:
        return None
    placeholder, has_number = None, False
    for level in states.levels:
        text = str(level).strip()
        if text.lower() in _PLACEHOLDERS:
            placeholder = str(level)
        elif _NUMBER.fullmatch(text):
            has_number = True
        else:
            return None
    return placeholder if has_number else None
