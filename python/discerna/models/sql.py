"""Names, values and conditions as SQL that SQLite and DuckDB both run."""

import math
import string
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from discerna.models.condition import Condition
from discerna.models.form import Form
from discerna.models.intervals import Interval
from discerna.models.source import Source
from discerna.table.columns import OrderedColumn
from discerna.table.labels import folded
from discerna.table.values import as_numpy_time, exact, family

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def identifier(name: str) -> str:
    return _quoted(name, '"')


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}")
    return quote + text.replace(quote, 2 * quote) + quote


def literal(value: Any, longest: bool = False) -> str:
    """A value. SQLite compares times as text, so a time has a shortest and a `longest` spelling."""
    value = as_numpy_time(value)
    if isinstance(value, np.datetime64):
        return f"'{_time_text(value, longest)}'"
    if isinstance(value, np.timedelta64):
        return f"INTERVAL '{exact(value) // 1000} microseconds'"
    value = exact(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return _double(value)
    if isinstance(value, str):
        return _quoted(value, "'")
    raise TypeError(f"SQL has no literal for {value!r}")


def _time_text(time: Any, longest: bool) -> str:
    text = np.datetime_as_string(time, "ns" if exact(time) % 1000 else "us")
    full = str(text).replace("T", " ")
    return full if longest else full.rstrip("0").removesuffix(".").removesuffix(" 00:00:00")


def _double(value: float) -> str:
    if math.isnan(value):
        return "NULL"
    # With an exponent it is a double; without, DuckDB would read a decimal and round otherwise.
    text = repr(float(value)).replace("inf", "9e999")
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def predicate(condition: Condition) -> str:
    """An expression that is TRUE or FALSE, and never NULL."""
    subject = identifier(condition.column) if condition.form is None else _form(condition.form)
    if condition.intervals is not None and condition.categories is not None:
        condition = _as_labels(condition, condition.categories)
    if condition.intervals is not None:
        test = " OR ".join(_interval(subject, part) for part in condition.intervals)
    else:
        test = _among(subject, condition.values, condition.source)
        test = f"NOT ({test or 'FALSE'})" if condition.excluded else test
    nan = f"({subject} > 0 AND 0e0 - {subject} > 0)" if _misplaces_nan(condition) else ""
    if condition.missing:
        return f"({' OR '.join(filter(None, [test, f'{subject} IS NULL', nan]))})"
    if not test:
        return "FALSE"
    test = f"({test})" if " OR " in test else test
    not_nan = f" AND NOT {nan}" if nan else ""
    return f"({subject} IS NOT NULL AND {test}{not_nan})"


def _misplaces_nan(condition: Condition) -> bool:
    """In DuckDB NaN is not NULL. It sorts above all numbers, and so does its negative."""
    intervals = condition.intervals or ()
    named = [*condition.values, *(end for part in intervals for end in part[:2] if end is not None)]
    of_numbers = condition.of_numbers or (
        bool(named) and all(type(exact(v)) is not bool and family(v) == "numbers" for v in named)
    )
    passes = intervals[-1].high is None if intervals else condition.excluded
    return of_numbers and passes != condition.missing


def _interval(subject: str, interval: Interval) -> str:
    low, high, low_closed, high_closed = interval
    ends = []
    if low is not None:
        ends.append(f"{subject} {'>=' if low_closed else '>'} {literal(low, not low_closed)}")
    if high is not None:
        ends.append(f"{subject} {'<=' if high_closed else '<'} {literal(high, high_closed)}")
    return " AND ".join(ends) or "TRUE"


def _among(subject: str, values: Sequence[Any], source: Source | None) -> str:
    if any(isinstance(as_numpy_time(value), np.datetime64) for value in values):
        return " OR ".join(_interval(subject, Interval(v, v, True, True)) for v in values)
    spelling = None if source is None else source.spelling
    loose = [value for value in values if spelling is not None and spelling.is_loose(value)]
    # Databases differ on the case of letters beyond ASCII, so such a label is also tested as it is.
    covered = {value for value in loose if value.isascii()}
    lists = {
        subject: [value for value in values if value not in covered],
        f"LOWER(TRIM({subject}))": [own for value in loose for own in _lower_cases(value)],
    }
    return " OR ".join(
        f"{s} IN ({', '.join(map(literal, own))})" for s, own in lists.items() if own
    )


def _lower_cases(label: str) -> list[str]:
    """What LOWER makes of a label's usual spellings. SQLite's changes only ASCII letters."""
    key, label = folded(label), label.strip(" ")
    spellings = (key, label, label.upper(), label.title())
    lowered = (text.translate(_ASCII_LOWER) for text in spellings if text.lower() == key)
    return list(dict.fromkeys([key, *lowered]))


def _as_labels(condition: Condition, labels: tuple[Any, ...]) -> Condition:
    """A test of an ordered category as a set of labels. An unknown label goes with missing."""
    places = OrderedColumn(condition.column, np.arange(len(labels)))
    inside = Condition(condition.column, condition.intervals).holds(places)
    named = tuple(
        label for label, own in zip(labels, inside, strict=True) if own != condition.missing
    )
    return Condition(
        condition.column, None, named, condition.missing, condition.missing, source=condition.source
    )


def _form(form: Form) -> str:
    def factor(name: str, centre: float) -> str:
        number = f"CAST({identifier(name)} AS DOUBLE PRECISION)"
        return f"({number} - ({literal(centre)}))" if centre else number

    terms = (" * ".join([literal(c), *(factor(*f) for f in factors)]) for c, factors in form.terms)
    return f"({' + '.join(terms)})"


def conjunction(conditions: Iterable[Condition]) -> str:
    return " AND ".join(map(predicate, conditions)) or "TRUE"


def case(branches: Iterable[tuple[str, Any]], otherwise: Any) -> str:
    """The value of the first test that holds. One flat CASE meets no limit on nesting."""
    lines = [f"  WHEN {test} THEN {literal(value)}" for test, value in branches]
    if not lines:
        return literal(otherwise)
    return "\n".join(["CASE", *lines, f"  ELSE {literal(otherwise)}", "END"])


def outcomes(tests: Sequence[str], values: Any, target: str) -> str | dict[str, str]:
    """`values[i]` where test i is the first to hold, else the last. Several targets get a dict."""
    if values.ndim == 1:
        return case(zip(tests, values, strict=False), values[-1])
    names = target.split(", ")
    if len(names) != values.shape[1]:
        names = [f"target{j}" for j in range(values.shape[1])]
    return {
        name: str(outcomes(tests, own, name)) for name, own in zip(names, values.T, strict=True)
    }


def kept_columns(names: Iterable[str]) -> dict[str, str]:
    return {name: identifier(name) for name in names}
