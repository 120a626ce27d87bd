from discerna._kernels.common import _Array

def propose(
    histograms: _Array,
    known: _Array,
    nominal: _Array,
    lenses: _Array,
    intervals: bool,
    least: float,
    b_is_total: bool,
    costs: _Array | None,
    scales: _Array | None,
    values: _Array,
    sums: _Array,
    masks: _Array,
) -> None: ...
