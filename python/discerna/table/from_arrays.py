"""Columns from NumPy arrays and Python sequences."""

import datetime
import decimal
import numbers
from typing import Any

import numpy as np

from discerna._kernels import encode
from discerna.table.arrays import Array, Mask, code_type
from discerna.table.columns import Column, NominalColumn, OrderedColumn, ShortTexts
from discerna.table.states import States, compacted, number_states, recoded, sorted_states
from discerna.table.values import (
    NANOSECONDS,
    as_numpy_time,
    counts_days,
    exact,
    family,
    unit_length,
)

_MOST_SHORT_TEXTS = 16
_MISSING_TYPES = {"NoneType", "NAType", "NaTType", "MaskedConstant"}
_REAL = (numbers.Real, decimal.Decimal, np.bool_)
_TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


def from_array(name: str, values: Array, absent: Mask | None = None) -> Column:
    """A column from a one-dimensional array, whose `absent` rows are missing."""
    if type(values) is not np.ndarray:
        if np.ma.isMaskedArray(values):
            values, absent = np.ma.getdata(values), np.ma.getmaskarray(values)
        values = np.asarray(values)
    if not (values.dtype.isnative and values.flags.aligned):
        values = values.astype(values.dtype.newbyteorder("="))
    absent = np.ascontiguousarray(absent) if absent is not None and absent.any() else None
    kind = values.dtype.kind
    if kind == "b":
        states = number_states(values.astype(np.uint8), absent)
        return NominalColumn(name, States(states.codes, states.levels != 0, states.has_missing))
    if kind in "iu":
        return OrderedColumn(name, values, absent)
    if kind in "fmM":
        if absent is not None:
            values = np.where(
                absent, np.array(np.nan if kind == "f" else "NaT", values.dtype), values
            )
        return OrderedColumn(
            name, _plain_floats(name, values) if kind == "f" else _coarsest(name, values)
        )
    if kind == "U" and absent is None and values.itemsize:
        words = np.ascontiguousarray(values).view(np.uint32).reshape(-1, values.itemsize // 4)
        codes, first_rows = encode.factorize_words(words, len(words))
        return NominalColumn(name, sorted_states(codes, values[first_rows].astype(object)))
    if kind in "OSTU" and absent is None and len(values) <= _MOST_SHORT_TEXTS:
        return from_list(name, values.tolist())
    if kind in "OSTU":
        objects = values.astype(object, copy=False)
        return _from_objects(
            name, objects if absent is None else np.where(absent, np.array(None), objects)
        )
    raise TypeError(
        f"column {name!r} has the type {values.dtype}; use numbers, text, booleans or dates"
    )


def from_list(name: str, values: list[Any]) -> Column:
    """A column from Python objects. One that mixes kinds of value is nominal."""
    if values and type(values[0]) is float and set(map(type, values)) == {float}:
        return OrderedColumn(name, np.array(values))
    if len(values) <= _MOST_SHORT_TEXTS and set(map(type, values)) == {str}:
        return ShortTexts(name, list(values))
    return _from_objects(name, np.fromiter(values, object, len(values)))


def _from_objects(name: str, values: Array) -> Column:
    first = next((value for value in values if not _is_missing(value)), None)
    if first is None:
        return OrderedColumn(name, np.full(len(values), np.nan))
    if isinstance(first, _REAL) and not isinstance(first, _TIMES):
        column = _from_numbers(name, values.tolist())
        if column is not None:
            return column
    try:
        codes, distinct = encode.factorize_objects(values)
    except TypeError as error:
        raise TypeError(f"column {name!r} holds more than one value in a cell ({error})") from None
    except ValueError as error:
        raise ValueError(f"column {name!r} holds a value that cannot be used ({error})") from None
    except OverflowError as error:
        # NumPy 2.0 hashes a time by its count alone, and then cannot compare distant units.
        raise TypeError(f"column {name!r} mixes units ({error}); use days to nanoseconds") from None
    if set(map(type, distinct)) == {str}:
        return NominalColumn(name, sorted_states(codes, np.array(distinct, object)))
    missing = np.array([_is_missing(value) for value in distinct], bool)
    known = [value for value, absent in zip(distinct, missing, strict=True) if not absent]
    if known and all(isinstance(value, _TIMES) for value in known):
        times = [as_numpy_time(value) for value in known]
        if len({time.dtype.kind for time in times}) == 1:
            finest = min({time.dtype for time in times}, key=unit_length)
            labels = np.full(len(distinct), "NaT", finest)
            if any(abs(exact(t)) >= unit_length(finest) << 63 for t in times if t.dtype != finest):
                raise ValueError(
                    f"column {name!r} holds times too far apart for the finest unit among them; "
                    "round them"
                )
            labels[~missing] = times
            zoned = all(getattr(value, "tzinfo", None) is not None for value in known)
            return from_array(name, labels[codes]).with_zone(zoned)
    return NominalColumn(name, _object_states(name, codes, distinct, missing))


def from_dictionary(name: str, codes: Array, labels: Column, ordered: bool) -> Column:
    """A column from indices into `labels`, with -1 for missing."""
    # pandas and Arrow can be told to skip this check, and a damaged file may bring any index.
    if len(codes) and not -1 <= codes.min() <= codes.max() < len(labels):
        raise ValueError(f"column {name!r} has codes outside its {len(labels):,} categories")
    entries = labels.states
    if ordered:
        absent = codes < 0
        if labels.missing is not None:
            absent |= labels.missing[codes]
        categories = entries.levels[entries.codes[entries.codes < len(entries.levels)]]
        if labels.missing is not None:
            codes = np.cumsum(~labels.missing)[codes] - 1
        return OrderedColumn(name, codes, absent, categories).with_zone(labels.zoned)
    # Adding 1 wraps -1 around to 0.
    shifted = np.add(codes, 1, dtype=code_type(len(labels) + 1), casting="unsafe")
    new_codes = np.append([len(entries.levels)], entries.codes)
    codes = recoded(shifted, new_codes, len(entries.levels) + 1)
    return NominalColumn(name, compacted(codes, entries.levels, True)).with_zone(labels.zoned)


def _is_missing(value: Any) -> bool:
    if type(value).__name__ in _MISSING_TYPES:
        return True
    if isinstance(value, decimal.Decimal):
        return value.is_nan()
    return isinstance(value, (*_REAL, np.datetime64)) and bool(value != value)


def _from_numbers(name: str, values: list[Any]) -> Column | None:
    kinds = set(map(type, values))
    if kinds == {float}:
        return from_array(name, np.array(values))
    absent = None
    if kinds not in ({int}, {bool}):
        absent = np.array([_is_missing(value) for value in values], bool)
        values = [value for value, missing in zip(values, absent, strict=True) if not missing]
        kinds = set(map(type, values))
    if not all(issubclass(kind, _REAL) and not issubclass(kind, _TIMES) for kind in kinds):
        return None
    known = np.array(values)
    if known.dtype.kind not in "biu" and not all(issubclass(k, float | np.floating) for k in kinds):
        try:
            known = known.astype(np.float64)
        except OverflowError:
            raise ValueError(f"column {name!r} holds a number too large for a float") from None
        if len(np.unique(known)) < len(set(values)):
            raise _too_fine(name)
    if absent is None:
        return from_array(name, known)
    filled = np.zeros(len(absent), known.dtype)
    filled[~absent] = known
    return from_array(name, filled, absent)


def _object_states(name: str, codes: Array, distinct: list[Any], missing: Mask) -> States:
    """Sorted by family, then by value."""
    keys = np.fromiter(
        (
            None if absent else (family(value), exact(value))
            for value, absent in zip(distinct, missing, strict=True)
        ),
        object,
        len(distinct),
    )
    try:
        states = sorted_states(codes, keys, missing)
    except TypeError as error:
        raise TypeError(f"column {name!r} holds values that cannot be sorted ({error})") from None
    originals = dict(zip(keys, distinct, strict=True))
    levels = (
        originals[key] if key[0] in ("dates", "durations") else key[1] for key in states.levels
    )
    return States(states.codes, np.fromiter(levels, object, len(states.levels)), states.has_missing)


def _plain_floats(name: str, values: Array) -> Array:
    if values.itemsize in (4, 8) and values.dtype.char in "fd":
        return values
    plain = values.astype(np.float32 if values.itemsize < 4 else np.float64)
    if values.itemsize > 8 and len(np.unique(plain)) < len(np.unique(values)):
        raise _too_fine(name)
    return plain


def _too_fine(name: str) -> ValueError:
    return ValueError(
        f"column {name!r} holds different numbers that are equal as 64-bit floats; "
        "round them, subtract an offset, or pass them as text"
    )


def _coarsest(name: str, times: Array) -> Array:
    """Times in the longest unit that holds them all, so that their container does not matter."""
    kind, unit = times.dtype.kind, np.datetime_data(times.dtype)[0]
    if counts_days(times.dtype):
        return times.astype(f"{kind}8[D]")
    if unit not in NANOSECONDS:
        raise TypeError(f"column {name!r} counts in the unit {unit!r}; use days to nanoseconds")
    own = unit_length(times.dtype)
    for coarser, length in NANOSECONDS.items():
        if length == own:
            break
        # A short head rules most units out without a pass over the column.
        if length % own == 0 and all(
            ((part.view(np.int64) % (length // own) == 0) | np.isnat(part)).all()
            for part in (times[:64], times)
        ):
            return times.astype(f"{kind}8[{coarser}]")
        if own % length == 0:
            return times.astype(f"{kind}8[{coarser}]")
    return times
