"""The library's errors, in the terms of the command line."""

import re

from discerna.cli.arguments import EVERY_SEARCH, READING, SEARCHES, flag

_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*")"""
_FOREST = r"`discerna forest --maximize \1` or --minimize"


def one_line(error: BaseException, command: str) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename!r}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "there is not enough memory; use fewer rows or columns"
    own = SEARCHES[command][1] if command in SEARCHES else {}
    message = " ".join(str(error).splitlines())
    message = re.sub(r"Table\(data, nominal=\[(.*)\]\)", r"nominal=\1", message)
    message = re.sub(r"grow_forest\(maximize=(.*)\) or minimize", _FOREST, message)
    message = message.replace("header=None", "header=none")
    binning = "--bin METHOD (such as mdlp)" if "bin" in own else "`discerna cuts`"
    message = re.sub(r"find_cuts(\(\.\.\.\)\.apply\(data\))?", binning, message)
    names = "|".join(READING | EVERY_SEARCH | own)

    def as_flag(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else flag(found[1]) + " " * (found[2] is not None)

    # Quoted text is the user's own, and is matched only to be passed over.
    return re.sub(rf"{_QUOTED}|\b({names})=(?=([\w'\"])?)", as_flag, message)
