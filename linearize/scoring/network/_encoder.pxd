from linearize.encoding._bag cimport Bag, Token

from ._layers cimport Layers, KeyValueCache
from ._network cimport Network

cdef enum:
    BOUNDARY = 0  # the item that starts the sentence, and ends it
    NO_ITEM = -1


cdef struct EncoderItem:
    const Token* word   # NULL for the boundary, as is `token`
    const Token* token  # the bag's token that the word belongs to, as a form or as part of a phrase
    int following       # the next word of its phrase, or NO_ITEM
    int duplicate       # the first item with the same text and role


cdef class Encoder:
    cdef Bag bag
    cdef Network network
    cdef readonly Layers layers
    cdef EncoderItem* items
    cdef int targets             # the number of items that may be pointed at; they come first
    cdef float* mask             # an attention mask that hides only the padding
    cdef int stage, done         # how many blocks all items have passed, and how many items have passed one more
    cdef float* vectors          # [item, width]
    cdef KeyValueCache* passing  # the keys and values of this block and the next, used alternately
    # What the decoder needs.
    cdef float* gates            # [item, gate]: its part of the LSTM's input
    cdef float* last_word_projections  # [item, width]: its part of the vector of a prefix that ends with it
    cdef float* keys             # the keys of the pointer attention
    cdef KeyValueCache* memories
    cdef int list_items(self, int longest) except -1
    cdef bint advance(self, long long* work) noexcept nogil
    cdef void embed(self, int first, int count) noexcept nogil
    cdef void hand_over(self, int first, int count) noexcept nogil
