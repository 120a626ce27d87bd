"""Dropping cuts that others make redundant, and splits that do not pay."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

import numpy as np


def needed_cuts(
    const uint32_t[::1] parents, const uint32_t[::1] bins, const int64_t[::1] sole_classes,
    Py_ssize_t cuts,
):
    """The fewest of a column's cuts that discern as much in some blocks as all of them do.

    The blocks are split into parts by the column's bins; cut c lies between bins c and c + 1.
    Neighbouring parts need a cut between them unless both hold just the same class (-1 stands for
    several), and the fewest points that hit a set of intervals are found by one greedy sweep.
    """
    result = np.zeros(cuts, np.uint8)
    cdef uint8_t[::1] needed = result
    # nearest[b]: the lowest bin above b that must be apart from b.
    cdef Py_ssize_t[::1] nearest = np.full(cuts + 1, cuts + 1, np.intp)
    cdef Py_ssize_t part, low, kept = cuts
    with nogil:
        for part in range(1, parents.shape[0]):
            if parents[part] == parents[part - 1] and not (
                sole_classes[part] == sole_classes[part - 1] >= 0
            ):
                nearest[bins[part - 1]] = min(nearest[bins[part - 1]], <Py_ssize_t>bins[part])
        # Sweeping down keeps the lowest cut that serves.
        for low in range(cuts - 1, -1, -1):
            if nearest[low] <= kept:
                needed[low] = 1
                kept = low
    return result.view(bool)


def varies_below(const int32_t[::1] parents, const int64_t[::1] labels):
    """Whether each node's subtree holds several labels, not counting -1. Parents come first."""
    cdef int64_t[::1] common = np.array(labels)
    cdef Py_ssize_t node
    cdef int64_t several = -2
    with nogil:
        for node in range(parents.shape[0] - 1, 0, -1):
            if common[parents[node]] == -1:
                common[parents[node]] = common[node]
            elif common[parents[node]] != common[node] != -1:
                common[parents[node]] = several
    return np.asarray(common) == several


def paying_splits(const int32_t[::1] parents, const double[::1] surpluses):
    """Which nodes split in the subtree of the largest total surplus. Leaves have a surplus of 0."""
    cdef double[::1] totals = np.array(surpluses)
    result = np.empty(parents.shape[0], np.uint8)
    cdef uint8_t[::1] splits = result
    cdef Py_ssize_t node
    with nogil:
        for node in range(parents.shape[0] - 1, 0, -1):
            totals[parents[node]] += max(totals[node], 0)
        for node in range(parents.shape[0]):
            splits[node] = totals[node] > 1e-9 and (node == 0 or splits[parents[node]])
    return result.view(bool)
