"""Conditions as expressions that are true or false, and never NULL."""

import datetime
import string
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from discerna.models.condition import Condition
from discerna.models.form import Form
from discerna.models.intervals import Interval, ends_of
from discerna.models.source import Source
from discerna.models.sql.comparisons import comparison, is_beyond
from discerna.models.sql.dialects import PORTABLE, Dialect
from discerna.models.sql.literals import double_type, identifier, literal
from discerna.table.columns import OrderedColumn
from discerna.table.labels import folded
from discerna.table.values import Written, exact, family

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_MOST_WRITTEN_DIGITS = 11


def conjunction(conditions: Iterable[Condition], dialect: Dialect) -> str:
    return " AND ".join(predicate(condition, dialect) for condition in conditions) or dialect.always


def predicate(condition: Condition, dialect: Dialect) -> str:
    form = condition.form
    subject = identifier(condition.column, dialect) if form is None else _form(form, dialect)
    if condition.intervals is not None and condition.categories is not None:
        condition = _as_labels(condition, condition.categories)
    tests = _with_singles(subject, _tests(subject, condition, dialect), condition, dialect)
    nan = _misplaced_nan(condition, dialect).format(subject)
    if condition.missing:
        return f"({' OR '.join(filter(None, [dialect.is_null.format(subject), *tests, nan]))})"
    if not tests:
        return dialect.never
    return _all([dialect.is_known.format(subject), _any(tests), nan and f"NOT {nan}"], dialect)


def _all(tests: Sequence[str], dialect: Dialect) -> str:
    return f"({' AND '.join(test for test in tests if test not in ('', dialect.always))})"


def _any(tests: Sequence[str]) -> str:
    return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"


def _named(condition: Condition) -> list[Any]:
    return [*condition.values, *ends_of(condition.intervals)]


def _tests(subject: str, condition: Condition, dialect: Dialect) -> list[str]:
    """The ways in which a known value can pass."""
    source = condition.source or Source()
    if condition.intervals is None:
        tests = _among(subject, condition.values, source, dialect)
        if condition.excluded:
            return [f"NOT ({' OR '.join(tests)})" if tests else dialect.always]
        return tests
    if any(family(end) in ("text", "objects") for end in _named(condition)):
        raise ValueError(
            f"SQL cannot test `{condition}`, as it does not know the order of the labels of "
            f"{condition.column!r}; list those that pass, as in `{condition.column} in {{a, b}}`"
        )
    return [_interval(subject, part, source, dialect) for part in condition.intervals]


def _interval(subject: str, interval: Interval, source: Source, dialect: Dialect) -> str:
    low, high, low_closed, high_closed = interval
    ends = ((">=" if low_closed else ">", low), ("<=" if high_closed else "<", high))
    tests = (
        comparison(subject, sign, end, source.zoned, dialect)
        for sign, end in ends
        if end is not None
    )
    return " AND ".join(tests) or dialect.always


def _among(subject: str, values: Sequence[Any], source: Source, dialect: Dialect) -> list[str]:
    points = [v for v in values if family(v) in ("dates", "durations")]
    texts = [v for v in values if family(v) == "text"]
    others = [v for v in values if family(v) in ("numbers", "objects")]
    loose = [v for v in texts if source.spelling is not None and source.spelling.is_loose(v)]
    # Databases differ on the case of letters beyond ASCII, so such a label is also tested as it is.
    covered = {value for value in loose if value.isascii()}
    text = dialect.as_text.format(subject)
    tests = [_interval(subject, Interval(v, v, True, True), source, dialect) for v in points]
    if spelled := [
        own for v in others if not is_beyond(v, dialect) for own in _spelled(v, dialect)
    ]:
        tests.append(_in(subject, spelled))
    if strict := [value for value in texts if value not in covered]:
        tests.append(_is_exactly(text, strict, dialect))
    if lowered := [own for value in loose for own in _lower_cases(value)]:
        folded_text = f"LOWER(TRIM({text}))"
        # Between lower-case ASCII labels, the usual case needs no word on collation.
        if dialect is PORTABLE and source.is_ascii:
            tests.append(_in(folded_text, map(literal, lowered)))
        else:
            tests.append(_is_exactly(folded_text, lowered, dialect))
    return tests


def _in(subject: str, spelled: Iterable[str]) -> str:
    return f"{subject} IN ({', '.join(spelled)})"


