"""Which of a file's first rows names the columns."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from discerna.files.markers import USUAL_MISSING

_NUMBER = re.compile(r"[+-]?(\d*[.,])?\d+([eE][+-]?\d+)?|[+-]?\d+\.")
_YEAR = re.compile(r"(19|20)\d\d")
_COMMENT = re.compile(r"#+\s*\S")


class Row(NamedTuple):
    line: int
    """The number of lines above it."""
    cells: list[str]


def commonest(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def number_columns(rows: list[Row]) -> list[int]:
    width = commonest(len(row.cells) for row in rows)
    columns = zip(*(row.cells for row in rows if len(row.cells) == width), strict=True)
    known = (set(cells) - USUAL_MISSING for cells in columns)
    return [at for at, cells in enumerate(known) if cells and all(map(_NUMBER.fullmatch, cells))]


def find_header(rows: list[Row]) -> Row:
    """The first row that is no title or comment. A row of data in its place is refused."""
    width = commonest(map(_filled_width, rows))
    at = next((at for at, row in enumerate(rows) if not _is_title(row, width)), 0)
    at = _past_comments(rows, at)
    header, below = rows[at], rows[at + 1 :]
    numbers = [cell for cell in header.cells if _NUMBER.fullmatch(cell)]
    recurring = _recurring(header, below)
    if at and (values := numbers + recurring) and not _names_numbers(header, below):
        raise ValueError(
            f"line {header.line + 1} is the first with {width} cells, but holds {values[0]!r}, "
            "like a row of data; give the separator=, or the number of lines above the header "
            "as skip=, or header=None and skip= if there is no header"
        )
    names = [cell for cell in header.cells if cell]
    are_values = not _are_headings(numbers, names) or 2 * len(recurring) > max(len(names), 2)
    if are_values and not _names_numbers(header, below):
        raise ValueError(
            f"the header holds {(numbers + recurring)[0]!r}, like a row of data; give header=None "
            "if the file has no header, or skip=0 if these are the names"
        )
    return header


def _past_comments(rows: list[Row], first: int) -> int:
    """A line that starts with # may be the header, as NumPy writes it, or stand above it."""
    at = first
    while at < len(rows) - 1 and _COMMENT.match(rows[at].cells[0]):
        at += 1
    if at == first or _names_numbers(rows[at], rows[at + 1 :]):
        return at
    is_data = any(map(_NUMBER.fullmatch, rows[at].cells)) or _recurring(rows[at], rows[at + 1 :])
    if is_data or not rows[first].cells[0].startswith("# "):
        return at - 1 if rows[at - 1].cells[0].startswith("# ") else first
    raise ValueError(
        f"line {rows[at - 1].line + 1} starts with #; give skip={rows[at].line} if it is a "
        f"comment, or skip={rows[at - 1].line} if it holds the names"
    )


def _names_numbers(row: Row, below: list[Row]) -> bool:
    """Whether it has a word above a column of numbers, as only a header does."""
    above = (row.cells[at] for at in number_columns(below) if at < len(row.cells))
    return any(cell not in USUAL_MISSING and not _NUMBER.fullmatch(cell) for cell in above)


def _recurring(row: Row, below: list[Row]) -> list[str]:
    """Its cells that come again in their own column."""
    others = [other.cells for other in below if other.cells != row.cells]
    return [
        cell
        for at, cell in enumerate(row.cells)
        if cell and any(cell in cells[at : at + 1] for cells in others)
    ]


def _are_headings(numbers: list[str], names: list[str]) -> bool:
    """Columns are often named by years, or numbered from 0 or 1."""
    if numbers == names:
        return names == [str(place) for place in range(len(names))]
    runs = ([str(start + place) for place in range(max(len(numbers), 2))] for start in (0, 1))
    return numbers in runs or all(map(_YEAR.fullmatch, numbers))


def _filled_width(row: Row) -> int:
    """Its cells, less the empty ones with which a spreadsheet fills a line up."""
    return max(place for place, cell in enumerate(row.cells, 1) if cell)


def _is_title(row: Row, width: int) -> bool:
    # A line nearly as wide as the table is more likely a header with a name too few.
    return width > 1 and _filled_width(row) <= max(1, width // 2)
