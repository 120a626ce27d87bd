"""The cut that discerns the most pairs over all blocks at once, by one pass in sorted order.

A row that crosses the cut changes the gain by the other-class rows of its block still ahead, less
those behind. So every block, and every class in it, keeps that balance: weight ahead less weight
behind. The change is the block's balance less the class's.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from discerna._kernels.common cimport (
    LAST_SHIFT,
    ROW_BITS,
    Arena,
    code_t,
    optional_weights,
    weight_of,
)
from discerna._kernels.partition cimport Blocks, Partition, end_of_class

import numpy as np

cdef struct Count:
    int32_t balance
    uint32_t block

cdef struct Weight:
    double balance
    uint32_t block

ctypedef fused tally_t:
    Count
    Weight


cdef Py_ssize_t lay_out(
    const Partition* blocks, const double* weights, tally_t* tallies, uint32_t* tally_of
) noexcept nogil:
    """A tally for each block, followed by its classes'. Rows in no block share the idle tally 0."""
    cdef Py_ssize_t block, start, stop = 0, i, own, count = 1
    cdef double weight
    tallies[0].balance = tallies[0].block = 0
    for block in range(blocks.count):
        own = count
        tallies[own].balance = 0
        count += 1
        while stop < blocks.starts[block + 1]:
            start, stop = stop, end_of_class(blocks.labels, stop, blocks.starts[block + 1])
            weight = 0
            for i in range(start, stop):
                tally_of[blocks.rows[i]] = count
                if tally_t is Weight:
                    weight += weight_of(weights, blocks.rows[i])
            if tally_t is Weight:
                tallies[count].balance = weight
            else:
                tallies[count].balance = <int32_t>(stop - start)
            tallies[count].block = own
            tallies[own].balance += tallies[count].balance
            count += 1
    return count


cdef class ConflictScan:
    """The blocks of one round, ready to be scanned by any column from any thread."""

    cdef Arena arena
    cdef object weights
    cdef const double* row_weights
    cdef uint32_t* tally_of
    cdef void* tallies
    cdef Py_ssize_t tally_bytes

    def __cinit__(self, Blocks blocks, Py_ssize_t rows, weights):
        cdef Py_ssize_t size = sizeof(Count) if weights is None else sizeof(Weight)
        self.arena = Arena()
        self.weights, self.row_weights = weights, optional_weights(weights)
        self.tally_of = <uint32_t*>self.arena.zeros(rows, sizeof(uint32_t))
        self.tallies = self.arena.empty(len(blocks.rows) + len(blocks) + 1, size)
        with nogil:
            if self.row_weights == NULL:
                self.tally_bytes = size * lay_out(
                    &blocks.partition, NULL, <Count*>self.tallies, self.tally_of
                )
            else:
                self.tally_bytes = size * lay_out(
                    &blocks.partition, self.row_weights, <Weight*>self.tallies, self.tally_of
                )

    def best_cut(self, const uint32_t[::1] order, double tie):
        """(gain, how many rows of the order go left) of the lowest best cut; (0, 0) if none."""
        cdef Arena arena = Arena()
        cdef void* tallies = arena.empty(self.tally_bytes, 1)
        cdef Py_ssize_t left
        cdef int64_t pairs = 0
        cdef double weight = 0
        with nogil:
            memcpy(tallies, self.tallies, self.tally_bytes)
            if self.row_weights == NULL:
                left = scan_counts(
                    &order[0], order.shape[0], self.tally_of, <Count*>tallies, &pairs
                )
            else:
                left = scan_weights(
                    &order[0], order.shape[0], self.tally_of, <Weight*>tallies, self.row_weights,
                    tie, &weight,
                )
        if self.row_weights == NULL:
            return pairs, left
        return weight, left

    def live_rows(self, const uint32_t[::1] order, Py_ssize_t most):
        """The order without the rows that are in no block, of which `most` remain at most."""
        result = np.zeros(most + 2, np.uint32)
        cdef uint32_t[::1] kept = result
        cdef Py_ssize_t i, count = 0
        cdef uint32_t entry, last = 0
        cdef bint live
        with nogil:
            # A dropped row hands its end-of-value mark to the live row before it.
            for i in range(order.shape[0]):
                entry = order[i]
                live = self.tally_of[entry & ROW_BITS] != 0
                count += live
                last = entry if live else last | (entry & ~<uint32_t>ROW_BITS)
                kept[count] = last
        return result[1:count + 1]


