from discerna._kernels.common import _Array

def best_splits(
    order: _Array,
    starts: _Array,
    labels: _Array,
    weights: _Array | None,
    class_counts: tuple[_Array, _Array, _Array],
    class_count: int,
    kind: str,
    least: float,
    log_table: _Array,
) -> tuple[_Array, _Array, _Array]: ...
def count_classes(
    order: _Array, labels: _Array, weights: _Array | None, class_count: int
) -> _Array: ...
def mark_splits(
    order: _Array, starts: _Array, nodes: _Array, left_rows: _Array, sides: _Array
) -> None: ...
def divide(order: _Array, starts: _Array, sides: _Array, kept: _Array) -> _Array: ...
