"""Choosing each column's type from all of its cells."""

from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from discerna.files.cells import Cells, without_markers, without_numbers
from discerna.files.dates import DATE, check_format, read_dates
from discerna.files.markers import marked_numbers
from discerna.files.numerals import (
    MARKED,
    POINT_MONEY,
    ZERO_PADDED,
    decimal_marks,
    plain_numbers,
    read_numbers,
    refuse_near_numbers,
    without_symbols,
)


class Spelling(NamedTuple):
    """How a file writes its values, as far as that is known."""

    missing: frozenset[str]
    separator: str | None
    decimal: str | None
    date_format: str | None
    earlier_decimal: str | None
    """That of an earlier file of its kind, which decides where this one leaves doubt."""
    settled: dict[str, str]
    """Filled in with the `decimal` and `date_format` that its values turn out to have."""

    @property
    def is_usual(self) -> bool:
        return self.decimal != "," and self.date_format is None


def typed(
    columns: dict[str, Any], spelling: Spelling, labels: set[str], as_written: set[str]
) -> dict[str, Any]:
    """The columns as Arrow arrays. `labels` stay text where a type would be in doubt."""
    if spelling.date_format is not None:
        check_format(spelling.date_format)
    arrays = {name: without_markers(cells, spelling.missing) for name, cells in columns.items()}
    written, bare, shown = {}, {}, set()
    for name, cells in arrays.items():
        is_free = name not in labels and name not in as_written
        if is_free and spelling.is_usual and (numbers := plain_numbers(cells)) is not None:
            arrays[name] = numbers
            shown |= {"."} if pa.types.is_floating(numbers.type) else set()
        else:
            written[name] = Cells(name, cells)
            bare[name] = without_symbols(written[name]) if is_free else written[name]
    marks = {name: decimal_marks(cells) for name, cells in bare.items()}
    shown |= {found[0] for name, found in marks.items() if len(found) == 1 and name not in labels}
    for name, cells in bare.items():
        read = _labels if name in labels else _values
        is_money = cells is not written[name] and written[name].first(POINT_MONEY) is not None
        own = shown or ({"."} if is_money and spelling.separator == "," else set())
        values = cells.values if name in as_written else read(cells, marks[name], own, spelling)
        if values is cells.values:
            arrays[name] = pa.DictionaryArray.from_arrays(cells.codes, written[name].values)
        else:
            arrays[name] = values.take(cells.codes)
    numbers = marked_numbers(spelling.missing)
    return {name: without_numbers(values, numbers) for name, values in arrays.items()}


def _labels(cells: Cells, marks: list[str], shown: set[str], spelling: Spelling) -> Any:
    try:
        values = _values(cells, marks, shown, spelling)
    except ValueError:
        return cells.values
    # As numbers, the labels 1.1 and 1.10 would be one.
    merges = pa.types.is_floating(values.type) and len(pc.unique(values)) < len(values)
    return cells.values if merges else values


def _values(cells: Cells, marks: list[str], shown: set[str], spelling: Spelling) -> Any:
    if not len(cells.values):
        return pa.array([], pa.float64())
    if cells.all_match("(?i:true|false)"):
        return pc.equal(pc.ascii_lower(cells.values), "true")
    # A number is a date only in a form such as 20240131, and if the format says so.
    if not marks or (spelling.date_format is not None and cells.all_match(r"\d{8,}")):
        dates = read_dates(cells, spelling.date_format, spelling.settled)
        if dates is not None:
            return dates
    if not marks:
        refuse_near_numbers(cells)
        cells.refuse_strays(DATE, "dates", 1 / 3)
        return cells.values
    if cells.first(ZERO_PADDED) is not None:
        return cells.values
    decimal = _decimal_mark(cells, marks, shown, spelling)
    if decimal == "," or cells.first(".*,.*") is not None:
        spelling.settled["decimal"] = decimal
    return read_numbers(cells, decimal)


def _decimal_mark(cells: Cells, marks: list[str], shown: set[str], spelling: Spelling) -> str:
    """`marks` can read this column; `shown` are those that some column cannot do without."""
    example = cells.first(MARKED)
    if example is None:
        return "."
    if spelling.decimal is not None:
        if spelling.decimal not in marks:
            cause = f"in a notation other than decimal={spelling.decimal!r}; correct either"
            raise cells.refusal(example, cause)
        return spelling.decimal
    if marks == ["."]:
        return "."
    if marks == [","]:
        if "." in shown:
            cause = "though other columns have decimal points; use one notation"
            raise cells.refusal(example, cause)
        return ","
    if not shown and spelling.earlier_decimal is not None:
        return spelling.earlier_decimal
    likely = shown | {"."} if spelling.separator == "," and "." in example else shown
    if len(likely) != 1:
        raise cells.refusal(
            example, "whose mark may be for decimals or thousands; give decimal='.' or decimal=','"
        )
    return next(iter(likely))
