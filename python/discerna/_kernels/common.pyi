from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]

class CodeColumns:
    count: int
    rows: int
    def __init__(
        self, arrays: Sequence[_Array], cardinalities: Sequence[int], rows: int
    ) -> None: ...
