from ._items cimport Items
from ._layers cimport Layers, Span
from ._network cimport Network


cdef class Encoder:
    cdef object __weakref__
    cdef Network network
    cdef Items items
    cdef readonly Layers layers
    cdef int* offered
    cdef Encoder follower        # a later bag that fits into this one's batch, or None
    cdef int spare               # how many more items fit into that batch
    cdef int stage, done         # how many blocks all items have passed, and how many items have passed one more
    cdef void* memory            # of the arrays below
    cdef float* vectors          # [item, width], between the batches of a bag that needs several
    cdef float* caches           # two for the encoder's blocks to use in turn, and then one for each of the decoder's
    # What the decoder needs besides.
    cdef float* gates            # [item, gate]: its part of the LSTM's input
    cdef float* last_word_projections  # [item, width]: its part of the vector of a prefix that ends with it
    cdef float* keys             # the keys of the pointer attention
    cdef bint advance(self, long long* work) except -1 nogil
    cdef void close(self) noexcept nogil
    cdef Span decoder_span(self, int block, int count) noexcept nogil
