from collections.abc import Callable
from typing import TypeAlias

from discerna._kernels.bitset import Planes
from discerna._kernels.common import CodeColumns, _Array
from discerna._kernels.partition import Blocks

_Handicap: TypeAlias = tuple[_Array, _Array, _Array] | None

class Shortlists:
    entropies: _Array
    tuples: _Array
    def __init__(self, leaves: int, places: int, size: int, handicap: _Handicap = None) -> None: ...
    def offer_extensions(self, parents: _Array, entropies: _Array, numbers: _Array) -> None: ...
    def merge(self, other: Shortlists, first_leaf: int) -> None: ...

class Scorer:
    def __init__(
        self,
        source: CodeColumns,
        make_matrix: Callable[[], _Array],
        planes: Planes | None,
        weights: _Array | None,
        leaves: Blocks,
        first: int,
        last: int,
        longest: int,
    ) -> None: ...
    def extend(
        self,
        parents: _Array,
        numbers: _Array,
        places: int,
        low: int,
        high: int,
        below_parent: bool,
        varying_only: bool,
        handicap: _Handicap,
    ) -> Shortlists: ...
    def write_counts(
        self, leaves: _Array, parents: _Array, ranges: _Array, cells: int, classes: int, room: int
    ) -> tuple[_Array, _Array]: ...
    def entropies_with(self, parent: _Array) -> _Array: ...
    def entropies(self, tuples: _Array) -> _Array: ...
    def costs_left(self, total: float, conflict: bool) -> _Array: ...
