from discerna._kernels.common import _Array

class CoverSearch:
    def __init__(
        self,
        lows: _Array,
        highs: _Array,
        column_of: _Array,
        chosen: _Array,
        weights: _Array,
        ages: _Array,
        seed: int,
    ) -> None: ...
    def least_needed(self) -> int: ...
    def run(self, clock: int, steps: int) -> tuple[bool, int]: ...

def unabsorbed(clauses: _Array, most_tried: int) -> _Array: ...
