"""Names and values as text that reads back as the same name or value."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from discerna.table.values import as_numpy_time, spelled

NO_FINDING = "Nothing tells more than the best of so many tries would by chance."
REPRODUCES = "It is built to reproduce the training rows, noise included."
_LISTED_NAMES = 8

_KEYWORDS = frozenset(
    {"and", "or", "not", "in", "is", "if", "then", "else", "missing", "known", "bin", "always"}
    | {"elif", "otherwise", "decide", "goal", "maximize", "minimize"}
)
ELSE_IF = ("elseif", "elsif", "else_if", "else-if")
"""Keywords only where a level starts, so a value may be spelled like them."""
_NO_NAMES = _KEYWORDS.union(ELSE_IF)
_PLAIN_NAME = re.compile(r"[^\W\d][\w.+%/-]*(?<!\.)( [\w%/][\w.+%/-]*(?<!\.))*")
_PLAIN_VALUE = re.compile(r"(?!inf\b)[^\W\d][\w.+/-]*(?<!\.)")
_LOOKS_TYPED = frozenset({"true", "false", "inf", "infinity", "nan"})


def name_text(name: str) -> str:
    """A column name, in backticks if it could be mistaken for anything else."""
    if (
        _PLAIN_NAME.fullmatch(name)
        and not _NO_NAMES & set(name.lower().split())
        and not re.search(r"\binf\b", name)
    ):
        return name
    return "`" + name.replace("`", "``") + "`"


def value_text(value: Any) -> str:
    """A value in the fewest digits that give it back exactly. Text is quoted, but for a word."""
    value = spelled(value)
    if isinstance(value, str):
        is_word = _PLAIN_VALUE.fullmatch(value) and value.lower() not in _KEYWORDS | _LOOKS_TYPED
        return str(value) if is_word else repr(str(value))
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    value = as_numpy_time(value)
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto"))
    if isinstance(value, np.ndarray | tuple):
        return f"({', '.join(map(value_text, value))})"
    return str(value)


def figure(value: float) -> str:
    """A statistic for reading, which no condition depends on."""
    if value != value:
        return "-"
    return f"{value:.0f}" if 1e6 <= abs(value) < 1e16 else f"{value:.6g}"


def percent(share: float) -> str:
    """A share that reads 0% or 100% only if it is."""
    if share != share:
        return "-"
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"


def p_text(p_value: float) -> str:
    if p_value != p_value:
        return "-"
    return (
        "<1e-99" if p_value < 1e-99 else f"{p_value:.0e}" if p_value < 0.001 else f"{p_value:.2g}"
    )


def names_text(names: Sequence[str]) -> str:
    more = [f"{len(names) - _LISTED_NAMES:,} more"] if len(names) > _LISTED_NAMES else []
    return ", ".join([*map(name_text, names[:_LISTED_NAMES]), *more])


def left_out_note(names: Sequence[str]) -> list[str]:
    """A line, or none."""
    return [f"Left out, for only naming rows: {names_text(names)}."] if names else []
