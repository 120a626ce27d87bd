"""Bringing the content of an older file up to today's format version."""

from collections.abc import Callable
from typing import Any

Part = dict[str, Any]


def _from_version_1(part: Part) -> Part:
    if part["kind"] == "Condition":
        part.pop("gloss", None)
    elif part["kind"] == "Domain" and part.get("binning") is not None:
        part["prefers_numbers"] = True
    return part


_STEPS: dict[int, Callable[[Part], Part]] = {1: _from_version_1}
"""For each past version, what makes a part of it, `{"kind": tag, ...}`, a part of the next."""

VERSION = len(_STEPS) + 1


def migrated(content: Any, version: int) -> Any:
    for past in range(version, VERSION):
        content = _each_part(content, _STEPS[past])
    return content


def _each_part(value: Any, step: Callable[[Part], Part]) -> Any:
    if isinstance(value, list):
        return [_each_part(item, step) for item in value]
    if not isinstance(value, dict) or "array" in value:
        return value
    value = {name: _each_part(item, step) for name, item in value.items()}
    return step(value) if "kind" in value else value
