from ._items cimport Items
from ._layers cimport Layers, KeyValueCache
from ._network cimport Network


cdef class Encoder:
    cdef Network network
    cdef Items items
    cdef readonly Layers layers
    cdef int* offered
    cdef int stage, done         # how many blocks all items have passed, and how many items have passed one more
    cdef float* vectors          # [item, width]
    cdef KeyValueCache* passing  # the keys and values of this block and the next, used alternately
    # What the decoder needs.
    cdef float* gates            # [item, gate]: its part of the LSTM's input
    cdef float* last_word_projections  # [item, width]: its part of the vector of a prefix that ends with it
    cdef float* keys             # the keys of the pointer attention
    cdef KeyValueCache* memories
    cdef bint advance(self, long long* work) noexcept nogil
    cdef void embed(self, int first, int count) noexcept nogil
    cdef void hand_over(self, int first, int count) noexcept nogil
    cdef void offer(self) noexcept nogil
