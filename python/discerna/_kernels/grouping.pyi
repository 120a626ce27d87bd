from discerna._kernels.common import CodeColumns, _Array
from discerna._kernels.partition import Blocks

def best_groupings(
    blocks: Blocks,
    column: CodeColumns,
    weights: _Array | None,
    kind: str,
    least: float,
    together: bool,
) -> tuple[_Array, _Array]: ...
