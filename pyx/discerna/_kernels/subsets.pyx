"""Rule selection: what every subset of a few ranges selects, on bitsets."""

from libc.stdint cimport int32_t, uint64_t

from discerna._kernels.bitset cimport Path, current_path
from discerna._kernels.common cimport Arena, optional_weights
from discerna._kernels.selection cimport weigh

import numpy as np

cdef struct Search:
    const uint64_t* ranges
    const int32_t* columns
    const uint64_t* goal
    const double* weights
    Py_ssize_t count
    Py_ssize_t words
    Path path
    double* selected


cdef void visit(
    const Search* search, Py_ssize_t subset, Py_ssize_t last, const uint64_t* closed,
    uint64_t* rows,
) noexcept nogil:
    """Count every subset that adds later ranges to this one.

    The subset selects `rows`; without the column of its last range, it would select `closed`.
    """
    cdef uint64_t* grown = rows + search.words
    cdef const uint64_t* added
    cdef Py_ssize_t at, w, child
    cdef bint same_column
    cdef double goal_rows
    for at in range(last + 1, search.count):
        added, child = search.ranges + at * search.words, subset | <Py_ssize_t>1 << at
        same_column = last >= 0 and search.columns[at] == search.columns[last]
        for w in range(search.words):
            grown[w] = rows[w] | (closed[w] & added[w]) if same_column else rows[w] & added[w]
        goal_rows = weigh(search.path, search.weights, grown, search.goal, search.words)
        search.selected[2 * child] = goal_rows
        search.selected[2 * child + 1] = (
            weigh(search.path, search.weights, grown, grown, search.words) - goal_rows
        )
        visit(search, child, at, closed if same_column else rows, grown)


def count_subsets(
    const uint64_t[:, ::1] ranges, const int32_t[::1] columns, const uint64_t[::1] goal,
    const double[::1] weights,
):
    """The goal and other weight that each subset selects; bit r of its index stands for range r.

    Ranges of one column are adjacent. They are ORed, and columns are ANDed.
    """
    result = np.zeros((2 ** int(ranges.shape[0]), 2))
    cdef double[:, ::1] selected = result
    cdef Search search = Search(
        &ranges[0, 0], &columns[0], &goal[0], optional_weights(weights), ranges.shape[0],
        ranges.shape[1], current_path(), &selected[0, 0],
    )
    cdef Arena arena = Arena()
    cdef uint64_t* stack = <uint64_t*>arena.empty((search.count + 1) * search.words, 8)
    cdef Py_ssize_t w
    with nogil:
        for w in range(search.words):
            stack[w] = <uint64_t>-1
        visit(&search, 0, -1, stack, stack)
    return result
