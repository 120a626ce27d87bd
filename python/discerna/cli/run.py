"""Running a command, and ending it politely."""

import io
import os
import sys
from collections.abc import Sequence

from discerna.cli.arguments import build_parser
from discerna.cli.evaluate import evaluate
from discerna.cli.messages import one_line
from discerna.cli.predict import predict
from discerna.cli.search import search

# What a shell reports for a process that these signals ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, or the process's own, and give its exit status."""
    try:
        arguments = build_parser().parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        {"predict": predict, "evaluate": evaluate}.get(arguments.command, search)(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more at exit, and would report that failure too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ValueError, TypeError, OverflowError, OSError, ImportError, MemoryError) as error:
        print(f"discerna: {one_line(error, arguments.command)}", file=sys.stderr)
        return 1
    return 0
