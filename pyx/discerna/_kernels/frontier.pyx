"""The open nodes of a binary tree, split a whole level at a time."""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memmove

from discerna._kernels.common cimport (
    ROW_BITS,
    Arena,
    CodeColumns,
    Codes,
    code_at,
    optional_weights,
    start_of,
)
from discerna._kernels.grouping cimport Grouper, code_of
from discerna._kernels.impurity cimport ENTROPY, Impurity, Logs, impurity_of, kind_named, logs_for
from discerna._kernels.partition cimport Blocks, Partition, end_of_class
from discerna._kernels.sides cimport tie_for
from discerna._kernels.splits cimport Node, Scan, Split, close_scan, open_scan, split_node

import numpy as np

cdef enum:
    NONE = -1
    MOST_MISSES = 3

cdef struct Lane:
    uint32_t* order  # a run for each open node; NULL in a nominal column
    Codes codes
    uint32_t missing_code

cdef struct Open:
    Py_ssize_t number
    Py_ssize_t first_cell
    Py_ssize_t cells
    double total
    double floor  # threads may overwrite each other's, since any gain that exists will do
    Logs logs
    Py_ssize_t misses  # the splits just above it that told little

cdef struct Decision:
    int32_t parent
    int32_t column
    int32_t missing_side
    int32_t low_row  # the rows whose values a cut goes between
    int32_t high_row
    uint32_t first_cell


cdef void divide(
    uint32_t* order, const uint32_t* starts, Py_ssize_t nodes, const uint8_t* sides,
    const uint8_t* kept, uint32_t* lefts, uint32_t* rights, uint32_t* new_starts,
) noexcept nogil:
    """Part each node's run by side in place, keeping the parts marked in `kept`."""
    cdef uint32_t entry, mark, right, last_left, last_right
    cdef Py_ssize_t node, i, side, left_count, right_count, count
    new_starts[0] = 0
    for node in range(nodes):
        if not (kept[2 * node] or kept[2 * node + 1]):
            continue
        left_count = right_count = last_left = last_right = 0
        # The end of a value is also the end of it for the other side's latest entry.
        for i in range(starts[node], starts[node + 1]):
            entry = order[i]
            right, mark = sides[entry & ROW_BITS], entry & ~<uint32_t>ROW_BITS
            last_left = (last_left & -right) | (entry & (right - 1) | mark)
            last_right = (last_right & (right - 1)) | (entry & -right | mark)
            left_count += 1 - right
            right_count += right
            lefts[left_count], rights[right_count] = last_left, last_right
        for side in range(2):
            if kept[2 * node + side]:
                count = right_count if side else left_count
                memcpy(order + new_starts[0], (rights if side else lefts) + 1, 4 * count)
                new_starts[1] = new_starts[0] + count
                new_starts += 1


