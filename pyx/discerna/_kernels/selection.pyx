"""Selections of binned rows, as bitsets, and their histograms of two sums."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from discerna._kernels.bitset cimport current_path
from discerna._kernels.common cimport Arena, code_t, optional_weights

import numpy as np


cdef class Selector:
    """`columns` holds each column's bins, padded to whole words of rows; `matrix` is by row.

    Row r adds pairs[r] to a bin. The sums are exact, so histograms can be subtracted.
    """

    cdef const uint8_t[:, ::1] columns, matrix
    cdef const double[:, ::1] pairs
    cdef Py_ssize_t words, slots
    cdef Path path

    def __cinit__(self, columns, matrix, pairs, Py_ssize_t slots):
        self.columns, self.matrix, self.pairs = columns, matrix, pairs
        self.words, self.slots, self.path = columns.shape[1] // 64, slots, current_path()

    cdef void select(
        self, const uint64_t* parent, Py_ssize_t column, uint64_t mask, uint64_t* out
    ) noexcept nogil:
        cdef const uint8_t* bins = &self.columns[column, 0]
        cdef uint64_t ones = 0x0101010101010101ULL, edges = mask ^ mask << 1, rest, eight, inside
        cdef uint64_t steps[64]
        cdef uint64_t bits
        cdef Py_ssize_t w, i, at, count = 0
        # A bin is in the mask if an odd number of the mask's edges lie at or below it.
        rest = edges
        while rest:
            steps[count] = (128 - discerna_lowest_bit(rest)) * ones
            count += 1
            rest &= rest - 1
        for w in range(self.words):
            bits = 0
            for i in range(8 if parent[w] else 0):
                memcpy(&eight, bins + 64 * w + 8 * i, 8)
                inside = 0
                for at in range(count):
                    inside ^= eight + steps[at]
                bits |= ((inside >> 7 & ones) * 0x0102040810204080ULL) >> 56 << 8 * i
            out[w] = parent[w] & bits

    cdef void add_rows(self, const uint64_t* rows, double sign, double* histogram) noexcept nogil:
        cdef Py_ssize_t w, j, row, width = self.matrix.shape[1], step = 2 * self.slots
        cdef const uint8_t* bins
        cdef double* cell
        cdef uint64_t bits
        cdef double a, b
        for w in range(self.words):
            bits = rows[w]
            while bits:
                row = 64 * w + discerna_lowest_bit(bits)
                bits &= bits - 1
                a, b = sign * self.pairs[row, 0], sign * self.pairs[row, 1]
                bins = &self.matrix[row, 0]
                for j in range(width):
                    cell = histogram + j * step + 2 * <Py_ssize_t>bins[j]
                    cell[0], cell[1] = cell[0] + a, cell[1] + b

    def histogram(self, const uint64_t[::1] rows):
        result = np.zeros((self.matrix.shape[1], self.slots, 2))
        cdef double[:, :, ::1] out = result
        with nogil:
            self.add_rows(&rows[0], 1, &out[0, 0, 0])
        return result

    def narrow(
        self, const uint64_t[:, ::1] parents, const double[:, :, :, ::1] parent_histograms,
        const Py_ssize_t[::1] origins, const Py_ssize_t[::1] columns, const uint64_t[::1] masks,
        uint64_t[:, ::1] rows, double[:, :, :, ::1] histograms,
    ):
        """Fill in the rows of parents[origins[i]] that pass condition i, and their histogram."""
        cdef Arena arena = Arena()
        cdef uint64_t* others = <uint64_t*>arena.empty(self.words, sizeof(uint64_t))
        cdef Py_ssize_t i, w, size = self.matrix.shape[1] * self.slots * 2 * sizeof(double)
        cdef uint64_t* own
        with nogil:
            for i in range(origins.shape[0]):
                own = &rows[i, 0]
                self.select(&parents[origins[i], 0], columns[i], masks[i], own)
                for w in range(self.words):
                    others[w] = parents[origins[i], w] ^ own[w]
                if self.path.count_both(own, own, self.words) <= self.path.count_both(
                    others, others, self.words
                ):
                    memset(&histograms[i, 0, 0, 0], 0, size)
                    self.add_rows(own, 1, &histograms[i, 0, 0, 0])
                else:
                    memcpy(&histograms[i, 0, 0, 0], &parent_histograms[origins[i], 0, 0, 0], size)
                    self.add_rows(others, -1, &histograms[i, 0, 0, 0])

    def passing(
        self, const uint64_t[::1] parent, const Py_ssize_t[::1] columns, const uint64_t[::1] masks
    ):
        """The rows of the parent that pass each condition."""
        result = np.empty((columns.shape[0], self.words), np.uint64)
        cdef uint64_t[:, ::1] rows = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(columns.shape[0]):
                self.select(&parent[0], columns[i], masks[i], &rows[i, 0])
        return result

    def square_sums(self, const uint64_t[:, ::1] selections):
        """Where a row's pair is (weight times value, weight), each weighted sum of squares."""
        result = np.zeros(selections.shape[0])
        cdef double[::1] out = result
        cdef Py_ssize_t i, w, row
        cdef uint64_t bits
        cdef double total
        with nogil:
            for i in range(selections.shape[0]):
                total = 0
                for w in range(self.words):
                    bits = selections[i, w]
                    while bits:
                        row = 64 * w + discerna_lowest_bit(bits)
                        bits &= bits - 1
                        total += self.pairs[row, 0] * self.pairs[row, 0] / self.pairs[row, 1]
                out[i] = total
        return result


