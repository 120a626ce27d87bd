from discerna._kernels.common import _Array
from discerna._kernels.partition import Blocks

def needed_cuts(parts: Blocks, parents: _Array, bins: _Array, cuts: int) -> _Array: ...
