"""Saving and loading models. Loading runs no code from the file."""

import hashlib
import json
import os
import secrets
import shutil
from os import PathLike
from pathlib import Path
from typing import Any

from discerna.models.encoding import decode, encode
from discerna.models.migrations import VERSION, migrated
from discerna.models.model import Model
from discerna.table.values import as_path

_SIGNS_OF_DAMAGE = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def _digest(content: Any) -> str:
    """Of the content and not of its layout, so that a file may be pretty-printed."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _content(document: dict[str, Any]) -> Any:
    model = document.get("model")
    return [model, document["reading"]] if "reading" in document else model


def to_json(model: Model, reading: dict[str, Any] | None = None) -> str:
    """`reading` says how the training file wrote its values, for the command to read others."""
    parts = {"model": encode(model, [])} | ({"reading": reading} if reading else {})
    document = {"format": "discerna", "version": VERSION, "sha256": _digest(_content(parts))}
    return json.dumps(document | parts, allow_nan=False)


def save(model: Model, path: str | PathLike[str], reading: dict[str, Any] | None = None) -> None:
    text, target = to_json(model, reading), Path(os.path.realpath(as_path(path)))
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save to {os.fspath(path)!r}: its folder does not exist")
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("x", encoding="ascii") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def from_json(text: str | bytes, source: str = "the text") -> Any:
    """The model that `to_json` wrote. A damaged or newer one is a ValueError."""
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"from_json takes text, not {type(text).__name__}; load() reads a file")
    try:
        document = json.loads(text)
        digest = _digest(_content(document)) if isinstance(document, dict) else None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{source} is damaged or is no discerna model: {error}") from None
    if not isinstance(document, dict) or document.get("format") != "discerna":
        raise ValueError(f"{source} is JSON, but no discerna model")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{source} has format version {version}, and this discerna reads up to {VERSION}; "
            "install a newer release"
        )
    if type(version) is not int or version < 1 or document.get("sha256") != digest:
        raise ValueError(f"{source} is damaged: its version or checksum does not match its content")
    try:
        model = decode(migrated(document["model"], version), [])
        if not isinstance(model, Model):
            raise TypeError("it holds no model")
        # Printing reads most fields, so damage shows now and not at some later use.
        repr(model)
    except _SIGNS_OF_DAMAGE as error:
        raise ValueError(f"{source} is damaged: {error!r}") from None
    return model


def load(path: str | PathLike[str]) -> Any:
    """The model that `save` wrote to this file."""
    return from_json(as_path(path).read_bytes(), repr(os.fspath(path)))
