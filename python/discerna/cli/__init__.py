"""The `discerna` command."""

from discerna.cli.run import main

__all__ = ["main"]
