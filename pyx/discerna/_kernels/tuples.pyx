"""Scoring column tuples in each of many leaves, and keeping the best of them."""

from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from discerna._kernels.bit_counter cimport BitCounter
from discerna._kernels.bitset cimport Planes
from discerna._kernels.byte_counter cimport ByteCounter
from discerna._kernels.common cimport Arena, CodeColumns, optional_weights
from discerna._kernels.impurity cimport Logs, logs_for, nats, squares_for
from discerna._kernels.partition cimport Blocks, Partition
from discerna._kernels.tape cimport Tape

import numpy as np

cdef double TIE = 1e-12


cdef class Shortlists:
    """For each leaf, its best distinct tuples: by entropy, then by their sorted column numbers.

    A free place has infinite entropy and columns of -1. With a `handicap`, entropies are raised.
    """

    cdef readonly object entropies, tuples
    cdef double* scores
    cdef int32_t* members
    cdef Py_ssize_t places, size
    cdef Py_ssize_t[::1] filled
    cdef const double[:] cardinalities, entropy_before, rates
    cdef bint handicaps

    def __cinit__(self, Py_ssize_t leaves, Py_ssize_t places, Py_ssize_t size, handicap=None):
        self.handicaps = handicap is not None
        if self.handicaps:
            self.cardinalities, self.entropy_before, self.rates = handicap
        self.entropies = np.full((leaves, places), INFINITY)
        self.tuples = np.full((leaves, places, size), -1, np.int32)
        self.filled = np.zeros(leaves, np.intp)
        cdef double[:, ::1] scores = self.entropies
        cdef int32_t[:, :, ::1] members = self.tuples
        self.scores, self.members = &scores[0, 0], &members[0, 0, 0]
        self.places, self.size = places, size

    cdef inline double bar(self, Py_ssize_t leaf) noexcept nogil:
        """Nothing above this entropy can enter."""
        return self.scores[(leaf + 1) * self.places - 1] + TIE

    cdef inline double raised(
        self, Py_ssize_t leaf, double entropy, const uint32_t* columns
    ) noexcept nogil:
        """Chance takes the share `lost` off any entropy. So raised, noise keeps the leaf's own."""
        cdef double lost = 1
        cdef Py_ssize_t i
        if not self.handicaps:
            return entropy
        for i in range(self.size):
            lost *= self.cardinalities[columns[i]]
        lost = (lost - 1) * self.rates[leaf]
        # Once states hold fewer rows than there are classes, the bias grows only as a logarithm.
        lost = (lost if lost < 1 else 1 + log(lost)) / self.entropy_before[leaf]
        return entropy * (1 + lost) + lost * lost * self.entropy_before[leaf]

    cdef void offer(self, Py_ssize_t leaf, double score, const int32_t* columns) noexcept nogil:
        cdef double* scores = self.scores + leaf * self.places
        cdef int32_t* members = self.members + leaf * self.places * self.size
        cdef Py_ssize_t low = 0, high = self.filled[leaf], middle, i, moved
        cdef double order
        while low < high:
            middle = (low + high) // 2
            order = score - scores[middle]
            if -TIE <= order <= TIE:
                order, i = 0, 0
                while order == 0 and i < self.size:
                    order = columns[i] - members[middle * self.size + i]
                    i += 1
                if order == 0:
                    return
            if order < 0:
                high = middle
            else:
                low = middle + 1
        if low < self.places:
            self.filled[leaf] = min(self.filled[leaf] + 1, self.places)
            moved = self.filled[leaf] - 1 - low
            members += low * self.size
            memmove(scores + low + 1, scores + low, moved * sizeof(double))
            memmove(members + self.size, members, moved * self.size * sizeof(int32_t))
            scores[low] = score
            memcpy(members, columns, self.size * sizeof(int32_t))

    def __reduce__(self):
        shape = self.filled.shape[0], self.places, self.size
        return Shortlists, shape, (self.entropies, self.tuples, self.filled.base)

    def __setstate__(self, state):
        self.entropies[:], self.tuples[:], self.filled.base[:] = state

    def offer_extensions(
        self, const int32_t[:, :, :] parents, const double[:, :, ::1] entropies,
        const int32_t[::1] numbers,
    ):
        """Offer each parents[leaf, slot] with each column, unless its entropy is infinite."""
        cdef uint32_t[::1] columns = np.empty(self.size, np.uint32)
        cdef int32_t[::1] members = np.empty(self.size, np.int32)
        cdef Py_ssize_t leaf, slot, j
        cdef double score
        with nogil:
            for leaf in range(parents.shape[0]):
                for slot in range(parents.shape[1]):
                    for j in range(self.size - 1):
                        columns[j] = parents[leaf, slot, j]
                    for j in range(entropies.shape[2]):
                        columns[self.size - 1] = j
                        if entropies[leaf, slot, j] < INFINITY and sorted_numbers(
                            &columns[0], self.size, &numbers[0], &members[0]
                        ):
                            score = self.raised(leaf, entropies[leaf, slot, j], &columns[0])
                            self.offer(leaf, score, &members[0])

    def merge(self, Shortlists other, Py_ssize_t first_leaf):
        """Offer all of `other`, whose leaves are ours from `first_leaf` on."""
        cdef Py_ssize_t leaf, at
        with nogil:
            for leaf in range(other.filled.shape[0]):
                for at in range(leaf * other.places, leaf * other.places + other.filled[leaf]):
                    self.offer(first_leaf + leaf, other.scores[at], other.members + at * self.size)


