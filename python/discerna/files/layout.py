"""Where the table lies in a text: its separator, and its first row."""

import csv
import io
import re
from itertools import islice

from discerna.files.header import Row, commonest, find_header, number_columns

# In order of preference, since cells often hold commas and seldom hold tabs.
_SEPARATORS = "\t;,|"
_SAMPLED_ROWS = 200
_SAMPLED_CHARACTERS = 1 << 22
_ALIGNED_CHARACTERS = 1 << 18
_WIDE = 5
_SPARE_SPACES = re.compile(r'("[^"\n]*")|^ +| +(?= |$)', re.MULTILINE)


def is_separator(mark: str) -> bool:
    return len(mark) == 1 and mark.isascii() and mark not in '"\n\r\0'


def find_layout(
    text: str, separator: str | None, has_header: bool, skip: int | None
) -> tuple[str, Row]:
    """The separator, and the table's first row."""
    head = text[:_SAMPLED_CHARACTERS]
    start = skip or 0
    if (hint := re.match(r'"?sep=(.)"?\n', head)) is not None and is_separator(hint[1]):
        separator, start = separator or hint[1], max(start, 1)
    samples = {mark: _sample(head, mark, start) for mark in separator or _SEPARATORS}
    chosen = max(samples, key=lambda mark: _evenness(samples[mark]))
    if separator is None and not _evenness(samples[chosen]):
        # One column, unless the rows are so uneven that only the first shows the separator.
        chosen = max(",\t;|", key=lambda mark: sum(len(row.cells) for row in samples[mark][:1]))
    rows = samples[chosen]
    if not rows:
        raise ValueError("the file is empty" + (" below the skipped lines" if skip else ""))
    if skip is not None or not has_header:
        return chosen, rows[0]
    return chosen, find_header(rows)


def single_spaced(text: str, separator: str | None, skip: int | None) -> str | None:
    """The text with one space between cells, if it is aligned by runs of spaces."""
    head, start = text[:_ALIGNED_CHARACTERS], skip or 0
    head = head if head == text else head.rpartition("\n")[0]
    if separator is None:
        if any(_evenness(_sample(head, mark, start)) for mark in ";,|") or (
            "\t" in head and not re.search(r"\d {2,}[-.\d]", head)
        ):
            return None
    elif separator != " ":
        return None
    rows = _sample(_squeezed(head), " ", start)
    width = commonest(len(row.cells) for row in rows)
    if width < 2 or any(len(row.cells) != width for row in rows if row.cells[0][:1] != "#"):
        return None
    numbers = len(number_columns(rows[1:]))
    # One column of names, or of dates such as "15 Jan 2024", has spaces too.
    is_table = numbers == width or (numbers and (width >= _WIDE or re.search(r"\S  +\S", head)))
    return _squeezed(text) if is_table or separator else None


def _squeezed(text: str) -> str:
    return _SPARE_SPACES.sub(r"\1", text.replace("\t", " "))


def _sample(head: str, separator: str, start: int) -> list[Row]:
    lines = islice(io.StringIO(head), start, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    line = start
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                rows.append(Row(line, [cell.strip() for cell in cells]))
            line = start + reader.line_num
            if len(rows) == _SAMPLED_ROWS:
                break
    except csv.Error:
        # A field too long for this reader ends the sample; the one that reads the file takes it.
        pass
    return rows


def _evenness(rows: list[Row]) -> int:
    """How many rows a separator divides alike."""
    width = commonest(len(row.cells) for row in rows)
    return sum(len(row.cells) == width for row in rows) if width > 1 else 0
