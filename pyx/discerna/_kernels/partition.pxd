from libc.stdint cimport uint32_t, uint64_t

from discerna._kernels.common cimport Arena

# Block b is rows[starts[b]:starts[b + 1]], sorted by class; labels holds those rows' classes.
cdef struct Partition:
    uint32_t* rows
    uint32_t* labels
    uint32_t* starts
    Py_ssize_t count

cdef struct Bucket:
    uint32_t size
    uint32_t first_label
    uint32_t last_label

cdef struct Splitter:
    Bucket* buckets
    uint64_t* used
    Py_ssize_t cardinality


cdef class Blocks:
    cdef Partition partition
    cdef readonly object rows, labels, starts


cdef int allocate_partition(Partition* partition, Arena arena, Py_ssize_t rows) except -1 nogil
cdef int allocate_splitter(Splitter* splitter, Arena arena, Py_ssize_t cardinality) except -1 nogil
cdef void split_block(
    Splitter* splitter, const Partition* source, Py_ssize_t block, const uint32_t* keys,
    bint keep_pure, Partition* out,
) noexcept nogil


cdef inline Py_ssize_t end_of_class(
    const uint32_t* labels, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Where the run of labels[start] ends, by galloping: runs are either tiny or long."""
    cdef uint32_t label = labels[start]
    cdef Py_ssize_t step
    while start < stop and labels[start] == label:
        step = 1
        while start + 2 * step < stop and labels[start + 2 * step] == label:
            step *= 2
        start += step
    return start
