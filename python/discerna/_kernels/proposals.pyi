from discerna._kernels.common import _Array

def propose(
    histograms: _Array,
    known: _Array,
    nominal: _Array,
    lenses: _Array,
    intervals: bool,
    values: _Array,
    sums: _Array,
    masks: _Array,
) -> None: ...
