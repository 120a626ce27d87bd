"""A sheet of a workbook, as the CSV text that a spreadsheet would save of it."""

import csv
import io
from datetime import datetime, time
from functools import partial
from typing import Any

from discerna.table.extras import require


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_text(raw: bytes, sheet: str | int | None) -> str:
    calamine = require("python_calamine", "files", "read_table")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        rows = _chosen(book, sheet, calamine).to_python(skip_empty_area=False)
    except calamine.CalamineError as error:
        raise ValueError(
            f"the file is a zip archive, or a workbook that is damaged or locked: {error}"
        ) from None
    # Without this, a sheet that starts in column C would seem to have columns of no name.
    margin = min((at for row in rows for at, cell in enumerate(row[:64]) if cell != ""), default=0)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_text, row[margin:]) for row in rows)
    return text.getvalue()


def _chosen(book: Any, sheet: str | int | None, calamine: Any) -> Any:
    names = [
        own.name for own in book.sheets_metadata if own.typ == calamine.SheetTypeEnum.WorkSheet
    ]
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if sheet is None:
        hidden = {
            own.name
            for own in book.sheets_metadata
            if own.visible != calamine.SheetVisibleEnum.Visible
        }
        sheets = (load(name) for name in names if name not in hidden)
        filled = [own for own in sheets if own.height]
        if not filled:
            raise ValueError("the workbook is empty")
        if len(filled) > 1:
            listed = ", ".join(repr(own.name) for own in filled)
            raise ValueError(f"the workbook has the sheets {listed}; name one as sheet=")
        return filled[0]
    by_place = {str(place): name for place, name in enumerate(names)}
    name = sheet if sheet in names else by_place.get(str(sheet))
    if name is None:
        listed = ", ".join(map(repr, names))
        raise ValueError(f"sheet={sheet!r} is not in the workbook, which has {listed}")
    return load(name)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)
