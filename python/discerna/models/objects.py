"""Labels that are no numbers, text or dates, such as those of `pd.cut`, as plain values."""

import datetime
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from discerna.table.values import exact, family


def as_plain(label: Any) -> tuple[str, tuple[Any, ...]] | None:
    """Its tag in `BUILDERS`, and the arguments that build it again; None if it has none."""
    if isinstance(label, datetime.time):
        return "time", (label.isoformat(),)
    if isinstance(label, UUID | Decimal):
        return "uuid" if isinstance(label, UUID) else "decimal", (str(label),)
    # Whoever holds one of pandas' objects has imported it.
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(label, pandas.Period):
        return "period", (label.ordinal, label.freqstr)
    if pandas is not None and isinstance(label, pandas.Interval):
        return "interval", (label.left, label.right, label.closed, _zone_of(label.left))
    return None


def _zone_of(end: Any) -> str | datetime.timedelta | None:
    """The name of a time's zone, or else its offset."""
    zone = getattr(end, "tzinfo", None)
    if zone is None:
        return None
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or end.utcoffset()  # type: ignore[no-any-return]


def _interval(left: Any, right: Any, closed: str, zone: Any) -> Any:
    import pandas as pd

    # An index turns NumPy's times into pandas' own.
    ends = (left, right) if family(left) == "numbers" else pd.Index([left, right])
    if zone is not None:
        ends = pd.DatetimeIndex(ends, tz="UTC").tz_convert(_as_zone(zone))
    return pd.Interval(*ends, closed)


def _as_zone(zone: Any) -> datetime.tzinfo:
    if not isinstance(zone, str):
        return datetime.timezone(datetime.timedelta(microseconds=exact(zone) // 1000))
    try:
        return ZoneInfo(zone)
    except OSError:  # a folder of zones, such as "Europe"
        raise ValueError(f"there is no time zone {zone!r}") from None


def _period(ordinal: int, frequency: str) -> Any:
    import pandas as pd

    return pd.Period(ordinal=ordinal, freq=frequency)


BUILDERS: dict[str, Callable[..., Any]] = {
    "time": datetime.time.fromisoformat,
    "uuid": UUID,
    "decimal": Decimal,
    "period": _period,
    "interval": _interval,
}
