# How good a selection of rows is, from two sums over it.
#
# For a class, a and b are the goal and other rows. For goals, a is the distance to heaven summed
# over the rows, and b is the rows.

from libc.math cimport INFINITY, pow

cdef enum LensKind:
    LINEAR = 0
    LOWEST_MEAN = 1
    PLAN = 2
    MONITOR = 3
    NOVEL = 4

cdef struct Lens:
    double kind
    double a_weight
    double b_weight
    double least_b
    double support
    double blame  # how much of the other side counts against plan or monitor; 1 in the score itself
    double least_rows  # for a class, of a + b
    double is_strict  # whether it takes only conditions that beat chance


cdef inline double value_of(const Lens* lens, LensKind kind, double a, double b) noexcept nogil:
    cdef double best = lens.a_weight * a, rest = lens.b_weight * b
    if a + b < lens.least_rows:
        return -INFINITY
    if kind == LINEAR:
        return best + rest if b >= lens.least_b else -INFINITY
    if kind == LOWEST_MEAN:
        return -a / b if b >= lens.least_b and b > 0 else -INFINITY
    if kind == NOVEL:
        return 1 / (best + rest) if best + rest > 0 else 0
    if kind == MONITOR:
        best, rest = rest, best
    rest *= lens.blame
    if best <= rest + 1e-12:
        return 0
    return (best * best if lens.support == 2 else pow(best, lens.support)) / (best + rest)
