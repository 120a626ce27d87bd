"""Tables that several benchmarks share."""

from functools import cache

import numpy as np
from sklearn.datasets import make_classification


@cache
def floats(rows: int, classes: int = 3) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        rows, 20, n_informative=10, n_classes=classes, flip_y=0.01, random_state=0
    )
