from discerna._kernels.common import _Array

def distances(points: _Array, rows: _Array, pivot: int, has_missing: bool) -> _Array: ...
def node_bins(
    order: _Array,
    values: _Array,
    halves: _Array,
    weights: _Array | None,
    least: float,
    cohen: float,
) -> tuple[_Array, _Array, _Array]: ...
