"""`python -m benchmarks [path] [word ...]` runs the benchmarks whose names hold any word."""

import sys
from importlib import import_module

import discerna as dc
from discerna._kernels import bitset

_MODULES = (
    "information selection cuts roughsets rules frugal adapters guest sweep dask_tables quality "
    "trust release"
)


def main(words: set[str]) -> None:
    for path in words & set(bitset.PATHS):
        bitset.use_path(path)
    words -= set(bitset.PATHS)
    print(f"discerna {dc.__version__}, kernel path {dc.kernel_path()}, one thread")
    print(f"{'work':<46} {'figure':>8} {'target':>8}")
    for name in _MODULES.split():
        for benchmark in import_module(f"benchmarks.{name}").BENCHMARKS:
            if not words or any(word in benchmark.__name__ for word in words):
                for figure in benchmark():
                    print(figure, flush=True)


if __name__ == "__main__":
    main(set(sys.argv[1:]))
