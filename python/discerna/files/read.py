"""The one entry to reading a file."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from discerna.files.layout import is_separator
from discerna.files.markers import USUAL_MISSING
from discerna.table.extras import require
from discerna.table.names import UnknownColumnError
from discerna.table.options import one_of, optional_whole
from discerna.table.table import MOST_ROWS, Roles, Table


class Reading(NamedTuple):
    table: Table
    cells: dict[str, Any]
    """Each column's text as it is written. Parquet has none."""
    habits: dict[str, Any]
    """What a later file of this kind may not show: its markers, decimal mark and date format."""


def read_table(
    path: str | os.PathLike[str],
    *,
    header: str | None = "names",
    separator: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    skip: int | None = None,
    skip_footer: int | None = None,
    missing: Any = (),
    not_missing: Any = (),
    text: str | Iterable[str] | Callable[[str], bool] = (),
    nominal: Any = None,
    weights: Any = None,
) -> Table:
    """A CSV, TSV, space-aligned, Excel, ARFF, KEEL or Parquet file, gzipped or not, as a `Table`.

    A column's type comes from all of its values. What could be read in two ways is a ValueError
    that names the option that settles it.

    Parameters
    ----------
    header : "names", "goals" or None
        With "goals", a name that ends in + or - is a goal, in ! the class, and in X ignored, and
        one that starts in lower case is nominal. With None, the columns are x0, x1, ...
    separator, decimal, date_format, encoding
        Such as ";", ",", "%d/%m/%Y" and "cp1251". By default they are found from the file.
    sheet
        A workbook's sheet, by name or by place from 0. By default, the only one that is filled.
    skip, skip_footer
        The number of lines above the header, and below the last row.
    missing, not_missing
        Further markers of a missing value; usual markers, such as "NA", that are values here.
    text : column names, or a function of a name
        Columns to keep as they are written.
    nominal, weights
        As for `Table`.
    """
    return read_file(**locals()).table


def read_file(
    path: str | os.PathLike[str],
    *,
    habits: Mapping[str, Any] | None = None,
    keeps_empty_rows: bool = False,
    **options: Any,
) -> Reading:
    """`read_table`. Where its options and the file are silent, an earlier file's `habits` hold."""
    require("pyarrow.csv", "files", "read_table")
    from discerna.files import inference

    habits = habits or {}
    usual = {name: habits[name] for name in ("header", "date_format") if name in habits}
    given = (read_table.__kwdefaults__ or {}) | usual | options
    _check_format(**given)
    columns, separator, labels, roles, markers = _cells(path, keeps_empty_rows, **given)
    if given["header"] == "goals":
        roles, labels = _goal_header(list(columns))
    if "" in columns:
        # The row labels that pandas and R write would explain any target that is in order.
        label = "index"
        while label in columns:
            label = "_" + label
        columns = {name or label: cells for name, cells in columns.items()}
        roles = roles._replace(ignored=(label, *roles.ignored))
    labels += _names(given["nominal"], columns)
    text = given["text"]
    as_written = list(filter(text, columns)) if callable(text) else _names(text, columns)
    cells: dict[str, Any] = {}
    own: dict[str, Any] = {}
    if markers is not None:
        missing, kept = _markers(given, habits)
        is_alike = len(columns) == 1 or separator == habits.get("separator")
        spelling = inference.Spelling(
            (markers | set(missing)) - set(kept),
            separator,
            given["decimal"],
            given["date_format"],
            earlier_decimal=habits.get("decimal") if is_alike else None,
            settled={name: given[name] for name in ("decimal", "date_format") if given[name]},
        )
        cells = columns
        columns = inference.typed(cells, spelling, {*labels, *roles.ignored}, set(as_written))
        labels += as_written
        found = {"missing": missing, "not_missing": kept, **spelling.settled}
        own = _habits(found, separator, given["header"])
    table = Table(columns, nominal=labels, weights=given["weights"])
    table = Table.assemble(((n, table.column(n)) for n in table), len(table), table.weights, roles)
    return Reading(table, cells, own)


