"""Printing models and rows."""

import csv
import json
import math
import re
import sys
from typing import Any

import numpy as np

from discerna.models.sql import identifier
from discerna.table.table import Table

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
# A spreadsheet computes nothing from a signed number, or from a sign alone.
_HARMLESS = re.compile(r"[-+](?:[$€£¥₹]? ?[\d.,][\d., ']*(?:[eE][-+]?\d+)? ?[%$€£¥₹]?|inf)?")


def sql_text(model: Any, dialect: str | None) -> str:
    outputs = model.to_sql(dialect=dialect)
    if isinstance(outputs, str):
        return outputs
    names = {name: identifier(name, dialect) for name in outputs}
    return ",\n".join(
        expression if expression.endswith(names[name]) else f"{expression} AS {names[name]}"
        for name, expression in outputs.items()
    )


def print_rows(columns: dict[str, list[Any]], *, as_json: bool) -> None:
    if as_json:
        for row in zip(*columns.values(), strict=True):
            print(json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str))
        return
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(zip(*(map(_inert, own) for own in columns.values()), strict=True))


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula, after an apostrophe."""
    is_signed = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_SIGNS)
    return f"'{cell}" if is_signed and not _HARMLESS.fullmatch(cell) else cell


def plain_values(table: Table, name: str) -> list[Any]:
    """The column as plain values, with None for missing."""
    states = table.column(name).states
    levels = states.levels
    plain: list[Any]
    if levels.dtype.kind in "mM":
        plain = list(map(str, levels))
    elif levels.dtype.kind == "f":
        # Through text, a float32 keeps its short form; JSON has no infinity.
        plain = [float(str(v)) if math.isfinite(v) else str(v) for v in levels]
    else:
        plain = levels.tolist()
    return list(np.fromiter([*plain, None], object)[states.codes])
