"""Dates and times, in ISO form or as spreadsheets write them."""

import re
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from discerna.files.cells import Cells, head_shows

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.]\d{4}",
        r"\d\d?/\d\d?/\d\d|[0-3]\d\.[01]\d\.\d\d",
        rf"\d\d?[- ]{_MONTH}[- ]\d\d(?:\d\d)?",
        rf"{_MONTH} \d\d?,? \d{{4}}",
    ]
)
DATE = rf"(?:{_DAY})(?:[ T]\d\d?:\d\d.*)?"

_DAY_FORMATS = [
    *("%Y-%m-%d", "%d-%m-%Y", "%Y/%m/%d", "%d/%m/%Y", "%Y.%m.%d", "%d.%m.%Y"),
    *("%m/%d/%Y", "%m-%d-%Y"),
    *("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"),
    *("%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"),
]
_TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]


def read_dates(cells: Cells, date_format: str | None, settled: dict[str, str]) -> Any:
    """The values as timestamps; None if they are no dates. Their format goes into `settled`."""
    if date_format is not None and (given := _parsed(cells, date_format)) is not None:
        return given
    if not cells.all_match(DATE):
        return None
    iso = _with_iso_zones(cells.values)
    for kind in (pa.timestamp(unit, zone) for zone in (None, "UTC") for unit in ("us", "ns")):
        try:
            return iso.cast(kind)
        except pa.ArrowInvalid:
            continue
    readings = {f: times for f in _DAY_FORMATS if (times := _parsed(cells, f)) is not None}
    if not readings:
        raise cells.refusal(
            _first_unread(cells, date_format),
            "among dates, but no known format reads them all; correct it or give date_format=",
        )
    (one_format, one), *others = readings.items()
    for other_format, other in others:
        if not one.equals(other):
            value = next(v for v, a, b in zip(cells.values, one, other, strict=True) if a != b)
            raise cells.refusal(
                value.as_py(),
                f"with either the day or the month first; give date_format={one_format!r} or "
                f"date_format={other_format!r}",
            )
    settled.setdefault("date_format", one_format)
    return one


def _with_iso_zones(values: Any) -> Any:
    if not head_shows(values, r".*(?:UTC|GMT| [-+]\d).*"):
        return values
    values = pc.replace_substring_regex(values, " ?(?:UTC|GMT)$", "Z")
    return pc.replace_substring_regex(values, r" (?:UTC|GMT)?([-+]\d\d:?\d\d)$", r"\1")


def check_format(date_format: str) -> None:
    try:
        datetime.strptime(datetime(2000, 1, 2, tzinfo=UTC).strftime(date_format), date_format)
    except (ValueError, re.error) as error:
        raise ValueError(f"date_format={date_format!r} is no format: {error}") from None


def _parsed(cells: Cells, day_format: str) -> Any:
    times = []
    for value in cells.values:
        time = _time(value.as_py(), day_format)
        if time is None:
            return None
        times.append(time)
    return pa.array(times, pa.timestamp("us"))


def _time(value: str, day_format: str) -> datetime | None:
    # Arrow's strptime would turn 31 February into a day in March.
    has_time = any(code in day_format for code in ("%H", "%I", "%M", "%S", "%f", "%p", "%X", "%c"))
    for time_format in [""] if has_time else _TIME_FORMATS:
        try:
            return datetime.strptime(value, day_format + time_format)
        except ValueError:
            continue
    return None


def _first_unread(cells: Cells, date_format: str | None) -> str:
    """The value at which the format that gets farthest fails."""
    values: list[str] = cells.values.to_pylist()
    formats = [date_format, *_DAY_FORMATS] if date_format else _DAY_FORMATS
    failures = (next(at for at, v in enumerate(values) if _time(v, f) is None) for f in formats)
    return values[max(failures)]
