"""Numbers, as written with a decimal point or a decimal comma."""

from copy import copy
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from discerna.files.cells import Cells, all_match, head_shows

_MINUS = "\u2212"
_SIGN = f"[-+{_MINUS}]?"
_GAPS = " '\u00a0\u202f\u2019"
_CURRENCY = "[$€£¥₹]"
_GAP = "[ \u00a0\u202f]*"
POINT_MONEY = ".*[$£¥₹].*"
_FEW_LABELS = 10


def _notation(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{_GAPS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return f"{_SIGN}(?:{digits}|(?i:inf|infinity))"


_NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
_NUMBER = f"(?:{'|'.join(_NOTATIONS.values())})"
_ACCOUNTED = rf"\({_NUMBER}\)|{_NUMBER}\s?-"
_PERCENTAGE = rf"{_NUMBER}{_GAP}%"
_AMOUNT = rf"(?:{_SIGN}{_CURRENCY}{_GAP}{_NUMBER}|{_NUMBER}{_GAP}{_CURRENCY})"
_MONEY = rf"{_AMOUNT}|\({_AMOUNT}\)"
_WITH_UNIT = rf"{_NUMBER}\s?[\pL°][\pL/²³]*"
ZERO_PADDED = r"0\d.*"
MARKED = ".*[.,].*"

_PLAIN_WHOLE = r"-?(?:0|[1-9]\d{0,14})"
_PLAIN_FLOAT = rf"{_PLAIN_WHOLE}(?:\.\d+)?(?:[eE][-+]?\d\d?)?"
_NO_THOUSANDS_POINT = r"-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))"


def plain_numbers(cells: Any) -> Any:
    """Numbers as programs write them, which leave nothing in doubt; None for any other column."""
    if head_shows(cells, _NO_THOUSANDS_POINT) and all_match(cells, _PLAIN_FLOAT):
        return cells.cast(pa.float64())
    return cells.cast(pa.int64()) if all_match(cells, _PLAIN_WHOLE) else None


def without_symbols(cells: Cells) -> Cells:
    """Percentages, or amounts of one currency, as the numbers shown. Other columns stay."""
    if not (cells.all_match(f"{_PERCENTAGE}|0") or cells.all_match(f"{_MONEY}|{_NUMBER}")):
        return cells
    symbols = pc.unique(pc.replace_substring_regex(cells.values, f"[^%{_CURRENCY[1:]}", ""))
    if len(set(symbols.to_pylist()) - {""}) != 1:
        return cells
    signed = pc.replace_substring_regex(cells.values, r"^\((.*)\)$", r"-\1")
    bare = copy(cells)
    bare.values = pc.replace_substring_regex(signed, f"{_GAP}(?:%|{_CURRENCY}){_GAP}", "")
    return bare if decimal_marks(bare) else cells


def decimal_marks(cells: Cells) -> list[str]:
    """The decimal marks with which every value is a number."""
    if cells.all_match(r"-?\d+"):
        return list(_NOTATIONS)
    return [mark for mark, pattern in _NOTATIONS.items() if cells.all_match(pattern)]


def read_numbers(cells: Cells, decimal: str) -> Any:
    """The values as integers or floats; whole numbers past 64 bits stay text, and so exact."""
    plain = cells.values
    if not cells.all_match(r"-?\d+\.?\d*" if decimal == "." else r"-?\d+"):
        thousands = "," if decimal == "." else "."
        plain = pc.replace_substring_regex(plain, rf"^\+|[{thousands}{_GAPS}]", "")
        plain = pc.replace_substring(pc.replace_substring(plain, _MINUS, "-"), ",", ".")
    if pc.all(pc.ascii_is_decimal(pc.ascii_ltrim(plain, "-"))).as_py():
        for kind in (pa.int64(), pa.uint64()):
            try:
                return plain.cast(kind)
            except pa.ArrowInvalid:
                continue
        return cells.values
    floats = plain.cast(pa.float64())
    for place in pc.indices_nonzero(pc.greater_equal(pc.abs(floats), 2.0**53)).to_pylist():
        written, value = plain[place].as_py().lstrip("-"), abs(floats[place].as_py())
        whole = written.removesuffix(".0")
        overflows = value == float("inf") and not written.isalpha()
        if overflows or (whole.isdigit() and int(whole.lstrip("0")) != value):
            cause = "among floats, which cannot hold it exactly; round it"
            raise cells.refusal(cells.values[place].as_py(), cause)
    return floats


def refuse_near_numbers(cells: Cells) -> None:
    """Refuse a column of text that was surely meant as numbers."""
    if cells.all_match(_NUMBER):
        value = cells.first(_NOTATIONS["."], matching=False)
        raise cells.refusal(value, "among numbers with a decimal point; use one notation")
    with_symbol = f"{_PERCENTAGE}|{_MONEY}|{_ACCOUNTED}"
    if cells.all_match(f"{_NUMBER}|{with_symbol}"):
        cause = "among numbers that are not all written alike; use one symbol, and - for a sign"
        raise cells.refusal(cells.first(with_symbol), cause)
    if cells.all_match(f"{_NUMBER}|{_WITH_UNIT}"):
        units = pc.unique(pc.replace_substring_regex(cells.values, rf"^{_NUMBER}\s?", ""))
        # A few whole amounts, such as "36 months" and "60 months", serve well as labels.
        measured = len(cells.values) > _FEW_LABELS or cells.first(MARKED) is not None
        if measured and len(set(units.to_pylist()) - {""}) == 1:
            raise cells.refusal(cells.first(_WITH_UNIT), "with a unit; move that to the header")
    if cells.first(r"0\d+") is None:
        # Whole numbers mix with words in labels, such as 2, 3, 4 and "more"; fractions seldom do.
        has_fraction = cells.first(rf"{_SIGN}\d+[.,]\d+|{_MONEY}") is not None
        cells.refuse_strays(f"{_NUMBER}|{with_symbol}", "numbers", 1 / 3 if has_fraction else 1 / 5)
