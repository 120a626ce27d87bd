"""How unlikely some counts would be if the target were shuffled."""

from libc.math cimport M_LN2, exp, floor, lgamma, log1p
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from discerna._kernels.common cimport Arena, CodeColumns, Codes, code_at, sort_words

import numpy as np

cdef enum:
    EXACT_BELOW = 6  # the mean count under which a cell's distribution is summed term by term

PRIOR_ROWS = ROWS_OF_PRIOR


def difference_evidence(
    const double[:, :] inside, const double[:, :] outside, double scale, bint b_is_total
):
    """The evidence that each inside has the higher share of a; negative if it has the lower."""
    result = np.empty(inside.shape[0])
    cdef double[::1] out = result
    cdef Units units = Units(scale, b_is_total)
    cdef Pair first, second
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            first = as_counts(units, Pair(inside[i, 0], inside[i, 1]))
            second = as_counts(units, Pair(outside[i, 0], outside[i, 1]))
            out[i] = normal_evidence(half_g(first, second, 0))
            if first.a * second.b < first.b * second.a:
                out[i] = -out[i]
    return result


cdef double set_cost(Py_ssize_t values, Py_ssize_t chosen) noexcept nogil:
    """Of naming some of a column's values. Short lists, being few, are cheaper than all sets."""
    if values <= 2:
        return M_LN2
    chosen = max(min(chosen, values - chosen), 1)
    cdef double sets = lgamma(values + 1) - lgamma(chosen + 1) - lgamma(values - chosen + 1)
    return min(sets + log(2.0 * chosen * (chosen + 1)), values * M_LN2)


def cost_of_set(Py_ssize_t values, Py_ssize_t chosen):
    return set_cost(values, chosen)


cdef void mark_steps(
    const Pair* before, Py_ssize_t low, Py_ssize_t high, Units units, bint are_sets, double cost,
    double inner_cost, uint8_t* steps,
) noexcept nogil:
    """Mark the best place to part the bins low..high if it pays `cost`, and so on in each part.

    before[i] sums the first i bins. If they `are_sets`, their order was chosen by their sums.
    """
    cdef Py_ssize_t at, best
    cdef double surplus, most
    while high - low > 1:
        best, most = -1, -1e-9
        for at in range(low + 1, high):
            surplus = half_g(
                as_counts(units, minus(before[at], before[low])),
                as_counts(units, minus(before[high], before[at])),
                most,
            )
            if surplus > most:
                surplus -= half_needed(cost + (set_cost(high - low, at - low) if are_sets else 0))
                if surplus > most + 1e-9:
                    best, most = at, surplus
        if best < 0:
            return
        steps[best], cost = True, inner_cost
        # Only the shorter part recurses, so the stack stays shallow.
        if best - low < high - best:
            mark_steps(before, low, best, units, are_sets, cost, cost, steps)
            low = best
        else:
            mark_steps(before, best, high, units, are_sets, cost, cost, steps)
            high = best


def unlike_runs(
    const double[:, ::1] before, double scale, bint b_is_total, double cost, double inner_cost
):
    """The run of each value, from running sums of values sorted by their share of a."""
    steps = np.zeros(before.shape[0] - 1, np.uint8)
    cdef uint8_t[::1] marks = steps
    with nogil:
        mark_steps(
            <const Pair*>&before[0, 0], 0, marks.shape[0], Units(scale, b_is_total), True, cost,
            inner_cost, &marks[0],
        )
    return steps.cumsum(dtype=np.intp)


cdef double gamma_evidence(double half, double shape) noexcept nogil:
    """Of the upper tail of chi-squared, from half the statistic and half its freedom."""
    if half <= 1e-9 or shape <= 1e-9:
        return 0
    cdef double front = shape * log(half) - half - lgamma(shape), term, total, b, c, d, a
    cdef Py_ssize_t i = 0
    if half < shape + 1:
        term = total = 1 / shape
        while term > 1e-16 * total:
            i += 1
            term *= half / (shape + i)
            total += term
        return -log1p(-min(total * exp(front), 1 - 1e-16))
    # Legendre's continued fraction, by Lentz's method.
    b = half + 1 - shape
    total = d = 1 / b
    c, term = 1e300, 0
    while fabs(term - 1) > 1e-15 and i < 100_000:
        i += 1
        a, b = -i * (i - shape), b + 2
        d, c = 1 / (a * d + b), b + a / c
        term = c * d
        total *= term
    return -front - log(total)


def chi_squared_evidence(double half, double half_freedom):
    return gamma_evidence(half, half_freedom)


def each_chi_squared_evidence(const double[:] halves, const double[:] half_freedoms):
    result = np.empty(halves.shape[0])
    cdef double[::1] out = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(out.shape[0]):
            out[i] = gamma_evidence(halves[i], half_freedoms[i])
    return result


cdef inline double n_log_n(double count) noexcept nogil:
    return count * log(count) if count > 0 else 0


cdef double[::1] SMALL_N_LOG_N = np.array([n_log_n(n) for n in range(64)])


cdef double expected_term(double rows, double of_class, double total) noexcept nogil:
    """The mean of x ln(x / its mean), where x of some `rows` fall in a class by chance."""
    cdef double mean = rows * of_class / total, variance, chance = 1, sum_ = 0, terms = 0
    if mean >= EXACT_BELOW:
        variance = (1 - rows / total) * (1 - of_class / total) * total / (total - 1)
        return variance / 2 * (1 + variance / (6 * mean))
    cdef double x = max(rows + of_class - total, 0), last = min(rows, of_class, 63)
    while x <= last and chance > 1e-7 * sum_:
        sum_ += chance
        terms += chance * SMALL_N_LOG_N[<Py_ssize_t>x]
        chance *= (rows - x) * (of_class - x) / ((x + 1) * (total - rows - of_class + x + 1))
        x += 1
    return terms / sum_ - n_log_n(mean)


