from libc.stdint cimport uint64_t

from discerna._kernels.bitset cimport Path

cdef extern from "simd.h" nogil:
    int discerna_lowest_bit(uint64_t)


cdef inline double weigh(
    Path path, const double* weights, const uint64_t* a, const uint64_t* b, Py_ssize_t words
) noexcept nogil:
    """The weight of the rows in both bitsets."""
    cdef Py_ssize_t w
    cdef uint64_t bits
    cdef double total = 0
    if weights == NULL:
        return path.count_both(a, b, words)
    for w in range(words):
        bits = a[w] & b[w]
        while bits:
            total += weights[64 * w + discerna_lowest_bit(bits)]
            bits &= bits - 1
    return total
