cimport cython
from libc.stdint cimport int16_t, uint16_t, uint32_t

cdef enum:
    MAX_ORDER = 6
    UNKNOWN = 0  # word ids
    START = 1
    END = 2
    ABSENT = -1  # a node


# The nodes of the last word, the last two words and so on, as far as the model has them.
cdef struct Context:
    int length
    int nodes[MAX_ORDER - 1]


@cython.final
cdef class Ngram:
    cdef readonly int order
    cdef readonly int size            # The size of the vocabulary. A word's id is also its node.
    cdef dict kept                    # The constructor's arrays, except `children`.
    cdef int contexts                 # The number of nodes below the highest order.
    cdef const uint16_t[::1] narrow   # Each node's word, if the ids are stored in 16 bits.
    cdef const uint32_t[::1] wide     # Each node's word otherwise. The arrays below are also by node.
    cdef bint is_narrow
    cdef const int16_t[::1] logprobs
    cdef const int16_t[::1] backoffs
    cdef const uint32_t[::1] first_child
    cdef int find(self, int node, uint32_t word) noexcept nogil
    cdef void expect(self, const Context* context) noexcept nogil
    cdef void expect_children(self, const Context* context) noexcept nogil
    cdef Context after(self, int word) noexcept nogil
    cdef float score(self, const Context* context, int word, Context* next) noexcept nogil
    cdef float extend(self, const Context* context, int word, int bigram, Context* next) noexcept nogil
    cdef float unigram(self, int word) noexcept nogil
    cdef float bigram(self, int previous, int word, int node) noexcept nogil
