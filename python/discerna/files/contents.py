"""A file's bytes, as text or as Parquet columns."""

import gzip
import os
import re
import unicodedata
import zlib
from collections import Counter
from typing import Any

import pyarrow as pa

from discerna.table.extras import require
from discerna.table.sources import STORED_INDEXES
from discerna.table.values import as_path

# A table holds too few words to tell code pages apart: given more, chardet misreads "café".
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
# What Windows-1252 makes of accents in UTF-8, and of a word in another alphabet.
_GARBLED = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|[\xc0-\xff]{4,20}")
_UNKNOWN = "the file is not Unicode or Windows-1252 text; give its encoding="


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    raw = as_path(path).expanduser().read_bytes()
    try:
        return gzip.decompress(raw) if raw.startswith(b"\x1f\x8b") else raw
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"the gzip file is damaged: {error}") from None


def decoded(raw: bytes, encoding: str | None) -> str:
    """The text, with one spelling for line ends and for accents."""
    codec = _encoding(raw) if encoding is None else encoding
    try:
        text = raw.decode(codec)
    except (LookupError, ValueError) as error:
        cause = f"encoding={encoding!r} does not read the file: {error}"
        raise ValueError(_UNKNOWN if encoding is None else cause) from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _encoding(raw: bytes) -> str:
    name: str | None = require("chardet", "files", "read_table").detect(
        raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if name is None or (name in ("utf-8", "cp1252") and b"\0" in raw[:4]):
        raise ValueError(_UNKNOWN)
    if name == "cp1252" and (garbled := _GARBLED.search(raw)):
        line = raw.count(b"\n", 0, garbled.start()) + 1
        raise ValueError(
            f"the file is not UTF-8, and as Windows-1252 its line {line} holds "
            f"{garbled[0].decode(name, 'replace')!r}; give its encoding=, such as 'cp1251', or "
            "save it in one encoding if it mixes two"
        )
    return name


def is_parquet(raw: bytes) -> bool:
    # A header may start with these letters too, but text has no NUL.
    return raw.startswith(b"PAR1") and b"\0" in raw


def parquet_columns(raw: bytes) -> dict[str, Any]:
    parquet = require("pyarrow.parquet", "files", "read_table")
    try:
        table = parquet.ParquetFile(pa.BufferReader(raw)).read()
        table.validate(full=True)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise ValueError(f"the Parquet file is damaged: {error}") from None
    if len(set(table.column_names)) < table.num_columns:
        twice = Counter(table.column_names).most_common(1)[0][0]
        raise ValueError(f"more than one column is named {twice!r}; rename or drop one")
    # These are the labels of a pandas or Dask frame's rows, and were no columns of it.
    return {n: table[n] for n in table.column_names if n not in STORED_INDEXES}
