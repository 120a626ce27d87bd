from discerna._kernels.common import _Array

class Selector:
    def __init__(self, columns: _Array, matrix: _Array, pairs: _Array, slots: int) -> None: ...
    def histogram(self, rows: _Array) -> _Array: ...
    def narrow(
        self,
        parents: _Array,
        parent_histograms: _Array,
        origins: _Array,
        columns: _Array,
        masks: _Array,
        rows: _Array,
        histograms: _Array,
    ) -> None: ...
    def unlike(
        self,
        first: _Array,
        parents: _Array,
        origins: _Array,
        columns: _Array,
        masks: _Array,
        weights: _Array | None,
        wanted: int,
        most_overlap: float,
    ) -> _Array: ...