cdef class Frontier:
    """A level takes `search` on every column, then `choose`, then `descend`.

    A column is its sort order, which is changed in place, or (its codes, the code of missing).
    A branch ends after three splits in a row that lower size times entropy by less than `telling`.
    """

    cdef Arena arena
    cdef object keep_alive, kind_name
    cdef readonly object sides, rows, starts, listed
    cdef Lane* lanes
    cdef Codes labels
    cdef const double* weights
    cdef const double[::1] log_table
    cdef Impurity kind
    cdef double least, telling
    cdef Py_ssize_t columns, most_values, parents, nodes, cells
    cdef Partition open
    cdef Open* opens
    cdef Open* next_opens
    cdef uint8_t* row_sides
    cdef uint8_t* kept
    cdef uint32_t* spare
    cdef Decision* decisions
    cdef uint32_t[:, ::1] runs, parent_runs
    cdef Split[:, ::1] found
    cdef uint32_t[::1] cell_classes
    cdef double[::1] cell_counts

    def __cinit__(
        self, list columns, Blocks root, CodeColumns labels, weights, kind, double least, log_table,
        double telling,
    ):
        cdef Py_ssize_t rows = labels.rows, j
        cdef uint32_t[::1] order
        cdef CodeColumns codes
        self.arena, self.keep_alive = Arena(), (columns, labels, weights)
        self.labels, self.weights = labels.columns[0], optional_weights(weights)
        self.kind_name, self.kind, self.least = kind, kind_named(kind), least
        self.telling = telling
        self.log_table, self.columns, self.listed = log_table, len(columns), []
        self.lanes = <Lane*>self.arena.zeros(self.columns, sizeof(Lane))
        self.runs = np.zeros((self.columns, 2), np.uint32)
        for j, column in enumerate(columns):
            if isinstance(column, tuple):
                codes, self.lanes[j].missing_code = column
                self.lanes[j].codes = codes.columns[0]
                self.most_values = max(self.most_values, codes.columns[0].cardinality)
            else:
                order = column
                self.lanes[j].order, self.runs[j, 1] = start_of(order), order.shape[0]
        self.sides, self.rows = np.zeros(rows, np.uint8), root.rows.copy()
        self.starts = np.zeros(rows + 2, np.uint32)
        cdef uint8_t[::1] sides = self.sides
        cdef uint32_t[::1] own_rows = self.rows, starts = self.starts
        self.row_sides = &sides[0]
        self.open = Partition(&own_rows[0], <uint32_t*>self.arena.empty(rows, 4), &starts[0], 0)
        memcpy(self.open.labels, root.partition.labels, 4 * rows)
        self.opens = <Open*>self.arena.empty(rows // 2 + 1, sizeof(Open))
        self.next_opens = <Open*>self.arena.empty(rows // 2 + 1, sizeof(Open))
        self.kept = <uint8_t*>self.arena.empty(rows + 2, 1)
        self.spare = <uint32_t*>self.arena.empty(3 * rows + 4, 4)
        self.decisions = <Decision*>self.arena.empty(2 * rows, sizeof(Decision))
        self.cell_classes, self.cell_counts = np.empty(0, np.uint32), np.empty(0)
        self.make_room(self.labels.cardinality)
        self.opens[0] = self.add_node(NONE, 0, rows)
        self.open.starts[1], self.open.count = rows, self.opens[0].cells > 1
        self.found = np.empty((self.columns, 1), _SPLIT)

    def __len__(self):
        return self.open.count

    cdef int make_room(self, Py_ssize_t cells) except -1:
        if self.cells + cells > self.cell_counts.shape[0]:
            more = self.cells + cells + 256
            self.cell_classes = np.concatenate([self.cell_classes, np.empty(more, np.uint32)])
            self.cell_counts = np.concatenate([self.cell_counts, np.empty(more)])
        return 0

    cdef Open add_node(self, Py_ssize_t parent, Py_ssize_t stop, Py_ssize_t end) noexcept nogil:
        """A node of the open rows from `stop` to `end`."""
        cdef Py_ssize_t start, i, first_cell = self.cells
        cdef double total = 0, count
        while stop < end:
            start, stop = stop, end_of_class(self.open.labels, stop, end)
            count = stop - start if self.weights == NULL else 0
            for i in range(start, stop if self.weights != NULL else 0):
                count += self.weights[self.open.rows[i]]
            self.cell_classes[self.cells] = self.open.labels[start]
            self.cell_counts[self.cells] = count
            self.cells += 1
            total += count
        self.decisions[self.nodes] = Decision(parent, NONE, NONE, NONE, NONE, first_cell)
        self.nodes += 1
        return Open(
            self.nodes - 1, first_cell, self.cells - first_cell, total, -1 - total, logs_for(total),
            0,
        )

    cdef inline double cost_of(self, const Open* node) noexcept nogil:
        return impurity_of(ENTROPY, &self.cell_counts[node.first_cell], node.cells)

    cdef Grouper new_grouper(self):
        cdef Py_ssize_t cells = self.most_values * self.labels.cardinality
        return Grouper(
            min(cells, <Py_ssize_t>self.open.starts[self.open.count]) + 1, self.most_values,
            self.keep_alive[2], self.kind_name, self.least,
        )

    def search(self, Py_ssize_t low, Py_ssize_t high):
        """Find each node's best split in some columns. Threads may share the columns out."""
        cdef Grouper grouper = self.new_grouper() if self.most_values else None
        cdef Py_ssize_t j, node, longest = 0
        cdef Arena arena = Arena()
        cdef Scan scan
        for node in range(self.parents):
            longest = max(longest, <Py_ssize_t>self.spare[node])
        cdef uint32_t* lefts = <uint32_t*>arena.empty(2 * longest + 2, sizeof(uint32_t))
        open_scan(
            &scan, self.labels, self.weights, self.kind, self.least,
            self.open.starts[self.open.count],
        )
        scan.log_table, scan.log_count = &self.log_table[0], self.log_table.shape[0]
        with nogil:
            for j in range(low, min(high, self.columns)):
                if self.lanes[j].order != NULL and self.parents:
                    divide(
                        self.lanes[j].order, &self.parent_runs[j, 0], self.parents, self.row_sides,
                        self.kept, lefts, lefts + longest + 1, &self.runs[j, 0],
                    )
                for node in range(self.open.count):
                    self.found[j, node] = self.best_in(j, node, &scan, grouper)
                    if self.found[j, node].gain > max(self.opens[node].floor, 0):
                        self.opens[node].floor = self.found[j, node].gain
            close_scan(&scan)

    cdef inline Split best_in(
        self, Py_ssize_t j, Py_ssize_t node, Scan* scan, Grouper grouper
    ) noexcept nogil:
        cdef Open* own = self.opens + node
        cdef Lane lane = self.lanes[j]
        if lane.order == NULL:
            return Split(
                grouper.split(&self.open, node, node + 1, lane.codes, own.logs, own.floor), 0, NONE
            )
        cdef Node run = Node(
            lane.order + self.runs[j, node], self.runs[j, node + 1] - self.runs[j, node],
            &self.cell_classes[own.first_cell], &self.cell_counts[own.first_cell], own.cells,
        )
        return split_node(scan, run, own.logs, own.floor)

    def choose(self):
        """Decide each node by the first column that ties with the best, and set its rows' sides."""
        cdef Grouper grouper = self.new_grouper() if self.most_values else None
        cdef Py_ssize_t node, j, count = 0, room = self.open.count * self.most_values
        cdef int32_t[:, ::1] listed = None
        cdef Open* own
        if self.most_values:
            room = min(room, <Py_ssize_t>self.open.starts[self.open.count])
            listed = np.empty((room, 2), np.int32)
        with nogil:
            for node in range(self.open.count):
                own = self.opens + node
                own.floor = -1
                for j in range(self.columns):
                    own.floor = max(own.floor, self.found[j, node].gain)
                if own.floor < 0:
                    continue
                j = 0
                while self.found[j, node].gain < max(own.floor - tie_for(self.kind, own.total), 0):
                    j += 1
                self.decisions[own.number].column = j
                if self.lanes[j].order != NULL:
                    self.settle_cut(j, node)
                else:
                    count += self.settle_group(j, node, grouper, &listed[count, 0])
        if count:
            self.listed.append(listed.base[:count].copy())

    cdef void settle_cut(self, Py_ssize_t j, Py_ssize_t node) noexcept nogil:
        cdef Decision* decision = self.decisions + self.opens[node].number
        cdef Split found = self.found[j, node]
        cdef const uint32_t* order = self.lanes[j].order + self.runs[j, node]
        cdef Py_ssize_t i, known = self.runs[j, node + 1] - self.runs[j, node]
        cdef uint8_t* sides = self.row_sides
        decision.missing_side = found.missing_side
        if found.missing_side != NONE:
            for i in range(self.open.starts[node], self.open.starts[node + 1]):
                sides[self.open.rows[i]] = found.missing_side
        for i in range(known):
            sides[order[i] & ROW_BITS] = i >= found.left_rows
        if found.left_rows < known:
            decision.low_row = order[found.left_rows - 1] & ROW_BITS
            decision.high_row = order[found.left_rows] & ROW_BITS

    cdef Py_ssize_t settle_group(
        self, Py_ssize_t j, Py_ssize_t node, Grouper grouper, int32_t* listed
    ) noexcept nogil:
        """The lighter side goes left and lists its values, so unseen ones join the heavier."""
        cdef Open* own = self.opens + node
        cdef Lane lane = self.lanes[j]
        cdef Py_ssize_t i, row, entry, count = 0
        cdef uint32_t code
        cdef double known[2]
        known[0] = known[1] = 0
        grouper.split(&self.open, node, node + 1, lane.codes, own.logs, -1 - own.total)
        for i in range(grouper.firsts[grouper.values]):
            code, entry = grouper.by_value[i] >> 32, <uint32_t>grouper.by_value[i]
            if code != lane.missing_code:
                known[grouper.side_of[code]] += grouper.entries[entry].weight
        cdef bint swapped = known[0] == 0 or known[0] > known[1] > 0
        for i in range(grouper.values):
            code = code_of(grouper, i)
            grouper.side_of[code] ^= swapped
            if code == lane.missing_code:
                self.decisions[own.number].missing_side = grouper.side_of[code]
            elif not grouper.side_of[code] and known[0] > 0 and known[1] > 0:
                listed[2 * count], listed[2 * count + 1] = own.number, code
                count += 1
        for i in range(self.open.starts[node], self.open.starts[node + 1]):
            row = self.open.rows[i]
            self.row_sides[row] = grouper.side_of[code_at(&lane.codes, row)]
        return count

    def chosen(self, Py_ssize_t node):
        """(an open node's number in the tree, the gain of its split or -1)"""
        return self.opens[node].number, self.opens[node].floor

    def replace(self, Py_ssize_t node, int missing_side):
        """Note that the caller has set the sides of an open node's rows by a test of its own."""
        self.decisions[self.opens[node].number].missing_side = missing_side

    def descend(self):
        """Make the children. Those that hold several classes, and enough rows, are open next."""
        cdef Py_ssize_t node, side, count = 0, end = 0, cells = 0, size, stop = 0
        cdef Py_ssize_t bounds[3]
        cdef Open children[2]
        cdef Decision* decision
        for node in range(self.open.count):
            cells += 2 * self.opens[node].cells
        self.make_room(cells)
        # The old starts are read while the new are written, and then serve as the parents' sizes.
        cdef uint32_t* ends = self.spare
        memcpy(ends, self.open.starts + 1, 4 * self.open.count)
        with nogil:
            for node in range(self.open.count):
                bounds[0], bounds[2], stop = stop, ends[node], ends[node]
                ends[node] = bounds[2] - bounds[0]
                decision = self.decisions + self.opens[node].number
                self.kept[2 * node] = self.kept[2 * node + 1] = False
                if decision.column == NONE:
                    continue
                bounds[1] = self.part_rows(bounds[0], bounds[2])
                for side in range(2):
                    children[side] = self.add_node(
                        self.opens[node].number, bounds[side], bounds[side + 1]
                    )
                if decision.missing_side == NONE:
                    decision.missing_side = children[1].total > children[0].total
                if self.telling > 0 and self.telling > (
                    self.cost_of(self.opens + node)
                    - self.cost_of(children) - self.cost_of(children + 1)
                ):
                    children[0].misses = children[1].misses = self.opens[node].misses + 1
                for side in range(2 if children[0].misses < MOST_MISSES else 0):
                    if children[side].cells > 1 and children[side].total >= 2 * self.least:
                        size = bounds[side + 1] - bounds[side]
                        memmove(self.open.rows + end, self.open.rows + bounds[side], 4 * size)
                        memmove(self.open.labels + end, self.open.labels + bounds[side], 4 * size)
                        end += size
                        self.next_opens[count], self.kept[2 * node + side] = children[side], True
                        count += 1
                        self.open.starts[count] = end
        self.opens, self.next_opens = self.next_opens, self.opens
        self.parents, self.open.count = self.open.count, count
        self.parent_runs, self.runs = self.runs, np.empty((self.columns, count + 1), np.uint32)
        if count > self.found.shape[1]:
            self.found = np.empty((self.columns, 2 * count), _SPLIT)

    cdef Py_ssize_t part_rows(self, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
        """Put the left rows first, keeping their order; where the right ones begin."""
        cdef uint32_t* rows = self.open.rows
        cdef uint32_t* labels = self.open.labels
        cdef uint32_t* right_rows = self.spare + self.open.count
        cdef uint32_t* right_labels = right_rows + stop - start
        cdef const uint8_t* sides = self.row_sides
        cdef Py_ssize_t i, left = start, right = 0
        cdef uint32_t row, label
        for i in range(start, stop):
            row, label = rows[i], labels[i]
            rows[left] = right_rows[right] = row
            labels[left] = right_labels[right] = label
            right += sides[row]
            left = i + 1 - right
        memcpy(rows + left, right_rows, 4 * right)
        memcpy(labels + left, right_labels, 4 * right)
        return left

    def result(self):
        """(a row of each node's Decision, the classes of all cells, their counts)"""
        decisions = np.empty((self.nodes, 6), np.int32)
        cdef int32_t[:, ::1] out = decisions
        memcpy(&out[0, 0], self.decisions, self.nodes * sizeof(Decision))
        return decisions, self.cell_classes.base[:self.cells], self.cell_counts.base[:self.cells]


_SPLIT = np.dtype([("gain", "f8"), ("left_rows", "u4"), ("missing_side", "i4")])
