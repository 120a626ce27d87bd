# Evidence is minus the logarithm of a p-value, and a cost is the logarithm of a count of tries.

from libc.math cimport M_PI, erfc, fabs, log, sqrt
from libc.stdint cimport uint8_t

cdef enum:
    ROWS_OF_PRIOR = 8  # added to each value of a column, to sort the values by their shares

# Two sums over some rows, as in lens.pxd.
cdef struct Pair:
    double a
    double b

cdef struct Units:
    double scale  # the independent rows that a weight of 1 is worth
    bint b_is_total  # a is then a sum of numbers from 0 to 1, which make two soft classes


cdef inline Pair minus(Pair first, Pair second) noexcept nogil:
    return Pair(first.a - second.a, first.b - second.b)


cdef inline Pair as_counts(Units units, Pair sums) noexcept nogil:
    return Pair(sums.a * units.scale, max(sums.b - sums.a * units.b_is_total, 0) * units.scale)


cdef inline double cell_term(double expected, double excess) noexcept nogil:
    cdef double count = expected + excess
    return count * log(count / expected) if count > 0 else 0


cdef inline double half_g(Pair inside, Pair outside, double floor) noexcept nogil:
    """Half the G statistic of a 2 by 2 table, with Yates' correction; or 0 if it is under `floor`.

    So corrected, its normal tail is close to Fisher's exact one, also for a few rows.
    """
    cdef double rows_in = inside.a + inside.b, rows_out = outside.a + outside.b
    cdef double a = inside.a + outside.a, b = inside.b + outside.b, total = a + b
    cdef double cross = inside.a * outside.b - inside.b * outside.a
    cdef double excess = fabs(cross) - total / 2
    # Pearson's statistic is an upper bound that needs no logarithm.
    if excess <= 0 or excess * excess * total < floor * rows_in * rows_out * a * b:
        return 0
    excess /= total if cross > 0 else -total
    a, b = a / total, b / total
    return (
        cell_term(rows_in * a, excess) + cell_term(rows_in * b, -excess)
        + cell_term(rows_out * a, -excess) + cell_term(rows_out * b, excess)
    )


cdef inline double normal_evidence(double half) noexcept nogil:
    """Of one tail, from half the square of z."""
    if half < 500:
        return -log(erfc(sqrt(max(half, 0))) / 2)
    return half + log(4 * M_PI * half) / 2


cdef inline double half_needed(double cost) noexcept nogil:
    """The inverse of `normal_evidence`, to within 0.05."""
    return max(cost - log(4 * M_PI * max(cost - 1.1, 0.32)) / 2, 0)


cdef double set_cost(Py_ssize_t values, Py_ssize_t chosen) noexcept nogil
cdef void mark_steps(
    const Pair* before, Py_ssize_t low, Py_ssize_t high, Units units, bint are_sets, double cost,
    double inner_cost, uint8_t* steps,
) noexcept nogil
