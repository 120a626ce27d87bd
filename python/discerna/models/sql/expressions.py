"""What a model gives for a row."""

from collections.abc import Iterable, Sequence
from typing import Any

from discerna.models.sql.dialects import PORTABLE, Dialect
from discerna.models.sql.literals import STOPS_MYSQL, identifier, literal


def case(branches: Iterable[tuple[str, Any]], otherwise: Any, dialect: Dialect) -> str:
    """The value of the first test that holds. One flat CASE meets no limit on nesting."""
    lines = [f"  WHEN {test} THEN {literal(value, dialect)}" for test, value in branches]
    if not lines:
        return literal(otherwise, dialect)
    return "\n".join(["CASE", *lines, f"  ELSE {literal(otherwise, dialect)}", "END"])


def outcomes(
    tests: Sequence[str], values: Any, target: str, dialect: Dialect
) -> str | dict[str, str]:
    """`values[i]` where test i is the first to hold, else the last. Several targets get a dict."""
    if values.ndim == 1:
        return case(zip(tests, values, strict=False), values[-1], dialect)
    names = target.split(", ")
    if len(names) != values.shape[1]:
        names = [f"target{j}" for j in range(values.shape[1])]
    return {
        name: str(outcomes(tests, own, name, dialect))
        for name, own in zip(names, values.T, strict=True)
    }


def kept_columns(names: Iterable[str], dialect: Dialect) -> dict[str, str]:
    guard = STOPS_MYSQL if dialect is PORTABLE else ""
    return {name: guard + identifier(name, dialect).removeprefix(guard) for name in names}
