"""Times with a zone. A column holds them in UTC, and remembers that they had one."""

from typing import Any

from discerna.table.columns import Column, OrderedColumn


def has_zone(values: Any) -> bool:
    """Whether the type of a pandas, polars or Arrow column is that of zoned times."""
    kind = getattr(values, "dtype", None)
    if kind is None:
        kind = values.type
    for wrapped in ("pyarrow_dtype", "value_type"):
        kind = getattr(kind, wrapped, kind)
    kind = getattr(getattr(kind, "categories", None), "dtype", kind)
    return any(getattr(kind, zone, None) is not None for zone in ("tz", "time_zone"))


def refuse_naive(column: Column) -> None:
    """For a model of zoned times, to which a time without a zone could mean any hour."""
    if column.zoned:
        return
    if isinstance(column, OrderedColumn) and column.categories is None:
        is_naive = column.dtype.kind == "M" and len(column.span()) > 0
    else:
        is_naive = "dates" in column.states.families
    if is_naive:
        raise ValueError(
            f"column {column.name!r} holds times without a zone, but the model was trained on "
            "zoned ones; give them their zone, as by .dt.tz_localize('UTC'), or in a file by an "
            "offset such as +00:00"
        )
