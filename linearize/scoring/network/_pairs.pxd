# What the network knows of a pair of items, as one small number: the relation in the given tree, and seven flags.
# The pair is two items in the encoder. In the decoder, it is the last given word that was placed and an item.

from libc.stdint cimport uint16_t

ctypedef uint16_t pair_t

cdef enum:
    UNCONNECTED = 0
    FARTHEST = 3     # More steps up or down, or since a word was placed, count as this many.
    RELATIONS = 17   # unconnected, or some steps up and then some steps down
    PLACED = 0       # This flag and the next three: the item was placed 0, 1, 2, or more steps ago.
    NEAREST = 4      # No item that is left takes fewer steps up to reach.
    HEAD_PLACED = 5
    DEPENDENT_LEFT = 6
    FLAGS = 7
    PAIR_FEATURES = RELATIONS + FLAGS
    HIDDEN = RELATIONS << FLAGS  # the pair of an item that is not attended to
    PAIRS = HIDDEN + 1


cdef inline pair_t relation_of(int up, int down) noexcept nogil:
    return (1 + (FARTHEST + 1) * min(up, <int>FARTHEST) + min(down, <int>FARTHEST)) << FLAGS


cdef inline bint is_left(pair_t pair) noexcept nogil:
    """Whether the item of a pair in the decoder has yet to be placed."""
    return pair != HIDDEN and not pair & ((1 << NEAREST) - (1 << PLACED))


cdef inline float weigh_pair(const float* weights, pair_t pair) noexcept nogil:
    """The sum of the weights of its features: those of the relations come first, and then those of the flags."""
    cdef float total = weights[pair >> FLAGS]
    cdef int flag
    for flag in range(FLAGS):
        total += weights[RELATIONS + flag] * (pair >> flag & 1)
    return total
