"""Dropping cuts that others make redundant."""

from libc.stdint cimport uint8_t, uint32_t

from discerna._kernels.common cimport code_t
from discerna._kernels.partition cimport Blocks, Partition

import numpy as np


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
