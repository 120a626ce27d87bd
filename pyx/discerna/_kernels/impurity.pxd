from libc.math cimport log
from libc.stdint cimport int64_t, uint32_t

from discerna._kernels.common cimport count_t

cdef enum Impurity:
    ENTROPY
    GINI
    CONFLICT

cdef enum:
    TABLE_SIZE = 32768

# Terms n·ln n in fixed point. Integer sums are exact, so a result does not depend on the order
# of its terms, and a pure cell adds exactly 0.
cdef struct Logs:
    const double* table
    double scale


cdef Impurity kind_named(str name) except *
cdef Logs logs_for(double total) noexcept nogil


cdef inline int64_t nlogn(Logs logs, count_t count) noexcept nogil:
    if count < TABLE_SIZE and (count_t is uint32_t or count == <uint32_t>count):
        return <int64_t>(logs.table[<uint32_t>count] * logs.scale)
    return <int64_t>(count * log(count) * logs.scale)


cdef inline double nats(Logs logs, int64_t terms) noexcept nogil:
    return terms / logs.scale if terms > 0 else 0.0


cdef inline double square_impurity(Impurity kind, double total, double squares) noexcept nogil:
    """Gini (times size) or conflict of a block, from its size and its squared class counts."""
    if kind == CONFLICT:
        return 0.5 * (total * total - squares)
    return total - squares / total if total > 0 else 0.0
