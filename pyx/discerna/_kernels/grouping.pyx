"""The best two-way split of a nominal column's values."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from discerna._kernels.common cimport (
    Arena,
    CodeColumns,
    Codes,
    code_at,
    optional_weights,
    sort_words,
    weight_of,
)
from discerna._kernels.impurity cimport kind_named, logs_for
from discerna._kernels.partition cimport Blocks, Partition, end_of_class
from discerna._kernels.sides cimport Gain, Side, gain_value, move, open_class, tie_for

import numpy as np

cdef enum:
    MOST_VALUES_IN_FULL = 12
    MOST_ORDERINGS = 8
    LOW_HALF = 0x7fffffff

# The rows of one value in one class of one block.
cdef struct Entry:
    uint32_t block
    uint32_t cell
    uint32_t label
    double weight


cdef class Grouper:
    cdef Arena arena
    cdef const Partition* blocks
    cdef Codes column
    cdef const double* weights
    cdef double least, total, left, tie, best
    cdef Gain gain
    cdef Side* sides
    cdef Entry* entries
    # Sorted words of code and entry; value v has those from firsts[v] to firsts[v + 1].
    cdef uint64_t* by_value
    cdef uint32_t* firsts
    cdef uint64_t* ordering
    cdef uint32_t* entry_of
    cdef uint8_t* on_left
    cdef uint8_t* best_left
    cdef uint8_t* side_of
    cdef Py_ssize_t values

    def __cinit__(self, Blocks blocks, CodeColumns source, weights, kind, double least):
        cdef Py_ssize_t rows = len(blocks.rows), values = source.columns[0].cardinality
        self.arena = Arena()
        self.blocks, self.column = &blocks.partition, source.columns[0]
        self.weights, self.least = optional_weights(weights), least
        self.gain.kind = kind_named(kind)
        self.sides = <Side*>self.arena.empty(rows + len(blocks), sizeof(Side))
        self.entries = <Entry*>self.arena.empty(rows, sizeof(Entry))
        self.by_value = <uint64_t*>self.arena.empty(rows, sizeof(uint64_t))
        self.firsts = <uint32_t*>self.arena.empty(values + 1, sizeof(uint32_t))
        self.ordering = <uint64_t*>self.arena.empty(values, sizeof(uint64_t))
        self.entry_of = <uint32_t*>self.arena.zeros(values, sizeof(uint32_t))
        self.on_left = <uint8_t*>self.arena.empty(values, 1)
        self.best_left = <uint8_t*>self.arena.empty(values, 1)
        self.side_of = <uint8_t*>self.arena.empty(values, 1)

    cdef void count(self, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
        cdef const Partition* blocks = self.blocks
        cdef Py_ssize_t block, start, stop = blocks.starts[first], i, opened, sides = 0, count = 0
        cdef uint32_t code, own
        cdef double weight
        self.total = self.left = 0
        for i in range(blocks.starts[first], blocks.starts[last]):
            self.total += weight_of(self.weights, blocks.rows[i])
        self.gain.logs, self.gain.pairs, self.gain.terms = logs_for(self.total), 0, 0
        for block in range(first, last):
            own = sides
            self.sides[own] = Side(0, 0, 0, 0, 0)
            sides += 1
            while stop < blocks.starts[block + 1]:
                start, stop = stop, end_of_class(blocks.labels, stop, blocks.starts[block + 1])
                opened, weight = count, 0
                for i in range(start, stop):
                    code = code_at(&self.column, blocks.rows[i])
                    if self.entry_of[code] == 0:
                        self.entries[count] = Entry(own, sides, blocks.labels[start], 0)
                        self.by_value[count] = <uint64_t>code << 32 | count
                        count += 1
                        self.entry_of[code] = count
                    self.entries[self.entry_of[code] - 1].weight += weight_of(
                        self.weights, blocks.rows[i]
                    )
                for i in range(opened, count):
                    self.entry_of[self.by_value[i] >> 32] = 0
                    weight += self.entries[i].weight
                open_class(&self.gain, self.sides + own, self.sides + sides, weight)
                sides += 1
        sort_words(self.by_value, count)
        self.values = 0
        for i in range(count):
            if i == 0 or self.by_value[i] >> 32 != self.by_value[i - 1] >> 32:
                self.firsts[self.values] = i
                self.values += 1
        self.firsts[self.values] = count
        memset(self.on_left, 0, self.values)
        memset(self.best_left, 0, self.values)

    cdef void flip(self, Py_ssize_t value) noexcept nogil:
        cdef double sign = -1 if self.on_left[value] else 1
        cdef Entry entry
        cdef Py_ssize_t i
        self.on_left[value] ^= 1
        for i in range(self.firsts[value], self.firsts[value + 1]):
            entry = self.entries[self.by_value[i] & LOW_HALF]
            move(&self.gain, self.sides + entry.block, self.sides + entry.cell, sign * entry.weight)
            self.left += sign * entry.weight

    cdef bint improves(self) noexcept nogil:
        cdef double lighter = min(self.left, self.total - self.left)
        if gain_value(&self.gain) > self.best + self.tie and lighter >= self.least and lighter > 0:
            self.best = gain_value(&self.gain)
            return True
        return False

    cdef void try_all(self) noexcept nogil:
        """Each step of a Gray code moves one value."""
        cdef Py_ssize_t step, value
        for step in range(1, 1 << (self.values - 1)):
            value = 0
            while not step >> value & 1:
                value += 1
            self.flip(value)
            if self.improves():
                memcpy(self.best_left, self.on_left, self.values)

    cdef void try_ordering(self, uint32_t label) noexcept nogil:
        """Cut the values sorted by their share of one class."""
        cdef Py_ssize_t value, i, best_count = 0
        cdef double own, total
        cdef Entry entry
        for value in range(self.values):
            own = total = 0
            for i in range(self.firsts[value], self.firsts[value + 1]):
                entry = self.entries[self.by_value[i] & LOW_HALF]
                total += entry.weight
                own += entry.weight * (entry.label == label)
            self.ordering[value] = <uint64_t>(own / total * 4e9) << 32 | value
        sort_words(self.ordering, self.values)
        for i in range(self.values):
            self.flip(self.ordering[i] & LOW_HALF)
            if self.improves():
                best_count = i + 1
        for i in range(self.values):
            self.flip(self.ordering[i] & LOW_HALF)
            if best_count:
                self.best_left[self.ordering[i] & LOW_HALF] = i < best_count

    cdef void climb(self) noexcept nogil:
        """From the best split so far, move single values while that gains."""
        cdef Py_ssize_t value
        cdef bint moved = True
        for value in range(self.values):
            if self.best_left[value]:
                self.flip(value)
        while moved:
            moved = False
            for value in range(self.values):
                self.flip(value)
                if self.improves():
                    moved, self.best_left[value] = True, self.on_left[value]
                else:
                    self.flip(value)

    cdef double split(self, Py_ssize_t first, Py_ssize_t last, uint8_t* sides) noexcept nogil:
        """The best gain over these blocks together, or -1; sets the side of each of their rows."""
        cdef Py_ssize_t i, value, tried = 0
        cdef Py_ssize_t label = -1
        self.count(first, last)
        self.tie = tie_for(self.gain.kind, self.total)
        self.best = -1 - self.tie
        if self.values <= MOST_VALUES_IN_FULL:
            self.try_all()
        else:
            for i in range(self.firsts[self.values]):
                if <Py_ssize_t>self.entries[i].label > label and tried < MOST_ORDERINGS:
                    label, tried = self.entries[i].label, tried + 1
                    self.try_ordering(label)
            self.climb()
        for value in range(self.values):
            self.side_of[self.by_value[self.firsts[value]] >> 32] = not self.best_left[value]
        for i in range(self.blocks.starts[first], self.blocks.starts[last]):
            sides[i] = self.side_of[code_at(&self.column, self.blocks.rows[i])]
        return -1 if self.best < -0.75 else max(self.best, 0)


def best_groupings(Blocks blocks, CodeColumns column, weights, kind, double least, bint together):
    """(gains, the side of each of blocks.rows): one split for all blocks `together`, or one each.

    Up to 12 values, every split is tried. Past that, the best cut of the values sorted by a
    class's share is improved by single moves; for two classes, by entropy or Gini, that is exact.
    """
    cdef Py_ssize_t count = 1 if together else len(blocks), at
    gain_array, side_array = np.empty(count), np.empty(len(blocks.rows), np.uint8)
    cdef double[::1] gains = gain_array
    cdef uint8_t[::1] sides = side_array
    cdef Grouper grouper = Grouper(blocks, column, weights, kind, least)
    with nogil:
        for at in range(count):
            gains[at] = grouper.split(at, blocks.partition.count if together else at + 1, &sides[0])
    return gain_array, side_array
