"""A known value against one end of an interval."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from discerna.models.sql.dialects import PORTABLE, Dialect
from discerna.models.sql.literals import literal, time_text
from discerna.table.values import NANOSECONDS, as_numpy_time, exact

_OF_WHOLE_STEPS = {"<": "<=", ">=": ">"}


def comparison(subject: str, sign: str, bound: Any, zoned: bool, dialect: Dialect) -> str:
    bound = as_numpy_time(bound)
    if isinstance(bound, np.datetime64 | np.timedelta64):
        digits = dialect.time_digits if isinstance(bound, np.datetime64) else 6
        # The literal is rounded down, to a value that lies below the bound.
        if exact(bound) % 10 ** (9 - digits):
            sign = _OF_WHOLE_STEPS.get(sign, sign)
    if isinstance(bound, np.datetime64):
        return _with_time(subject, sign, bound, zoned, dialect)
    if is_beyond(bound, dialect):
        return dialect.always if ("<" in sign) == (bound > 0) else dialect.never
    return f"{subject} {sign} {literal(bound, dialect)}"


def is_beyond(value: Any, dialect: Dialect) -> bool:
    """Whether it is an infinity, which this database cannot store."""
    return dialect.infinity is None and isinstance(value, float | np.floating) and math.isinf(value)


def _with_time(subject: str, sign: str, time: Any, zoned: bool, dialect: Dialect) -> str:
    template = (zoned and dialect.zoned_time) or dialect.time
    if template is None:
        return _with_untyped_time(subject, sign, time, dialect)
    column = (zoned and dialect.zoned_column) or dialect.time_column
    seconds = Decimal(f"{exact(time) // 1000}e-6")
    text = time_text(exact(time), dialect.time_digits)
    return f"{column.format(subject)} {sign} {template.format(text, f'{seconds:f}')}"


def _with_untyped_time(subject: str, sign: str, time: Any, dialect: Dialect) -> str:
    """Bare text, which a column with a zone reads as UTC."""
    at = exact(time)
    # The text is rounded to the column's type, which may be a DATE or count in seconds.
    if at % NANOSECONDS["s" if sign in ("<=", ">") else "D"]:
        subject = f"COALESCE({subject}, CAST(NULL AS TIMESTAMP))"

    def against(sign: str, nanoseconds: int) -> str:
        digits = dialect.time_digits if nanoseconds % 1000 else 6
        return f"{subject} {sign} '{time_text(nanoseconds, digits)}+00:00'"

    if sign in ("<=", ">") or dialect is not PORTABLE:
        return against(sign, at)
    # SQLite compares text, by which a shorter spelling of the same time is less.
    below = f"({against('<', at)} AND {against('<=', at - 1)})"
    return below if sign == "<" else f"NOT {below}"
