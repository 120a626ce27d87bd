"""Weka's ARFF, and KEEL's dialect of it."""

import re
from typing import Any, NamedTuple

import pyarrow as pa

from discerna.table.extras import require
from discerna.table.table import Roles

_START = re.compile(r"@relation\b.*+(?:\s*+%.*+)*+\s*+@attribute\b", re.IGNORECASE)
_HEAD_CHARACTERS = 1 << 16
_ATTRIBUTE = re.compile(
    r"""@attribute\s+('.*?'(?=[\s{])|".*?"(?=[\s{])|[^\s{]+)\s*(.*)""", re.IGNORECASE
)
_ROLE = re.compile(r"@(in|out)puts?\s+(.*)", re.IGNORECASE)
_TYPED = ("numeric", "real", "integer", "date")


class Relation(NamedTuple):
    cells: dict[str, Any]
    labels: list[str]
    roles: Roles


def is_arff(text: str) -> bool:
    return _START.search(text, 0, _HEAD_CHARACTERS) is not None


def read_relation(text: str) -> Relation:
    """The cells as text, since the library knows no dates, and rounds what is declared whole."""
    library = require("arff", "files", "read_table")
    head, *rest = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    # What stands above the relation is a description, though not always marked as one.
    above = head.count("\n", 0, next(_START.finditer(text)).start())
    lines, labels, roles = ["%"] * above, [], {}
    for line in map(str.strip, head.split("\n")[above:]):
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            labels += [] if kind.lower().startswith(_TYPED) else [name.strip("\"'")]
            is_text = kind.lower().startswith((*_TYPED, "string"))
            lines.append(f"@attribute {name} {'string' if is_text else kind}")
        elif role := _ROLE.fullmatch(line):
            roles[role[1].lower()] = tuple(name.strip() for name in role[2].split(","))
            lines.append("%")
        else:
            lines.append("@relation table" if line.lower().startswith("@relation") else line)
    rows = re.sub(r"(?m)(^|,)[ \t]*<null>[ \t]*(?=,|$)", r"\1?", "".join(rest))
    try:
        relation = library.loads("\n".join(lines) + "@data" + rows)
    except (library.ArffException, ValueError) as error:
        raise ValueError(f"the ARFF file is damaged: {_cause(error)}") from None
    names = [name for name, _ in relation["attributes"]]
    columns = zip(*relation["data"], strict=True) if relation["data"] else [()] * len(names)
    cells = {
        n: pa.array(own).cast(pa.large_string()) for n, own in zip(names, columns, strict=True)
    }
    used = {*roles.get("in", names), *roles.get("out", ())}
    ignored = tuple(name for name in names if name not in used)
    return Relation(cells, labels, Roles(target=roles.get("out", ()), ignored=ignored))


def _cause(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):
        # The library formats its message with %, which the quoted value may hold too.
        return f"line {getattr(error, 'line', '?')} does not fit the attributes"
