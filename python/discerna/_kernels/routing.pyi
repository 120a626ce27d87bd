from discerna._kernels.common import CodeColumns, _Array

def route_by_state(
    source: CodeColumns, first_child: _Array, child_count: _Array, columns: _Array, states: _Array
) -> _Array: ...
