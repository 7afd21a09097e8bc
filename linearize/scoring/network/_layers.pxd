from cymem.cymem cimport Pool
from libc.stdint cimport uint8_t

from ._kernels cimport GROUP, Ending, Kernels, Matrix
from ._network cimport BlockWeights, Network
from ._pairs cimport pair_t


# The items' keys and values, head by head, in the layout that `attention_scores` and `weighted_sum` expect.
cdef struct KeyValueCache:
    float* keys
    float* values


cdef class Layers:
    cdef Pool pool
    cdef Network network
    cdef const Kernels* kernels
    cdef int width
    cdef int items, padded  # the number of items, and that number rounded up to whole groups
    cdef readonly long long multiplications  # the number of integer multiplications so far
    cdef long long unpaid   # the cost since the last `pay`, in such multiplications
    cdef uint8_t* bytes     # this and the buffers below are scratch space for one batch
    cdef float* vectors
    cdef float* normed
    cdef float* asked
    cdef float* wide
    cdef pair_t* pairs      # [vector, item]
    cdef float* biases      # this and `scores` are for one vector, by item
    cdef float* scores
    cdef pair_t* pairs_of(self, int row) noexcept nogil
    cdef float* floats(self, size_t count) except NULL
    cdef KeyValueCache* memories(self, int count) except NULL
    cdef void multiply(self, const Matrix* matrix, const float* given, int count, float* out, Ending) noexcept nogil
    cdef void store_keys(self, const float* key, int width, int item, float* keys) noexcept nogil
    cdef void memorize(self, const BlockWeights* block, int first, int count, KeyValueCache cache) noexcept nogil
    cdef void apply(self, const BlockWeights* block, KeyValueCache cache, float* vectors, int count) noexcept nogil
    cdef void pay(self, long long* work) noexcept nogil


cdef inline int pad(int items) noexcept nogil:
    return (items + GROUP - 1) // GROUP * GROUP
