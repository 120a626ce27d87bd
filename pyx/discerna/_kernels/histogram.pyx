"""Counting rows by their joint state."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from discerna._kernels.common cimport Arena, CodeColumns, Codes, code_t, optional_weights

import numpy as np

ctypedef fused key_t:
    uint16_t
    uint64_t

cdef enum:
    CHUNK = 2048
    # Equal neighbours would each wait for the last one's store; separate tables do not.
    LANES = 4
    MOST_CELLS_IN_LANES = 2048


cdef inline void append_digit(
    key_t* keys, const code_t* codes, Py_ssize_t count, key_t base
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        keys[i] = <key_t>(keys[i] * base + codes[i])


cdef void fill_keys(
    CodeColumns source, Py_ssize_t start, Py_ssize_t count, key_t* keys
) noexcept nogil:
    """Each row's codes as the digits of one number, the first column leading."""
    cdef Py_ssize_t i, j
    cdef Codes column
    cdef key_t base
    for i in range(count):
        keys[i] = 0
    for j in range(source.count):
        column = source.columns[j]
        base = <key_t>column.cardinality
        if column.width == 1:
            append_digit(keys, <const uint8_t*>column.data + start, count, base)
        elif column.width == 2:
            append_digit(keys, <const uint16_t*>column.data + start, count, base)
        else:
            append_digit(keys, <const uint32_t*>column.data + start, count, base)


def joint_keys(CodeColumns source):
    """One sortable number per row. The product of the cardinalities must fit in 64 bits."""
    result = np.empty(source.rows, np.uint64)
    cdef uint64_t[::1] keys = result
    cdef Py_ssize_t start = 0
    with nogil:
        while start < source.rows:
            fill_keys(source, start, min(<Py_ssize_t>CHUNK, source.rows - start), &keys[start])
            start += CHUNK
    return result


cdef void count_rows(
    CodeColumns source, key_t* keys, const double* weights, double* sums, uint32_t* counts,
    Py_ssize_t lane_step,
) noexcept nogil:
    cdef Py_ssize_t start = 0, count, i, lane
    while start < source.rows:
        count = min(<Py_ssize_t>CHUNK, source.rows - start)
        fill_keys(source, start, count, keys)
        if weights != NULL:
            for i in range(count):
                sums[keys[i]] += weights[start + i]
        else:
            for i in range(count // LANES):
                for lane in range(LANES):
                    counts[lane * lane_step + keys[LANES * i + lane]] += 1
            for i in range(count - count % LANES, count):
                counts[keys[i]] += 1
        start += count


def dense_counts(CodeColumns source, const double[::1] weights):
    """The weight of every joint state, seen or not, in sorted order."""
    cdef Py_ssize_t cells = 1, j, lane
    for j in range(source.count):
        cells *= source.columns[j].cardinality
    result = np.zeros(cells)
    cdef double[::1] sums = result
    cdef const double* row_weights = optional_weights(weights)
    cdef Py_ssize_t lanes = LANES if cells <= MOST_CELLS_IN_LANES else 1
    cdef Py_ssize_t lane_step = cells if lanes > 1 else 0
    cdef Arena arena = Arena()
    cdef uint32_t* counts = <uint32_t*>arena.zeros(lanes * cells, sizeof(uint32_t))
    cdef void* keys = arena.zeros(CHUNK, sizeof(uint64_t))
    with nogil:
        if cells <= 65536:
            count_rows(source, <uint16_t*>keys, row_weights, &sums[0], counts, lane_step)
        else:
            count_rows(source, <uint64_t*>keys, row_weights, &sums[0], counts, lane_step)
        if row_weights == NULL:
            for lane in range(lanes):
                for j in range(cells):
                    sums[j] += counts[lane * cells + j]
    return result
