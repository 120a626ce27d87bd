"""Peers in environments of their own. `python peers.py NAME FILE` prints a result as JSON."""

import json
import sys
import time
import warnings

import numpy as np


def orange_mdlp(matrix, target):
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from Orange.preprocess.discretize import EntropyMDL

    columns = [ContinuousVariable(f"x{j}") for j in range(matrix.shape[1])]
    classes = DiscreteVariable("y", [str(label) for label in np.unique(target)])
    table = Table.from_numpy(Domain(columns, classes), matrix, target)
    return lambda: [len(EntropyMDL()(table, column).compute_value.points) for column in columns]


def toad_chimerge(matrix, target):
    from toad import ChiMerge

    options = {"min_threshold": 4.605, "balance": False}
    return lambda: [len(ChiMerge(column.copy(), target, **options)) for column in matrix.T]


def scikit_rough_reduct(matrix, target):
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic as search
    from skrough.disorder_measures import conflicts_count

    return lambda: len(search(matrix, target, conflicts_count, epsilon=0, seed=0)[0].attrs)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    prepare, arrays = globals()[sys.argv[1]], np.load(sys.argv[2])
    prepare(arrays["matrix"][:200], arrays["target"][:200])()  # lets a peer compile itself
    run = prepare(arrays["matrix"], arrays["target"])
    start = time.perf_counter()
    result = run()
    print(json.dumps([time.perf_counter() - start, result]))