cdef class Scorer:
    """One thread's means to score tuples of up to `longest` columns in leaves[first:last].

    Columns go from narrow to wide. `planes`, if given, holds the only leaf. `make_matrix` gives
    the codes row by row, and is called only if some tuple is not counted on the planes.
    """

    cdef CodeColumns source
    cdef Blocks leaves
    cdef object make_matrix, weights
    cdef const double* row_weights
    cdef BitCounter bits
    cdef ByteCounter bytes
    cdef Arena arena
    cdef Py_ssize_t first, last, longest, leaf
    cdef double total
    cdef Logs logs
    cdef int64_t* costs
    cdef uint32_t* parent
    cdef Tape tape

    def __cinit__(
        self, CodeColumns source, make_matrix, Planes planes, weights, Blocks leaves,
        Py_ssize_t first, Py_ssize_t last, Py_ssize_t longest,
    ):
        self.source, self.make_matrix, self.leaves = source, make_matrix, leaves
        self.weights, self.row_weights = weights, optional_weights(weights)
        self.first, self.last, self.longest = first, last, longest
        self.bits = None if planes is None else BitCounter(planes, longest - 1)
        self.arena = Arena()
        self.costs = <int64_t*>self.arena.empty(source.count, sizeof(int64_t))
        self.parent = <uint32_t*>self.arena.empty(longest, sizeof(uint32_t))

    cdef int need_bytes(self) except -1 nogil:
        if self.bytes is None:
            with gil:
                self.bytes = ByteCounter(
                    self.source, self.make_matrix(), self.weights, self.longest - 1,
                    np.diff(self.leaves.starts[self.first:self.last + 1]).max(),
                )
            self.bytes.set_leaves(&self.leaves.partition, self.leaf, 1)
            self.bytes.tape = NULL if self.tape.keys == NULL else &self.tape
        return 0

    cdef void enter(self, Py_ssize_t leaf) noexcept nogil:
        cdef const Partition* leaves = &self.leaves.partition
        cdef Py_ssize_t i
        self.leaf = leaf
        self.total = leaves.starts[leaf + 1] - leaves.starts[leaf]
        if self.row_weights != NULL:
            self.total = 0
            for i in range(leaves.starts[leaf], leaves.starts[leaf + 1]):
                self.total += self.row_weights[leaves.rows[i]]
        self.logs = logs_for(self.total)
        if self.bytes is not None:
            self.bytes.set_leaves(leaves, leaf, 1)

    cdef int score(self, Py_ssize_t size, Py_ssize_t low, Py_ssize_t high) except -1 nogil:
        """Set costs[low:high] for the first `size` columns of self.parent."""
        cdef Py_ssize_t reach = low
        memset(self.costs + low, 0, (high - low) * sizeof(int64_t))
        if self.bits is not None:
            reach = self.bits.reach(self.parent, size, low, high)
            if reach > low:
                self.bits.score(self.parent, size, low, reach, self.logs, self.costs)
        if reach < high:
            self.need_bytes()
            self.bytes.score(self.parent, size, reach, high, self.logs, self.costs)
        return 0

    cdef int score_singles(self, Py_ssize_t low, Py_ssize_t high, uint8_t* varies) except -1 nogil:
        """As `score` with no parent, but also noting which of the columns vary in the leaf."""
        memset(self.costs + low, 0, (high - low) * sizeof(int64_t))
        self.need_bytes()
        self.bytes.varies = varies
        self.bytes.score(self.parent, 0, low, high, self.logs, self.costs)
        self.bytes.varies = NULL
        return 0

    def extend(
        self, const int32_t[:, :, :] parents, const int32_t[::1] numbers, Py_ssize_t places,
        Py_ssize_t low, Py_ssize_t high, bint below_parent, bint varying_only, handicap,
    ):
        """Shortlist each leaf's parents[leaf - first] extended by each column in low..high.

        A parent that starts with -1 is passed over. `below_parent` admits only columns before the
        parent's last. The shortlists name column j as numbers[j].
        """
        cdef Py_ssize_t size = parents.shape[2], leaf, slot, i, j, stop
        cdef Shortlists best = Shortlists(self.last - self.first, places, size + 1, handicap)
        cdef uint8_t* allowed = <uint8_t*>self.arena.empty(self.source.count, 1)
        cdef int32_t* members = <int32_t*>self.arena.empty(size + 1, sizeof(int32_t))
        cdef double entropy
        cdef bint usable
        memset(allowed, 1, self.source.count)
        with nogil:
            for leaf in range(self.last - self.first):
                self.enter(self.first + leaf)
                if varying_only and size:
                    self.score_singles(0, self.source.count, allowed)
                elif varying_only:
                    self.score_singles(low, high, allowed)
                for slot in range(parents.shape[1]):
                    usable = True
                    for i in range(size):
                        self.parent[i] = parents[leaf, slot, i]
                        usable = usable and parents[leaf, slot, i] >= 0 and allowed[self.parent[i]]
                    if not usable:
                        continue
                    stop = min(high, <Py_ssize_t>self.parent[size - 1]) if below_parent else high
                    if stop > low and (size or not varying_only):
                        self.score(size, low, stop)
                    for j in range(low, stop):
                        entropy = nats(self.logs, self.costs[j]) / self.total
                        if entropy <= best.bar(leaf) and allowed[j]:
                            self.parent[size] = j
                            entropy = best.raised(leaf, entropy, self.parent)
                            if entropy <= best.bar(leaf) and sorted_numbers(
                                self.parent, size + 1, &numbers[0], members
                            ):
                                best.offer(leaf, entropy, members)
        return best

    def write_counts(
        self, const Py_ssize_t[::1] leaves, const int32_t[:, ::1] parents,
        const int32_t[:, ::1] ranges, uint64_t cells, uint64_t classes, Py_ssize_t room,
    ):
        """(keys, counts), as in tape.pxd, of parents[r] with the columns in ranges[r].

        Request r is in leaves[r], or in none if that is -1. `room` bounds the counts above 0.
        A scorer that has written counts serves for nothing else.
        """
        key_array, count_array = np.empty(room + 1, np.uint64), np.empty(room + 1)
        cdef uint64_t[::1] keys = key_array
        cdef double[::1] counts = count_array
        cdef Py_ssize_t request, j, leaf = -1
        self.tape = Tape(&keys[0], &counts[0], 0, 0, 0, classes)
        for j in range(self.source.count):
            self.tape.slots += self.source.columns[j].cardinality
        if self.bits is not None:
            self.bits.tape = &self.tape
        with nogil:
            for request in range(leaves.shape[0]):
                if leaves[request] < 0 or ranges[request, 0] >= ranges[request, 1]:
                    continue
                if leaves[request] != leaf:
                    leaf = leaves[request]
                    self.enter(leaf)
                for j in range(parents.shape[1]):
                    self.parent[j] = parents[request, j]
                self.tape.first_cell = request * cells
                self.score(parents.shape[1], ranges[request, 0], ranges[request, 1])
        return key_array[:self.tape.size].copy(), count_array[:self.tape.size].copy()

    def costs_left(self, double total, bint conflict):
        """What each column would leave in all the leaves: conflict, or size times entropy.

        The scorer must have no planes.
        """
        result = np.empty(self.source.count)
        cdef double[::1] out = result
        cdef Py_ssize_t j
        with nogil:
            self.leaf = self.first
            self.logs = squares_for(total) if conflict else logs_for(total)
            self.need_bytes()
            self.bytes.set_leaves(&self.leaves.partition, self.first, self.last - self.first)
            self.score(0, 0, self.source.count)
            for j in range(self.source.count):
                out[j] = nats(self.logs, self.costs[j])
        return result

    def entropies_with(self, const int32_t[::1] parent):
        """The conditional entropy given this tuple and each column, in the first leaf."""
        result = np.empty(self.source.count)
        cdef double[::1] out = result
        cdef Py_ssize_t j
        with nogil:
            self.enter(self.first)
            for j in range(parent.shape[0]):
                self.parent[j] = parent[j]
            self.score(parent.shape[0], 0, self.source.count)
            for j in range(self.source.count):
                out[j] = nats(self.logs, self.costs[j]) / self.total
        return result

    def entropies(self, const int32_t[:, ::1] tuples):
        """The conditional entropy given each of these tuples, in the first leaf."""
        result = np.empty(tuples.shape[0])
        cdef double[::1] out = result
        cdef Py_ssize_t size = tuples.shape[1] - 1, at, i, j
        with nogil:
            self.enter(self.first)
            for at in range(tuples.shape[0]):
                for i in range(size):
                    self.parent[i] = tuples[at, i]
                j = tuples[at, size]
                self.score(size, j, j + 1)
                out[at] = nats(self.logs, self.costs[j]) / self.total
        return result


cdef inline bint sorted_numbers(
    const uint32_t* columns, Py_ssize_t size, const int32_t* numbers, int32_t* out
) noexcept nogil:
    """Sort the columns' numbers into `out`; false if one stands twice."""
    cdef Py_ssize_t i, at
    cdef int32_t number
    for i in range(size):
        number, at = numbers[columns[i]], i
        while at > 0 and out[at - 1] >= number:
            if out[at - 1] == number:
                return False
            out[at] = out[at - 1]
            at -= 1
        out[at] = number
    return True