def _markers(given: dict[str, Any], habits: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """(further markers of a missing value; those that are values). The given ones override."""
    missing, kept = (_texts(given[name]) for name in ("missing", "not_missing"))
    missing += [marker for marker in habits.get("missing", ()) if marker not in kept]
    kept += [marker for marker in habits.get("not_missing", ()) if marker not in missing]
    return missing, kept


def _habits(found: dict[str, Any], separator: str | None, header: str | None) -> dict[str, Any]:
    """Only what is unusual, so that a plain file adds nothing to its model's."""
    habits = {name: value for name, value in found.items() if value}
    if "decimal" in habits:
        habits["separator"] = separator
    if header is None:
        habits["header"] = None
    return habits


def _cells(
    path: str | os.PathLike[str],
    keeps_empty_rows: bool,
    *,
    header: str | None,
    separator: str | None,
    encoding: str | None,
    sheet: str | int | None,
    skip: int | None,
    skip_footer: int | None,
    **_: Any,
) -> tuple[dict[str, Any], str | None, list[str], Roles, frozenset[str] | None]:
    """(the columns; the separator; the declared labels and roles; the format's missing markers)"""
    from discerna.files import arff, contents, delimited, workbook

    skip = optional_whole("skip", skip, 0, MOST_ROWS)
    skip_footer = optional_whole("skip_footer", skip_footer, 0, MOST_ROWS)
    raw = contents.read_bytes(path)
    if workbook.is_workbook(raw):
        raw, separator, encoding = workbook.sheet_text(raw, sheet).encode(), ",", "utf-8"
    elif sheet is not None:
        raise ValueError(f"sheet={sheet!r} is for a workbook, which this file is not")
    elif contents.is_parquet(raw):
        return contents.parquet_columns(raw), None, [], Roles(), None
    text = contents.decoded(raw, encoding)
    if arff.is_arff(text):
        relation = arff.read_relation(text)
        return relation.cells, ",", relation.labels, relation.roles, frozenset()
    layout = delimited.Layout(separator, header is not None, skip, skip_footer, keeps_empty_rows)
    return *delimited.read_cells(text, layout), [], Roles(), USUAL_MISSING


def _check_format(
    header: Any, separator: Any, decimal: Any, date_format: Any, encoding: Any, **_: Any
) -> None:
    if header is not None:
        one_of("header", header, ["names", "goals"])
    if decimal is not None:
        one_of("decimal", decimal, [".", ","])
    spelled = {"separator": separator, "date_format": date_format, "encoding": encoding}
    for option, value in spelled.items():
        if not isinstance(value, str | None):
            raise TypeError(f"{option} must be text, not {value!r}")
    if separator is not None and not is_separator(separator):
        raise ValueError(
            f"separator must be one ASCII character, and no quote or line end, not {separator!r}"
        )


def _goal_header(names: list[str]) -> tuple[Roles, list[str]]:
    """The roles that the names mark, and the nominal columns."""
    roles = Roles(*(tuple(name for name in names if name.endswith(mark)) for mark in "+-!X"))
    goals = roles.maximize + roles.minimize
    return roles, [n for n in names if n in roles.target or (n[:1].islower() and n not in goals)]


def _texts(values: Any) -> list[str]:
    if values is None:
        return []
    several = isinstance(values, Iterable) and not isinstance(values, str)
    several = several and getattr(values, "ndim", 1) != 0
    listed = values if several else [values]
    # No cell or name holds a lone surrogate, which Arrow would choke on.
    return [str(value).encode(errors="backslashreplace").decode() for value in listed]


def _names(names: Any, columns: dict[str, Any]) -> list[str]:
    listed = _texts(names)
    for name in listed:
        if name not in columns:
            raise UnknownColumnError(name, tuple(columns))
    return listed
