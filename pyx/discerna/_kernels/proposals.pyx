"""The best condition on each column, from a histogram of two sums by bin.

A condition is a mask of bins. A column with n known bins has its missing values in bin n.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t

from discerna._kernels.lens cimport LINEAR, LOWEST_MEAN, PLAN, Lens, LensKind, value_of

cdef enum:
    SLOTS = 64

cdef struct Pair:
    double a
    double b

# A column's non-empty bins in the order to cut them in, as running sums and masks.
cdef struct Line:
    Py_ssize_t size
    Pair sums[SLOTS + 1]
    uint64_t masks[SLOTS + 1]
    Pair missing
    uint64_t missing_bit

cdef struct Best:
    double value
    Pair sums
    uint64_t mask


cdef void lay_out(const Pair* bins, Py_ssize_t known, bint nominal, Line* line) noexcept nogil:
    """Ordered bins stay in order. Nominal ones, missing too, are sorted by their ratio of sums."""
    cdef Py_ssize_t order[SLOTS]
    cdef Py_ssize_t bin_, i, size = 0
    cdef uint64_t mask
    for bin_ in range(known + nominal):
        if bins[bin_].a + bins[bin_].b > 0:
            i = size
            while nominal and i > 0 and (
                bins[order[i - 1]].a * bins[bin_].b > bins[bin_].a * bins[order[i - 1]].b
            ):
                order[i] = order[i - 1]
                i -= 1
            order[i] = bin_
            size += 1
    line.size, line.sums[0], line.masks[0] = size, Pair(0, 0), 0
    for i in range(size):
        bin_ = order[i]
        line.sums[i + 1] = Pair(line.sums[i].a + bins[bin_].a, line.sums[i].b + bins[bin_].b)
        if nominal:
            mask = line.masks[i] | 1ULL << bin_
        else:
            # Empty bins go with the next higher one, and the highest reaches to the end.
            mask = (1ULL << (known if i == size - 1 else bin_ + 1)) - 1
        line.masks[i + 1] = mask
    line.missing, line.missing_bit = bins[known], 0
    if not nominal and bins[known].a + bins[known].b > 0:
        line.missing_bit = 1ULL << known


cdef inline void consider(
    const Line* line, const Lens* lens, LensKind kind, Py_ssize_t low, Py_ssize_t high,
    Pair extra, uint64_t extra_bit, Best* best,
) noexcept nogil:
    cdef double a = line.sums[high].a - line.sums[low].a + extra.a
    cdef double b = line.sums[high].b - line.sums[low].b + extra.b
    cdef double value = value_of(lens, kind, a, b)
    if value > best.value + 1e-12:
        best[0] = Best(value, Pair(a, b), line.masks[high] ^ line.masks[low] | extra_bit)


cdef inline Best best_on(
    const Line* line, const Lens* lens, LensKind kind, Py_ssize_t longest
) noexcept nogil:
    """Simpler conditions come first, and win ties. None selects all of the rows, or none."""
    cdef Best best = Best(-INFINITY, Pair(0, 0), 0)
    cdef Py_ssize_t size = line.size, low, high, turn
    cdef Pair extra = Pair(0, 0)
    cdef uint64_t bit = 0
    if line.missing_bit and size:
        consider(line, lens, kind, 0, size, extra, 0, &best)
        consider(line, lens, kind, 0, 0, line.missing, line.missing_bit, &best)
    for turn in range(2 if line.missing_bit else 1):
        if turn:
            extra, bit = line.missing, line.missing_bit
        for high in range(1, size):
            consider(line, lens, kind, 0, high, extra, bit, &best)
            consider(line, lens, kind, high, size, extra, bit, &best)
        for low in range(1, size - 1 if longest else 0):
            for high in range(low + 1, min(low + longest + 1, size)):
                consider(line, lens, kind, low, high, extra, bit, &best)
    return best


def propose(
    const double[:, :, :, ::1] histograms, const uint8_t[::1] known, const uint8_t[::1] nominal,
    const double[:, ::1] lenses, bint intervals, double[:, :, ::1] values,
    double[:, :, :, ::1] sums, uint64_t[:, :, ::1] masks,
):
    """Fill [state, lens, column] with the best condition's value, sums and mask.

    The value is minus infinity where there is none. `intervals` admits two-sided ones.
    """
    cdef Py_ssize_t state, j, at, longest
    cdef const Lens* lens
    cdef LensKind kind
    cdef Line line
    cdef Best best
    with nogil:
        for state in range(histograms.shape[0]):
            for j in range(histograms.shape[1]):
                lay_out(<const Pair*>&histograms[state, j, 0, 0], known[j], nominal[j], &line)
                longest = SLOTS if intervals else nominal[j]
                for at in range(lenses.shape[0]):
                    lens = <const Lens*>&lenses[at, 0]
                    kind = <LensKind><int>lens.kind
                    # Naming the common kinds lets the compiler make a loop for each.
                    if kind == LINEAR:
                        best = best_on(&line, lens, LINEAR, longest)
                    elif kind == PLAN:
                        best = best_on(&line, lens, PLAN, longest)
                    elif kind == LOWEST_MEAN:
                        best = best_on(&line, lens, LOWEST_MEAN, longest)
                    else:
                        best = best_on(&line, lens, kind, longest)
                    values[state, at, j], masks[state, at, j] = best.value, best.mask
                    sums[state, at, j, 0], sums[state, at, j, 1] = best.sums.a, best.sums.b