cdef inline uint64_t whole_rows(double count) noexcept nogil:
    return <uint64_t>max(floor(count + 0.5), 1)


cdef double expected_half_g(
    uint64_t* states, Py_ssize_t state_count, uint64_t* classes, Py_ssize_t class_count
) noexcept nogil:
    """Of a table with these margins, shuffled. Equal margins are worked out once."""
    cdef Py_ssize_t i, c
    cdef double total = 0, other_total = 0, result = 0, own = 0, term = 0
    for i in range(state_count):
        total += states[i]
    for c in range(class_count):
        other_total += classes[c]
    # Rounded weights can make the two differ.
    total = max(total, other_total)
    sort_words(states, state_count)
    sort_words(classes, class_count)
    for i in range(state_count):
        if i == 0 or states[i] != states[i - 1]:
            own = 0
            for c in range(class_count):
                if c == 0 or classes[c] != classes[c - 1]:
                    term = expected_term(states[i], classes[c], total)
                own += term
        result += own
    return result


cdef class Contingency:
    """The counts of some columns' joint states by class, in sorted order. The class is last."""

    cdef Arena arena
    cdef CodeColumns cells
    cdef const double[::1] counts
    cdef double scale
    cdef uint32_t* order
    cdef uint32_t* spare
    cdef uint32_t* starts
    cdef uint64_t* states
    cdef uint64_t* classes
    cdef double* by_class

    def __cinit__(self, CodeColumns cells, const double[::1] counts, double scale):
        cdef Py_ssize_t j, widest = 0, size = counts.shape[0]
        for j in range(cells.count):
            widest = max(widest, <Py_ssize_t>cells.columns[j].cardinality)
        self.arena, self.cells, self.counts, self.scale = Arena(), cells, counts, scale
        self.order = <uint32_t*>self.arena.empty(size, sizeof(uint32_t))
        self.spare = <uint32_t*>self.arena.empty(size, sizeof(uint32_t))
        self.starts = <uint32_t*>self.arena.empty(widest + 1, sizeof(uint32_t))
        self.states = <uint64_t*>self.arena.empty(size, sizeof(uint64_t))
        self.classes = <uint64_t*>self.arena.empty(size, sizeof(uint64_t))
        self.by_class = <double*>self.arena.zeros(widest, sizeof(double))

    cdef void sort_by(self, const Codes* column) noexcept nogil:
        """Stably, by counting."""
        cdef Py_ssize_t i, size = self.counts.shape[0]
        cdef uint32_t code
        memset(self.starts, 0, (column.cardinality + 1) * sizeof(uint32_t))
        for i in range(size):
            self.starts[code_at(column, i) + 1] += 1
        for i in range(column.cardinality):
            self.starts[i + 1] += self.starts[i]
        for i in range(size):
            code = code_at(column, self.order[i])
            self.spare[self.starts[code]] = self.order[i]
            self.starts[code] += 1
        self.order, self.spare = self.spare, self.order

    cdef inline bint differs(self, Py_ssize_t at, const uint8_t* among) noexcept nogil:
        """Whether a cell differs from the one before in some of these columns, or in any."""
        cdef Py_ssize_t j
        cdef const Codes* column
        for j in range(self.cells.count - 1):
            column = self.cells.columns + j
            if (among == NULL or among[j]) and (
                code_at(column, self.order[at]) != code_at(column, self.order[at - 1])
            ):
                return True
        return False

    def beyond(self, const uint8_t[::1] given):
        """What the other columns tell within the states of the `given` ones.

        (the evidence, the rows times the information that shuffling would give)
        """
        cdef const Codes* labels = self.cells.columns + self.cells.count - 1
        cdef Py_ssize_t size = self.counts.shape[0], i, j, start = 0, state_count, class_count
        cdef double half = 0, expected = 0, nominal = 0, count, state, total, own
        cdef uint32_t label
        with nogil:
            for i in range(size):
                self.order[i] = i
            for j in range(self.cells.count - 1):
                if given[j]:
                    self.sort_by(self.cells.columns + j)
            while start < size:
                i, state_count, class_count, state, total, own = start, 0, 0, 0, 0, 0
                while i == start or (i < size and not self.differs(i, &given[0])):
                    count = self.counts[self.order[i]] * self.scale
                    self.by_class[code_at(labels, self.order[i])] += count
                    state, total, own, i = state + count, total + count, own + n_log_n(count), i + 1
                    if i == size or self.differs(i, NULL):
                        self.states[state_count] = whole_rows(state)
                        state_count, own, state = state_count + 1, own - n_log_n(state), 0
                for j in range(start, i):
                    label = code_at(labels, self.order[j])
                    if self.by_class[label]:
                        self.classes[class_count] = whole_rows(self.by_class[label])
                        class_count, own = class_count + 1, own - n_log_n(self.by_class[label])
                        self.by_class[label] = 0
                if state_count > 1 and class_count > 1:
                    half += own + n_log_n(total)
                    nominal += (state_count - 1) * (class_count - 1) / 2.0
                    expected += expected_half_g(self.states, state_count, self.classes, class_count)
                start = i
        # Cells of a few rows stretch G, while nearly empty ones take from its freedom.
        cdef double stretch = expected / nominal if expected > nominal else 1
        return gamma_evidence(half / stretch, expected / stretch), expected