def class_sums(
    const uint64_t[:, ::1] rows, const uint64_t[::1] within, const uint64_t[::1] goal,
    const double[::1] weights,
):
    """The weight of the goal's rows, and of the others, in each of `rows` and also `within`."""
    result = np.empty((rows.shape[0], 2))
    cdef double[:, ::1] out = result
    cdef const double* row_weights = optional_weights(weights)
    cdef Py_ssize_t i, side, words = rows.shape[1]
    cdef uint64_t[:, ::1] sides = np.empty((2, words), np.uint64)
    cdef Path path = current_path()
    with nogil:
        for i in range(words):
            sides[0, i], sides[1, i] = within[i] & goal[i], within[i] & ~goal[i]
        for i in range(rows.shape[0]):
            for side in range(2):
                out[i, side] = weigh(path, row_weights, &rows[i, 0], &sides[side, 0], words)
    return result


def pair_sums(const double[:, ::1] pairs, const uint8_t[::1] members):
    """The two sums over the members. They are exact, so the lanes may add in any order."""
    result = np.zeros(2)
    cdef double[::1] out = result
    cdef double lanes[4][2]
    cdef Py_ssize_t i, lane, row
    memset(lanes, 0, sizeof(lanes))
    with nogil:
        for i in range(members.shape[0] // 4):
            for lane in range(4):
                row = 4 * i + lane
                lanes[lane][0] += members[row] * pairs[row, 0]
                lanes[lane][1] += members[row] * pairs[row, 1]
        for row in range(members.shape[0] // 4 * 4, members.shape[0]):
            lanes[0][0] += members[row] * pairs[row, 0]
            lanes[0][1] += members[row] * pairs[row, 1]
        for lane in range(4):
            out[0] += lanes[lane][0]
            out[1] += lanes[lane][1]
    return result


def pair_sums_by_code(
    const code_t[::1] codes, Py_ssize_t cardinality, const double[:, ::1] pairs,
    const uint8_t[::1] members,
):
    result = np.zeros((cardinality, 2))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t row
    with nogil:
        for row in range(codes.shape[0]):
            out[codes[row], 0] += members[row] * pairs[row, 0]
            out[codes[row], 1] += members[row] * pairs[row, 1]
    return result
