from libc.stdint cimport uintptr_t

from ._kernels cimport GROUP, Ending, Kernels, Matrix, Quantized
from ._network cimport BlockWeights, Network
from ._pairs cimport pair_t


# Consecutive vectors of a batch that belong to one bag, and the items that they attend to.
cdef struct Span:
    int row, count
    int items
    float* cache  # the items' keys and then their values, head by head, as the kernels expect them


cdef class Layers:
    cdef Network network
    cdef const Kernels* kernels
    cdef int width
    cdef int room           # the most items that a vector attends to or points at, padded
    cdef readonly long long multiplications  # the number of integer multiplications so far
    cdef long long unpaid   # the cost since the last `pay`, in such multiplications
    cdef void* memory       # of the buffers below, which are scratch space for one batch
    cdef Quantized taken
    cdef float* vectors
    cdef float* normed
    cdef float* asked
    cdef float* wide
    cdef float* scores      # [vector, item]
    cdef pair_t* pairs
    cdef int open(self) except -1 nogil
    cdef void close(self) noexcept nogil
    cdef pair_t* pairs_of(self, int row) noexcept nogil
    cdef void take(self, const float* vectors, int count, int width) noexcept nogil
    cdef void take_normed(self, const float* vectors, int count) noexcept nogil
    cdef void multiply(self, const Matrix* matrix, float* products, Ending ending) noexcept nogil
    cdef void project_keys(self, const BlockWeights* block) noexcept nogil
    cdef void memorize(self, Span span, int first) noexcept nogil
    cdef void attend(self, const BlockWeights* block, Span span) noexcept nogil
    cdef void apply(self, const BlockWeights* block, const Span* spans, int count) noexcept nogil
    cdef void pay(self, long long* work) noexcept nogil


cdef inline float* aligned(void* memory) noexcept nogil:
    """The first place that suits the widest SIMD vectors. It is less than GROUP floats further on."""
    return <float*>(<uintptr_t>memory + -<uintptr_t>memory % (GROUP * sizeof(float)))


cdef inline void store_key(const float* key, int width, int item, float* keys) noexcept nogil:
    cdef int i
    keys += item // GROUP * GROUP * width + item % GROUP
    for i in range(width):
        keys[i * GROUP] = key[i]
