"""Linear and quadratic forms of a few columns, for oblique cuts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from discerna.models.wording import name_text, value_text
from discerna.table.arrays import Array, Floats
from discerna.table.matching import comparable
from discerna.table.table import Table


class Factor(NamedTuple):
    """A column less a constant."""

    column: str
    centre: float = 0.0

    def text(self) -> str:
        if not self.centre:
            return name_text(self.column)
        sign = "-" if self.centre > 0 else "+"
        return f"({name_text(self.column)} {sign} {value_text(abs(self.centre))})"


class Term(NamedTuple):
    coefficient: float
    factors: tuple[Factor, ...]


@dataclass(frozen=True)
class Form:
    """A sum of terms, worked out in doubles from left to right. It is missing if a column is."""

    terms: tuple[Term, ...]

    def _is_sound(self) -> Any:
        return self.terms and all(term.factors for term in self.terms)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(sorted({factor.column for term in self.terms for factor in term.factors}))

    def evaluate(self, values_of: Callable[[str], Array]) -> Floats:
        values = {name: values_of(name).astype(np.float64, copy=False) for name in self.columns}
        total = np.zeros(len(values[self.columns[0]]))
        with np.errstate(all="ignore"):
            for coefficient, factors in self.terms:
                product = np.full(len(total), coefficient, np.float64)
                for name, centre in factors:
                    product *= values[name] - centre
                total += product
        return total

    def __str__(self) -> str:
        text = ""
        for coefficient, factors in self.terms:
            parts = [] if abs(coefficient) == 1 else [value_text(abs(coefficient))]
            text += (" - " if coefficient < 0 else " + ") + " * ".join(
                parts + [f.text() for f in factors]
            )
        return text.removeprefix(" + ") if text.startswith(" + ") else "-" + text[3:]


def numbers_in(table: Table, name: str) -> Array:
    """A column of numbers as floats, with NaN for missing."""
    return comparable(table.column(name), [0], None).floats()
