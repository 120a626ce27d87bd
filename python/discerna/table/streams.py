"""Objects that hand over their rows by Arrow's stream protocol, such as a DuckDB relation."""

from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from discerna.table.extras import require

_gave_rows: WeakValueDictionary[int, Any] = WeakValueDictionary()
"""By id. The protocol does not tell a spent stream from an empty one."""


def collected(stream: Any) -> Any:
    """All that the stream gives: an Arrow table, or a chunked array if it has no columns."""
    pa = require("pyarrow", "files", f"reading a {type(stream).__name__}")
    rows = pa.chunked_array(stream)
    if len(rows):
        with suppress(TypeError):  # it takes no weak reference
            _gave_rows[id(stream)] = stream
    elif id(stream) in _gave_rows:
        raise ValueError(
            f"this {type(stream).__name__} gave its rows to an earlier call, and has none left; "
            "to use a stream twice, keep its rows with table = pyarrow.table(stream)"
        )
    if not pa.types.is_struct(rows.type):
        return rows
    return pa.Table.from_arrays(rows.flatten(), [field.name for field in rows.type])
