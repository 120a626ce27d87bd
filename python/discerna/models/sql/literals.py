"""Names and values, as a dialect spells them."""

import datetime
import math
import re
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from discerna.models.sql.dialects import PORTABLE, Dialect, dialect_named, sqlglot
from discerna.table.values import as_numpy_time, exact

STOPS_MYSQL = "/*! for MySQL, set dialect */ "
"""MySQL runs such a comment, and finds a syntax error. Other databases skip it."""


def identifier(name: str, dialect: str | Dialect | None = None) -> str:
    """A column's name, also for use after AS."""
    return _identifier(name, dialect_named(dialect))


@lru_cache(maxsize=1024)
def _identifier(name: str, dialect: Dialect) -> str:
    _check_writable(name, dialect.unwritable_name)
    if dialect is PORTABLE:
        return _quoted(name, '"')
    # SQLite takes an unknown name in double quotes for text, but not one in MySQL's backticks.
    spelling = "mysql" if dialect.name == "sqlite" else dialect.name
    return str(sqlglot().exp.to_identifier(name, quoted=True).sql(spelling))


def literal(value: Any, dialect: str | Dialect | None = None) -> str:
    """A value. NaN is NULL, and a date is its shortest text."""
    dialect, value = dialect_named(dialect), as_numpy_time(value)
    if isinstance(value, np.datetime64):
        text = time_text(exact(value), 9).rstrip("0").removesuffix(".")
        return f"'{text.removesuffix(' 00:00:00')}'"
    if isinstance(value, np.timedelta64):
        if dialect.duration is None:
            _refuse(value, dialect, "train on durations as numbers, such as seconds")
        return dialect.duration.format(exact(value) // 1000)
    if isinstance(value, datetime.time):
        if dialect.time_of_day is None or value.tzinfo is not None:
            _refuse(value, dialect, "train on times of day as text, or as numbers such as hours")
        return dialect.time_of_day.format(value.isoformat())
    plain = exact(value)
    if isinstance(plain, bool):
        return dialect.booleans[plain]
    if isinstance(plain, int):
        return str(plain)
    if isinstance(plain, float):
        return _double(plain, dialect)
    if isinstance(plain, str):
        return _text(plain, dialect)
    # A database holds the labels of `pd.cut` as their text, by which `predict` knows them too.
    if type(value).__name__ == "Interval":
        return _text(str(value), dialect)
    _refuse(value, dialect, "train on such labels as text, as .astype(str) makes them")


def time_text(since_1970: int, digits: int) -> str:
    """Nanoseconds as a date and time, cut off after so many digits of the second."""
    seconds, nanoseconds = divmod(since_1970, 10**9)
    whole = str(np.datetime64(seconds, "s")).replace("T", " ")
    return f"{whole}.{nanoseconds:09}"[: len(whole) + 1 + digits]


@lru_cache
def double_type(dialect: Dialect) -> str:
    if dialect is PORTABLE:
        return "DOUBLE PRECISION"
    return str(sqlglot().exp.DataType.build("double").sql(dialect.name))


def _double(value: float, dialect: Dialect) -> str:
    if math.isnan(value):
        return "NULL"
    if math.isinf(value):
        if dialect.infinity is None:
            _refuse(value, dialect, "train on finite numbers")
        return dialect.infinity.format("-" if value < 0 else "")
    # With an exponent it is a double; without, DuckDB would read a decimal and round otherwise.
    text = repr(float(value))
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


@lru_cache(maxsize=1024)
def _text(text: str, dialect: Dialect) -> str:
    _check_writable(text, dialect.unwritable_text)
    if dialect is PORTABLE:
        return _quoted(text, "'")
    exp = sqlglot().exp
    node = exp.National(this=text) if dialect.name == "tsql" else exp.Literal.string(text)
    spelled = str(node.sql(dialect.name))
    # In these two, a setting of the server decides what a backslash in plain quotes means.
    if "\\" in spelled and dialect.name == "mysql":
        return f"_utf8mb4 X'{text.encode().hex()}'"
    if "\\" in spelled and dialect.name == "postgres":
        return "E" + spelled.replace("\\", "\\\\")
    return spelled


def _quoted(text: str, quote: str) -> str:
    # In MySQL, a backslash could end the quotes early.
    return STOPS_MYSQL * ("\\" in text) + quote + text.replace(quote, 2 * quote) + quote


def _check_writable(text: str, unwritable: str) -> None:
    if found := re.search(unwritable, text):
        part = "the NUL character" if found[0] == "\0" else repr(found[0])
        raise ValueError(f"SQL cannot hold {part} in {text!r}; replace it, and train again")


def _refuse(value: Any, dialect: Dialect, way_out: str) -> NoReturn:
    raise TypeError(f"{dialect.name or 'SQL'} has no literal for {value!r}; {way_out}")
