from discerna._kernels.common import _Array

def count_subsets(
    ranges: _Array, columns: _Array, goal: _Array, weights: _Array | None
) -> _Array: ...