cdef Py_ssize_t scan_counts(
    const uint32_t* order, Py_ssize_t rows, const uint32_t* tally_of, Count* tallies, int64_t* found
) noexcept nogil:
    cdef Py_ssize_t i, left = 0
    cdef int64_t gain = 0, best = 0, offered
    cdef int32_t of_class, of_block
    cdef Count* own
    cdef Count* block
    for i in range(rows):
        own = tallies + tally_of[order[i] & ROW_BITS]
        block = tallies + own.block
        of_class, of_block = own.balance, block.balance
        own.balance, block.balance = of_class - 2, of_block - 2
        gain += <int64_t>of_block - of_class
        offered = gain & -<int64_t>(order[i] >> LAST_SHIFT)
        left = i + 1 if offered > best else left
        best = max(best, offered)
    found[0] = best
    return left


cdef Py_ssize_t scan_weights(
    const uint32_t* order, Py_ssize_t rows, const uint32_t* tally_of, Weight* tallies,
    const double* weights, double tie, double* found,
) noexcept nogil:
    cdef Py_ssize_t i, left = 0
    cdef double gain = 0, best = 0, weight, of_class, of_block
    cdef Weight* own
    cdef Weight* block
    for i in range(rows):
        weight = weights[order[i] & ROW_BITS]
        own = tallies + tally_of[order[i] & ROW_BITS]
        block = tallies + own.block
        of_class, of_block = own.balance, block.balance
        own.balance, block.balance = of_class - 2 * weight, of_block - 2 * weight
        gain += weight * (of_block - of_class)
        if gain > best + tie and order[i] >> LAST_SHIFT:
            best, left = gain, i + 1
    found[0] = best
    return left


def mark_sides(const uint32_t[::1] order, Py_ssize_t left, uint8_t[::1] sides):
    """Set sides[row] to 0 for the first `left` rows of the order, and to 1 for its others."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(order.shape[0]):
            sides[order[i] & ROW_BITS] = i >= left


def needed_cuts(Blocks parts, const uint32_t[::1] parents, const code_t[::1] bins, Py_ssize_t cuts):
    """The fewest of a column's cuts that discern as much in some blocks as all of them do.

    `parts` are those blocks split by the column's bins; cut c lies between bins c and c + 1.
    Neighbouring parts need a cut between them unless both hold just the same class, and the
    fewest points that hit a set of intervals are found by one greedy sweep.
    """
    result = np.zeros(cuts, np.uint8)
    cdef uint8_t[::1] needed = result
    # nearest[b]: the lowest bin above b that must be apart from b.
    cdef Py_ssize_t[::1] nearest = np.full(cuts + 1, cuts + 1, np.intp)
    cdef const Partition* blocks = &parts.partition
    cdef Py_ssize_t part, low, high, before, start, last, kept = cuts
    with nogil:
        for part in range(1, blocks.count):
            before, start = blocks.starts[part - 1], blocks.starts[part]
            last = blocks.starts[part + 1] - 1
            if parents[part] == parents[part - 1] and not (
                blocks.labels[before] == blocks.labels[start - 1]
                == blocks.labels[start] == blocks.labels[last]
            ):
                low, high = bins[blocks.rows[before]], bins[blocks.rows[start]]
                nearest[low] = min(nearest[low], high)
        # Sweeping down keeps the lowest cut that serves.
        for low in range(cuts - 1, -1, -1):
            if nearest[low] <= kept:
                needed[low] = 1
                kept = low
    return result.view(bool)
