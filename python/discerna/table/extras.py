"""Libraries that only some features need."""

import importlib
from typing import Any


def require(module: str, extra: str, feature: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f'{feature} needs {module.partition(".")[0]}: run `pip install ".[{extra}]"` in a '
            "clone of discerna"
        ) from error
