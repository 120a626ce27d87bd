"""Checking options, with errors that name them."""

import math
import numbers
from collections.abc import Collection
from typing import Any


def whole(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return int(real(name, value, least, most))


def optional_whole(name: str, value: Any, least: int = 1, most: float = math.inf) -> int | None:
    return None if value is None else whole(name, value, least, most)


def real(name: str, value: Any, least: float, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not least <= float(value) <= most:
        limits = f"at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be {limits}, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def nats_per_unit(base: float | None) -> float:
    if base is None:
        return 1.0
    if not 1 < real("base", base, 0) < math.inf:
        raise ValueError(f"base must be above 1, not {base!r}")
    return math.log(base)
