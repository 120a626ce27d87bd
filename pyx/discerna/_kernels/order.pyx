"""Sort orders, and what one pass along them gives."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from discerna._kernels.common cimport (
    LAST_SHIFT,
    ROW_BITS,
    code_t,
    number_t,
    optional_weights,
    sort_words,
    start_of,
    weight_of,
)

import numpy as np

cdef uint64_t SIGN = 1ULL << 63


cdef inline uint64_t sort_key(number_t value) noexcept nogil:
    """An unsigned number that sorts as the value does."""
    cdef uint64_t bits
    cdef double wide
    if number_t is uint64_t:
        return value
    elif number_t is int64_t:
        return <uint64_t>value ^ SIGN
    else:
        wide = value + 0.0  # -0.0 becomes 0.0
        memcpy(&bits, &wide, 8)
        return bits ^ (<uint64_t>(<int64_t>bits >> 63) | SIGN)


def sort_order(const number_t[:] values, const uint8_t[::1] missing):
    """The known rows by value, then by row, with the top bit set on the last row of each value.

    Sorting words is several times faster than argsort, so each row number is packed under as much
    of its key as fits. The rare rows that tie only in that part are sorted again by the rest.
    """
    cdef Py_ssize_t rows = values.shape[0], known = rows, row, i, start, stop = 0
    key_array, packed_array = np.empty(rows, np.uint64), np.empty(rows, np.uint64)
    cdef uint64_t[::1] keys = key_array, packed = packed_array
    cdef uint64_t key, low, row_mask, rest_mask, unequal
    cdef int row_bits = int(rows).bit_length(), dropped
    cdef bint complete = missing is None
    if rows == 0:
        return np.empty(0, np.uint32)
    with nogil:
        for row in range(rows):
            keys[row] = sort_key(values[row])
    if missing is not None:
        key = keys[np.argmin(missing)]
        with nogil:
            for row in range(rows):
                keys[row] ^= (keys[row] ^ key) & -<uint64_t>missing[row]
    low = key_array.min()
    dropped = max(0, int(key_array.max() - low).bit_length() + row_bits - 64)
    row_mask, rest_mask = (1ULL << row_bits) - 1, (1ULL << dropped) - 1
    with nogil:
        for row in range(rows):
            packed[row] = (keys[row] - low) >> dropped << row_bits | <uint64_t>row
        if not complete:
            known = 0
            for row in range(rows):
                packed[known] = packed[row]
                known += not missing[row]
    packed_array[:known].sort()

    result = np.empty(known, np.uint32)
    cdef uint32_t[::1] order = result
    with nogil:
        unpack(&packed[0], known, row_mask, start_of(order))
        while dropped and stop < known:
            start = stop
            while not order[stop] >> LAST_SHIFT:
                stop += 1
            stop += 1
            if stop - start > 1:
                unequal, key = 0, keys[packed[start] & row_mask]
                for i in range(start, stop):
                    row = packed[i] & row_mask
                    unequal |= keys[row] ^ key
                    packed[i] = ((keys[row] - low) & rest_mask) << row_bits | <uint64_t>row
                if unequal:
                    sort_words(&packed[start], stop - start)
                    unpack(&packed[start], stop - start, row_mask, &order[start])
    return result


cdef void unpack(
    const uint64_t* packed, Py_ssize_t count, uint64_t row_mask, uint32_t* order
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count - 1):
        order[i] = <uint32_t>(packed[i] & row_mask) | <uint32_t>(
            (packed[i] ^ packed[i + 1]) > row_mask
        ) << LAST_SHIFT
    if count > 0:
        order[count - 1] = <uint32_t>(packed[count - 1] & row_mask) | <uint32_t>1 << LAST_SHIFT


def rank_rows(const uint32_t[::1] order, code_t[::1] ranks):
    """ranks[row] = how many distinct values lie below the row's."""
    cdef Py_ssize_t i
    cdef uint32_t rank = 0
    with nogil:
        for i in range(order.shape[0]):
            ranks[order[i] & ROW_BITS] = <code_t>rank
            rank += order[i] >> LAST_SHIFT


def counts_by_value(
    const uint32_t[::1] order, const code_t[::1] labels, const double[::1] weights,
    double[:, ::1] counts,
):
    """Add each row's weight to counts[the rank of its value, its class]."""
    cdef const double* row_weights = optional_weights(weights)
    cdef Py_ssize_t i, row, rank = 0
    with nogil:
        for i in range(order.shape[0]):
            row = order[i] & ROW_BITS
            counts[rank, labels[row]] += weight_of(row_weights, row)
            rank += order[i] >> LAST_SHIFT


def running_pairs(
    const uint32_t[::1] order, const Py_ssize_t[::1] rows, const double[:, ::1] pairs
):
    """(an entry of each value, the sums of pairs[rows[entry]] before each value and in all)"""
    results = np.empty(order.shape[0] + 1, np.intp), np.empty((order.shape[0] + 2, 2))
    cdef Py_ssize_t[::1] entries = results[0]
    cdef double[:, ::1] before = results[1]
    cdef Py_ssize_t i, rank = 0
    cdef double a = 0, b = 0
    with nogil:
        for i in range(order.shape[0]):
            entries[i] = rows[order[i] & ROW_BITS]
        before[0, 0] = before[0, 1] = 0
        for i in range(order.shape[0]):
            a, b = a + pairs[entries[i], 0], b + pairs[entries[i], 1]
            entries[rank], before[rank + 1, 0], before[rank + 1, 1] = order[i] & ROW_BITS, a, b
            rank += order[i] >> LAST_SHIFT
    return results[0][:rank], results[1][:rank + 1]


def distinct_places(const number_t[::1] values, Py_ssize_t most):
    """Where sorted values change; None if there are over `most` distinct ones."""
    cdef Py_ssize_t size = values.shape[0], found = 0, stop = 0
    result = np.empty(min(most, size), np.intp)
    cdef Py_ssize_t[::1] places = result
    while stop < size and found < most:
        stop = places[found] = first_above(values, values[stop], False)
        found += 1
    return result[:max(found - 1, 0)] if stop == size else None


def nearest_places(
    const number_t[::1] values, const double[::1] before, const double[::1] shares
):
    """Where sorted values change nearest to each rising share of their weight, each place once.

    before[i] is the weight of the first i values, unless each weighs 1.
    """
    cdef Py_ssize_t size = values.shape[0], found = 0, start, stop, k, low, high, middle
    result = np.empty(shares.shape[0], np.intp)
    cdef Py_ssize_t[::1] places = result
    cdef bint weighted = before is not None
    cdef double total = before[size] if weighted else size, share, below, above
    for k in range(shares.shape[0]):
        share, low, high = shares[k], 1, size
        while low < high:
            middle = (low + high) // 2
            if (before[middle] if weighted else middle) < share:
                low = middle + 1
            else:
                high = middle
        start = first_above(values, values[low - 1], True)
        stop = first_above(values, values[low - 1], False)
        below = before[start] if weighted else start
        above = before[stop] if weighted else stop
        if stop == size or (start > 0 and share - below <= above - share + 1e-12 * total):
            stop = start
        if stop > (places[found - 1] if found else 0):
            places[found] = stop
            found += 1
    return result[:found]


cdef inline Py_ssize_t first_above(const number_t[::1] values, number_t value, bint or_at) noexcept:
    cdef Py_ssize_t low = 0, high = values.shape[0], middle
    while low < high:
        middle = (low + high) // 2
        if values[middle] > value or (or_at and values[middle] == value):
            high = middle
        else:
            low = middle + 1
    return low
