"""Checking where a search will write. It comes first, so that no search or file is lost."""

import re
from argparse import Namespace
from pathlib import Path

from discerna.table.extras import require

_HEAD_BYTES = 4096
_MODEL = re.compile(rb'\s*\{\s*"format"\s*:\s*"discerna"')
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP|\s*(?:<[?!][^>]*>\s*)*<svg", re.DOTALL
)


def check_destinations(arguments: Namespace) -> None:
    if arguments.json and arguments.dialect is not None:
        raise ValueError("--dialect is for --sql, and not for --json")
    taken = {"the input file": Path(arguments.file).expanduser()}
    for option, written, kind, is_own_kind in (
        ("--save", arguments.save, "model", _is_model),
        ("--plot", arguments.plot, "picture", _is_picture),
    ):
        if written is None:
            continue
        path = Path(written).expanduser()
        for owner, other in taken.items():
            both_exist = path.exists() and other.exists()
            if path.samefile(other) if both_exist else path.resolve() == other.resolve():
                raise ValueError(f"{option} {written!r} would overwrite {owner}; give another path")
        if (path.exists() and not path.is_file()) or not path.parent.is_dir():
            raise ValueError(f"{option} {written!r} must name a file in a folder that exists")
        if path.exists() and path.stat().st_size and not is_own_kind(path):
            raise ValueError(
                f"{option} {written!r} would overwrite a file that is no {kind}; give another path"
            )
        taken[f"the file of {option}"] = path
    if arguments.plot is not None:
        canvas = require("matplotlib.backend_bases", "plot", "--plot").FigureCanvasBase
        if Path(arguments.plot).suffix[1:].lower() not in canvas.get_supported_filetypes():
            raise ValueError(f"--plot {arguments.plot!r} must end in a format: .png, .svg or .pdf")


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _is_model(path: Path) -> bool:
    return _MODEL.match(_head(path)) is not None


def _is_picture(path: Path) -> bool:
    if not _head(path).startswith((b"%PDF", b"%!PS")):
        return _PICTURE.match(_head(path)) is not None
    # These are more often documents.
    return re.search(rb"(?:/Creator \(|%%Creator: )Matplotlib", path.read_bytes()) is not None