def _is_exactly(text: str, labels: Sequence[str], dialect: Dialect) -> str:
    """Whether a text is one of some labels, whatever its collation."""
    spelled = [dialect.exact_label.format(literal(label, dialect)) for label in labels]
    if dialect is PORTABLE:
        # SQLite lacks this collation, but looks for none in a list of two or more. PostgreSQL
        # takes it over the column's, and DuckDB refuses a column that has another.
        spelled = [*(spelled[:-1] or spelled), f'{spelled[-1]} COLLATE "C"']
    return _in(dialect.exactly.format(text), spelled)


def _spelled(value: Any, dialect: Dialect) -> list[str]:
    spelled = literal(value, dialect)
    # SQLite holds a time of day as text, to which pandas adds a fraction even of zero.
    if isinstance(value, datetime.time) and not value.microsecond and spelled.startswith("'"):
        return [spelled, f"'{value.isoformat('microseconds')}'"]
    return [spelled]


def _lower_cases(label: str) -> list[str]:
    """What LOWER makes of a label's usual spellings. SQLite's changes only ASCII letters."""
    key, label = folded(label), label.strip(" ")
    spellings = (key, label, label.upper(), label.title())
    lowered = (text.translate(_ASCII_LOWER) for text in spellings if text.lower() == key)
    return list(dict.fromkeys([key, *lowered]))


def _with_singles(
    subject: str, tests: list[str], condition: Condition, dialect: Dialect
) -> list[str]:
    """To a column of 32-bit floats, a written decimal means the nearest of those.

    So that one value may pass in such a column, and fail in any other.
    """
    with np.errstate(over="ignore"):
        nearest = {np.float32(v) for v in _named(condition) if isinstance(v, Written)}
    for single in sorted(nearest):
        as_single, as_double = (
            condition.holds(OrderedColumn(condition.column, np.array([single], dtype)))[0]
            for dtype in (np.float32, np.float64)
        )
        is_single = (_is_unwieldy(single) and dialect.is_widened_single) or dialect.is_single
        if as_single == as_double or is_single is None or is_beyond(single, dialect):
            continue
        parts = [f"{subject} = {literal(single, dialect)}", is_single.format(subject)]
        point = _all(parts, dialect)
        tests = [*tests, point] if as_single else [f"{_any(tests)} AND NOT {point}"]
    return tests


def _is_unwieldy(single: np.float32) -> bool:
    """Whether a double of this value can only have come from a 32-bit float."""
    digits = Decimal(float(single)).as_tuple().digits
    return len(digits) > _MOST_WRITTEN_DIGITS and not float(single).is_integer()


def _misplaced_nan(condition: Condition, dialect: Dialect) -> str:
    """A template that finds NaN, where it is not NULL and would go another way than missing."""
    intervals, source = condition.intervals or (), condition.source
    passes = condition.excluded
    if intervals:
        passes = intervals[-1].high is None and (dialect.nan_is_greatest or not _named(condition))
    if passes == condition.missing:
        return ""
    examples = _named(condition)
    if not examples and source is not None and source.labels is not None:
        examples = list(source.labels)
    elif not examples and source is not None and source.binning is not None:
        examples = list(np.zeros(1, source.binning.cuts.dtype))
    if not examples and not condition.of_numbers:
        return dialect.is_nan_of_any_type or ""
    of_numbers = condition.of_numbers or all(
        type(exact(value)) is not bool and family(value) == "numbers" for value in examples
    )
    return (of_numbers and dialect.is_nan) or ""


def _as_labels(condition: Condition, labels: tuple[Any, ...]) -> Condition:
    """A test of an ordered category as a set of labels. An unknown label goes with missing."""
    inside = set(condition._listed(labels).values)
    named = tuple(label for label in labels if (label in inside) != condition.missing)
    return Condition(
        condition.column, None, named, condition.missing, condition.missing, source=condition.source
    )


def _form(form: Form, dialect: Dialect) -> str:
    def factor(name: str, centre: float) -> str:
        number = f"CAST({identifier(name, dialect)} AS {double_type(dialect)})"
        return f"({number} - ({literal(centre, dialect)}))" if centre else number

    terms = (
        " * ".join([literal(coefficient, dialect), *(factor(*own) for own in factors)])
        for coefficient, factors in form.terms
    )
    return f"({' + '.join(terms)})"
