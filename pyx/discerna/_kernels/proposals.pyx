"""The best condition on each column, from a histogram of two sums by bin.

A condition is a mask of bins. A column with n known bins has its missing values in bin n.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from discerna._kernels.chance cimport (
    ROWS_OF_PRIOR,
    Pair,
    Units,
    as_counts,
    half_g,
    half_needed,
    mark_steps,
    minus,
)
from discerna._kernels.lens cimport LINEAR, LOWEST_MEAN, PLAN, Lens, LensKind, value_of

cdef enum:
    SLOTS = 64

# A column's non-empty bins in the order to cut them in, as running sums and masks.
cdef struct Line:
    Py_ssize_t size
    Pair sums[SLOTS + 1]
    uint64_t masks[SLOTS + 1]
    Pair missing
    uint64_t missing_bit
    Pair total

# Where a line may be cut, a bit a place: with missing above the cut, and with it below.
cdef struct Places:
    uint64_t missing_above
    uint64_t missing_below

cdef struct Limits:
    Units units
    double least  # rows on either side of a condition
    double half  # what each end of an interval must reach; negative if chance is not tested

cdef struct Best:
    double value
    Pair sums
    uint64_t mask

cdef uint64_t ALL = ~0ULL
cdef Places ANYWHERE = Places(ALL, ALL)


cdef inline Pair plus(Pair first, Pair second) noexcept nogil:
    return Pair(first.a + second.a, first.b + second.b)


cdef void lay_out(
    const Pair* bins, Py_ssize_t known, bint nominal, Pair prior, Line* line
) noexcept nogil:
    """Ordered bins stay in order. Nominal ones, missing too, are sorted by their ratio of sums.

    A `prior` added to each keeps values of few rows from the ends.
    """
    cdef Py_ssize_t order[SLOTS]
    cdef Py_ssize_t bin_, i, size = 0
    cdef uint64_t mask
    cdef Pair own, other
    for bin_ in range(known + nominal):
        if bins[bin_].a + bins[bin_].b > 0:
            i, own = size, plus(bins[bin_], prior)
            while nominal and i > 0:
                other = plus(bins[order[i - 1]], prior)
                if other.a * own.b <= own.a * other.b:
                    break
                order[i] = order[i - 1]
                i -= 1
            order[i] = bin_
            size += 1
    line.size, line.sums[0], line.masks[0] = size, Pair(0, 0), 0
    for i in range(size):
        bin_ = order[i]
        line.sums[i + 1] = plus(line.sums[i], bins[bin_])
        if nominal:
            mask = line.masks[i] | 1ULL << bin_
        else:
            # Empty bins go with the next higher one, and the highest reaches to the end.
            mask = (1ULL << (known if i == size - 1 else bin_ + 1)) - 1
        line.masks[i + 1] = mask
    line.missing, line.missing_bit = Pair(0, 0), 0
    if not nominal and bins[known].a + bins[known].b > 0:
        line.missing, line.missing_bit = bins[known], 1ULL << known
    line.total = plus(line.sums[size], line.missing)


cdef inline bint differ(const Limits* limits, Pair first, Pair second) noexcept nogil:
    first, second = as_counts(limits.units, first), as_counts(limits.units, second)
    return half_g(first, second, limits.half) > limits.half


cdef Places paying_cuts(const Line* line, const Limits* limits) noexcept nogil:
    cdef Places places = Places(0, 0)
    cdef Py_ssize_t at
    cdef Pair below
    for at in range(1, line.size + (line.missing_bit != 0)):
        below = line.sums[at]
        places.missing_above |= <uint64_t>differ(limits, below, minus(line.total, below)) << at
    if not line.missing_bit:
        return Places(places.missing_above, places.missing_above)
    for at in range(1, line.size):
        below = plus(line.sums[at], line.missing)
        places.missing_below |= <uint64_t>differ(limits, below, minus(line.total, below)) << at
    return places


cdef uint64_t steps_of(
    const Line* line, Units units, bint nominal, double cost, double inner_cost
) noexcept nogil:
    """The places between runs of bins that differ by more than chance."""
    cdef uint8_t steps[SLOTS]
    cdef uint64_t places = 0
    cdef Py_ssize_t at
    memset(steps, 0, SLOTS)
    mark_steps(line.sums, 0, line.size, units, nominal, cost, inner_cost, steps)
    for at in range(1, line.size):
        places |= <uint64_t>steps[at] << at
    return places


cdef uint64_t with_slopes(
    const Line* line, const Limits* limits, uint64_t steps, double cost
) noexcept nogil:
    """Those places, and all within a run whose halves differ: one try, which shows a slope best."""
    cdef Limits once = Limits(limits.units, 0, half_needed(cost))
    cdef Py_ssize_t low = 0, high
    cdef Pair middle
    for high in range(1, line.size + 1):
        if high == line.size or steps >> high & 1:
            middle = line.sums[(low + high) // 2]
            if differ(&once, minus(middle, line.sums[low]), minus(line.sums[high], middle)):
                steps |= (1ULL << high) - (1ULL << low)
            low = high
    return steps


cdef inline double rows_of(Units units, Pair sums) noexcept nogil:
    return sums.b if units.b_is_total else sums.a + sums.b


cdef inline void consider(
    const Line* line, const Lens* lens, LensKind kind, const Limits* limits, Py_ssize_t low,
    Py_ssize_t high, bint with_missing, Best* best,
) noexcept nogil:
    cdef Pair sums = minus(line.sums[high], line.sums[low])
    if with_missing:
        sums = plus(sums, line.missing)
    cdef double value = value_of(lens, kind, sums.a, sums.b), rows
    if not value > best.value + 1e-12:
        return
    rows = rows_of(limits.units, sums)
    if limits.least > 0 and min(rows, rows_of(limits.units, line.total) - rows) < limits.least:
        return
    if limits.half >= 0 and 0 < low and high < line.size and not (
        differ(limits, sums, line.sums[low])
        and differ(limits, sums, minus(line.sums[line.size], line.sums[high]))
    ):
        return
    best[0] = Best(value, sums, line.masks[high] ^ line.masks[low])
    best.mask |= line.missing_bit * with_missing


cdef inline Best best_on(
    const Line* line, const Lens* lens, LensKind kind, const Limits* limits, Places places,
    Py_ssize_t longest,
) noexcept nogil:
    """Simpler conditions come first, and win ties. None selects all of the rows, or none."""
    cdef Best best = Best(-INFINITY, Pair(0, 0), 0)
    cdef Py_ssize_t size = line.size, low, high, turn
    cdef uint64_t lower = places.missing_above, upper = places.missing_below
    if line.missing_bit and size and lower >> size & 1:
        consider(line, lens, kind, limits, 0, size, False, &best)
        consider(line, lens, kind, limits, 0, 0, True, &best)
    for turn in range(2 if line.missing_bit else 1):
        for high in range(1, size if lower | upper else 0):
            if lower >> high & 1:
                consider(line, lens, kind, limits, 0, high, turn, &best)
            if upper >> high & 1:
                consider(line, lens, kind, limits, high, size, turn, &best)
        for low in range(1, size - 1 if longest else 0):
            for high in range(low + 1, min(low + longest + 1, size)):
                consider(line, lens, kind, limits, low, high, turn, &best)
        lower, upper = upper, lower
    return best


cdef Pair prior_for(const Pair* bins, Py_ssize_t slots, Units units) noexcept nogil:
    cdef Pair total = Pair(0, 0)
    cdef Py_ssize_t i
    for i in range(slots):
        total = plus(total, bins[i])
    cdef double rows = rows_of(units, total) * (1 if units.b_is_total else units.scale)
    cdef double share = <double>ROWS_OF_PRIOR / rows if rows > 0 else 0
    return Pair(total.a * share, total.b * share)


def propose(
    const double[:, :, :, ::1] histograms, const uint8_t[::1] known, const uint8_t[::1] nominal,
    const double[:, ::1] lenses, bint intervals, double least, bint b_is_total,
    const double[:, ::1] costs, const double[::1] scales, double[:, :, ::1] values,
    double[:, :, :, ::1] sums, uint64_t[:, :, ::1] masks,
):
    """Fill [state, lens, column] with the best condition's value, sums and mask.

    The value is minus infinity where there is none. `intervals` admits two-sided ones.
    With `costs` [column, (a first cut, a further one, a single try)] and each state's scale,
    chance is tested.
    """
    cdef Py_ssize_t state, j, at, longest
    cdef bint tests = costs is not None, any_loose = False
    cdef const Lens* lens
    cdef LensKind kind
    cdef Line line
    cdef Best best
    cdef Limits limits = Limits(Units(1, b_is_total), least, -1)
    cdef Pair prior = Pair(0, 0)
    cdef Places strict = ANYWHERE, loose = ANYWHERE, places
    cdef uint64_t steps
    for at in range(lenses.shape[0]):
        any_loose |= not (<const Lens*>&lenses[at, 0]).is_strict
    with nogil:
        for state in range(histograms.shape[0]):
            if tests:
                limits.units.scale = scales[state]
                prior = prior_for(
                    <const Pair*>&histograms[state, 0, 0, 0], histograms.shape[2], limits.units
                )
            for j in range(histograms.shape[1]):
                lay_out(
                    <const Pair*>&histograms[state, j, 0, 0], known[j], nominal[j], prior, &line
                )
                longest = SLOTS if intervals else nominal[j]
                if tests and nominal[j]:
                    steps = steps_of(&line, limits.units, True, costs[j, 0], costs[j, 1])
                    strict, longest = Places(steps, steps), 0
                    if any_loose and not steps:
                        steps = 2 | 1ULL << max(line.size - 1, 1)
                    loose = Places(steps, steps)
                elif tests:
                    limits.half = half_needed(costs[j, 0])
                    strict, loose = paying_cuts(&line, &limits), ANYWHERE
                    # The lowest mean would otherwise move its cut into the noise of a plateau.
                    if b_is_total and strict.missing_above | strict.missing_below:
                        steps = steps_of(&line, limits.units, False, 0, costs[j, 1])
                        steps = with_slopes(&line, &limits, steps, costs[j, 2])
                        steps |= 1ULL << line.size
                        strict = Places(strict.missing_above & steps, strict.missing_below & steps)
                for at in range(lenses.shape[0]):
                    lens = <const Lens*>&lenses[at, 0]
                    kind, places = <LensKind><int>lens.kind, strict if lens.is_strict else loose
                    # Naming the common kinds lets the compiler make a loop for each.
                    if kind == LINEAR:
                        best = best_on(&line, lens, LINEAR, &limits, places, longest)
                    elif kind == PLAN:
                        best = best_on(&line, lens, PLAN, &limits, places, longest)
                    elif kind == LOWEST_MEAN:
                        best = best_on(&line, lens, LOWEST_MEAN, &limits, places, longest)
                    else:
                        best = best_on(&line, lens, kind, &limits, places, longest)
                    values[state, at, j], masks[state, at, j] = best.value, best.mask
                    sums[state, at, j, 0], sums[state, at, j, 1] = best.sums.a, best.sums.b
