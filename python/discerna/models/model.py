"""What every model can do."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from os import PathLike
from typing import Any, TypeVar, cast

from discerna.table.sources import is_spread

Method = TypeVar("Method", bound=Callable[..., Any])


def row_by_row(method: Method) -> Method:
    """For a method with a result for each row, which on a Dask DataFrame is then lazy."""

    @wraps(method)
    def run(model: Any, data: Any, **options: Any) -> Any:
        if not is_spread(data):
            return method(model, data, **options)
        from discerna.table.spread.lazily import lazily

        writes = list(model) if isinstance(model, Mapping) else []
        reads = writes or model.columns
        classes = getattr(getattr(model, "goal", model), "classes", None)
        each = partial(getattr(model, method.__name__), **options)
        return lazily(each, data, reads, writes, classes)

    return cast(Method, run)


class Model:
    def to_text(self) -> str:
        return repr(self)

    def to_json(self) -> str:
        """The whole model, in the versioned format that `discerna.from_json` reads."""
        from discerna.models.storage import to_json

        return to_json(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `to_json()` to a file. If that fails, an earlier file there is left whole."""
        from discerna.models.storage import save

        save(self, path)

    def plot(self, data: Any = None, target: Any = None, **options: Any) -> Any:
        """A matplotlib figure of the model, and of how these rows fall in it."""
        from discerna.plot import draw

        return draw(self, data, target, **options)

    def _repr_html_(self) -> str:
        from discerna.notebook import to_html

        return to_html(self)
