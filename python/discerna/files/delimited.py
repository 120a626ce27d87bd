"""Dividing a text into named columns of cells."""

import csv
import io
import re
from functools import reduce
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from discerna.files.header import Row
from discerna.files.layout import find_layout, single_spaced

_BLOCK_BYTES = 1 << 24
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)


class Layout(NamedTuple):
    separator: str | None
    has_header: bool
    skip: int | None
    skip_footer: int | None
    keeps_empty_rows: bool


def read_cells(text: str, layout: Layout) -> tuple[dict[str, Any], str]:
    """Each column's cells without padding, and the separator. Only the first name may be empty."""
    separator, has_header, skip, skip_footer, keeps_empty_rows = layout
    if skip_footer:
        text = "".join(text.rstrip().rsplit("\n", skip_footer)[:-skip_footer])
    if (spaced := single_spaced(text, separator, skip)) is not None:
        text, separator = spaced, " "
    separator, first = find_layout(text, separator, has_header, skip)
    body = text.split("\n", first.line)[-1]
    parsed = _parse(body, separator, first, keeps_empty_rows and len(first.cells) == 1)
    _refuse_swallowed_rows(parsed, body, separator, first.line)
    columns = list(map(pc.utf8_trim_whitespace, parsed))
    filled = reduce(pc.or_, (pc.not_equal(cells, "") for cells in columns))
    if not keeps_empty_rows and not pc.all(filled).as_py():
        columns = [cells.filter(filled) for cells in columns]
    if has_header:
        _refuse_second_header(columns)
        named = _named(first, [cells[1:] for cells in columns])
    else:
        named = {f"x{place}": cells for place, cells in enumerate(columns)}

    if skip_footer is None:
        _refuse_totals(named)
    return named, separator


def _parse(body: str, separator: str, first: Row, keeps_blank_lines: bool) -> list[Any]:
    is_quoted = '"' in body
    if is_quoted and body.count('"') % 2:
        _refuse_open_quote(body, separator, first.line)
    uneven: list[Any] = []

    def on_uneven_row(row: Any) -> str:
        if not row.text.replace(separator, "").strip():
            return "skip"
        uneven.append(row)
        return "error"

    cells = _unpadded_quotes(body, separator) if is_quoted else body
    cells = cells.rstrip("\n") if keeps_blank_lines else cells
    names = [str(place) for place in range(len(first.cells))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader((cells if cells.endswith("\n") else cells + "\n").encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=is_quoted,
                ignore_empty_lines=not keeps_blank_lines,
                invalid_row_handler=on_uneven_row,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        if not uneven:
            raise ValueError(f"the file is no table: {error}") from None
        row = uneven[0]
        place = f"\n{body}\n".find(f"\n{row.text}\n")
        line = first.line + body.count("\n", 0, place) + 1
        where = f"line {line}" if place >= 0 else "a row"
        raise ValueError(
            f"{where} ({row.text[:60]!r}) has "
            f"{row.actual_columns} cells divided by {separator!r}, but line {first.line + 1} has "
            f"{len(names)}; mend it, or give separator=, skip= or skip_footer="
        ) from None
    return [column.combine_chunks() for column in table.columns]


def _unpadded_quotes(body: str, separator: str) -> str:
    """Arrow takes a quote for one only at the very start of a cell."""
    if ' "' not in body or separator == " ":
        return body
    # A quoted cell is matched whole, so that nothing inside one is taken for padding.
    return _quoted_cell(separator).sub(r"\1", body)


def _quoted_cell(separator: str) -> re.Pattern[str]:
    return re.compile(rf'(?<![^{re.escape(separator)}\n]) *("[^"]*+(?:""[^"]*+)*+")')


def _refuse_swallowed_rows(columns: list[Any], body: str, separator: str, lines_above: int) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    if '"' not in body or not any(pc.any(pc.match_substring(c, "\n")).as_py() for c in columns):
        return
    end_of_cell = re.compile(rf" *(?:{re.escape(separator)}|\n|\Z)")
    for cell in _quoted_cell(separator).finditer(body):
        lines = cell[1].count("\n")
        # Text seldom holds tabs, and hardly just as many as those rows would have.
        is_rows = separator == "\t" and cell[1].count("\t") == lines * (len(columns) - 1)
        if lines and (is_rows or not end_of_cell.match(body, cell.end())):
            raise _open_quote(lines_above + body.count("\n", 0, cell.start()) + 1)


def _open_quote(line: int) -> ValueError:
    return ValueError(
        f"line {line} opens a quote that does not close at the end of its cell; close it or "
        "remove it"
    )


def _refuse_open_quote(body: str, separator: str, lines_above: int) -> None:
    """Arrow would read the rest of the file as one cell."""
    lines = io.StringIO(body)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        raise _open_quote(lines_above + line + 1) from None


def _refuse_second_header(columns: list[Any]) -> None:
    if len(columns) < 2 or len(columns[0]) < 2:
        return
    repeats = reduce(pc.and_, (pc.equal(cells[1:], cells[0]) for cells in columns))
    if (row := pc.index(repeats, True).as_py()) >= 0:
        raise ValueError(
            f"data row {row + 1:,} repeats the header; remove it, or give header=None if the file "
            "has no header"
        )


def _named(header: Row, columns: list[Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    way_out = (
        f"or give skip={header.line + 1} if the names are on the next line, or header=None if "
        "there are none"
    )
    for place, (name, cells) in enumerate(zip(header.cells, columns, strict=True)):
        if not name and not pc.any(pc.not_equal(cells, "")).as_py():
            continue
        if not name and place:
            raise ValueError(
                f"column {place + 1} has no name on line {header.line + 1}; name it, {way_out}"
            )
        if name in named:
            raise ValueError(f"more than one column is named {name!r}; rename one, {way_out}")
        named[name] = cells
    return named


def _refuse_totals(columns: dict[str, Any]) -> None:
    for name, cells in columns.items():
        last = cells[-1].as_py() if len(cells) > 1 else ""
        if _TOTAL.fullmatch(last) and pc.index(cells, last).as_py() == len(cells) - 1:
            raise ValueError(
                f"the last row holds {last!r} in column {name!r}, like a row of totals; give "
                "skip_footer=1 to leave it out, or skip_footer=0 to keep it"
            )
