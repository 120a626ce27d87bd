"""A column of text, held as its distinct values."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_HEAD = 32
_STRAY_SHARE_OF_ROWS = 0.05


def without_markers(cells: Any, markers: frozenset[str]) -> Any:
    """The cells, with null for each marker of a missing value."""
    return _blanked(cells, pc.is_in(cells, pa.array(sorted(markers), cells.type)))


def without_numbers(values: Any, markers: list[float]) -> Any:
    """The same for a column that has its type."""
    if not markers or not (pa.types.is_integer(values.type) or pa.types.is_floating(values.type)):
        return values
    return _blanked(values, pc.is_in(values.cast(pa.float64(), safe=False), pa.array(markers)))


def _blanked(values: Any, absent: Any) -> Any:
    # Before pyarrow 24, if_else with a null scalar corrupts a slice of text (GH-49410).
    mask = absent.to_numpy(zero_copy_only=False)
    return values.take(pa.array(np.arange(len(mask)), mask=mask)) if mask.any() else values


def all_match(values: Any, pattern: str) -> bool:
    # The head rules most patterns out without a pass over the column.
    return all(pc.all(_matches(part, pattern)).as_py() for part in (values[:_HEAD], values))


def head_shows(values: Any, pattern: str) -> bool:
    return bool(pc.any(_matches(values[:_HEAD], pattern)).as_py())


class Cells:
    """Row i holds `values[codes[i]]`; a missing row's code is null."""

    def __init__(self, name: str, cells: Any) -> None:
        encoded = cells.dictionary_encode()
        self.name, self.values, self.codes = name, encoded.dictionary, encoded.indices

    def all_match(self, pattern: str) -> bool:
        return all_match(self.values, pattern)

    def first(self, pattern: str, *, matching: bool = True) -> str | None:
        place = pc.index(_matches(self.values, pattern), matching).as_py()
        return None if place < 0 else str(self.values[place].as_py())

    def refuse_strays(self, pattern: str, kind: str, share_of_values: float) -> None:
        """A slip in a few cells must not turn a column of numbers or dates into labels."""
        strays = pc.invert(_matches(self.values, pattern))
        by_value, by_row = (pc.mean(part).as_py() for part in (strays, strays.take(self.codes)))
        if by_value and (by_value <= share_of_values or by_row <= _STRAY_SHARE_OF_ROWS):
            stray = self.first(pattern, matching=False)
            raise self.refusal(stray, f"among {kind}; correct it or give missing={stray!r}")

    def refusal(self, value: str | None, cause: str) -> ValueError:
        row = pc.index(self.codes, pc.index(self.values, value).as_py()).as_py() + 1
        return ValueError(
            f"column {self.name!r} holds {value!r} (data row {row:,}) {cause}, or keep the column "
            f"as it is written with text={self.name!r}"
        )


def _matches(values: Any, pattern: str) -> Any:
    return pc.match_substring_regex(values, f"^(?:{pattern})$")
