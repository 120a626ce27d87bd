"""Sending rows down a tree of flat arrays."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from discerna._kernels.common cimport CodeColumns, code_at

import numpy as np


def route_by_state(
    CodeColumns source, const int32_t[::1] first_child, const int32_t[::1] child_count,
    const int32_t[:, ::1] columns, const uint32_t[:, ::1] states,
):
    """The deepest node that each row reaches.

    A node splits by columns[node], padded with -1. Its children are sorted by their states.
    """
    result = np.zeros(source.rows, np.int32)
    cdef int32_t[::1] reached = result
    cdef Py_ssize_t row, node, low, high, middle, i
    cdef int64_t order
    with nogil:
        for row in range(source.rows):
            node = 0
            low, high = first_child[0], first_child[0] + child_count[0]
            # Children usually cover the first column's states, which makes this guess right.
            while low < high:
                middle = low + code_at(&source.columns[columns[node, 0]], row)
                if low != first_child[node] or middle >= high or (
                    high - low != child_count[node]
                ):
                    middle = (low + high) // 2
                order, i = 0, 0
                while order == 0 and i < columns.shape[1] and columns[node, i] >= 0:
                    order = <int64_t>code_at(&source.columns[columns[node, i]], row)
                    order -= states[middle, i]
                    i += 1
                if order < 0:
                    high = middle
                elif order > 0:
                    low = middle + 1
                else:
                    node = middle
                    low, high = first_child[node], first_child[node] + child_count[node]
            reached[row] = <int32_t>node
    return result
