"""The layers that the encoder and the decoder share, for a batch of up to MAX_BATCH vectors of one bag or several.

    layers.take_normed(layers.vectors, count)  # what the next products multiply
    layers.project_keys(block)
    layers.memorize(span, first)               # for all the items, batch by batch
    layers.apply(block, spans, 1)              # to `vectors`, with each one's pairs in pairs_of(its row)
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from linearize.core._memory cimport resize
from ._kernels cimport ADD, HEAD_WIDTH, MAX_BATCH, RECTIFY, STORE, pad
from ._pairs cimport PAIRS

cdef enum:
    FLOAT_COST = 6  # the cost of a float multiplication, relative to an integer one
    MULTIPLICATIONS_PER_WORK = 300


cdef class Layers:
    def __init__(self, Network network not None, int items):
        self.network, self.kernels, self.width = network, network.kernels, network.width
        self.room = pad(max(items, <int>MAX_BATCH))

    def __dealloc__(self):
        free(self.memory)

    cdef int open(self) except -1 nogil:
        """Allocate only when the work begins. Then the memory is what the last sentence left in the cache."""
        cdef size_t narrow = MAX_BATCH * self.width, wide = MAX_BATCH * self.network.widest
        if self.memory == NULL:
            resize(&self.memory, GROUP + 3 * narrow + 2 * wide + 2 * MAX_BATCH * self.room, sizeof(float))
            self.vectors = aligned(self.memory)
            self.normed, self.asked = self.vectors + narrow, self.vectors + 2 * narrow
            self.wide = self.asked + narrow
            self.scores = self.wide + wide
            self.pairs = <pair_t*>(self.scores + MAX_BATCH * self.room)
            self.taken.bytes = <uint8_t*>(self.pairs + MAX_BATCH * self.room)
        return 0

    cdef void close(self) noexcept nogil:
        free(self.memory)
        self.memory = NULL

    cdef pair_t* pairs_of(self, int row) noexcept nogil:
        return self.pairs + row * self.room

    cdef void take(self, const float* vectors, int count, int width) noexcept nogil:
        self.kernels.quantize(vectors, count, width, &self.taken)

    cdef void take_normed(self, const float* vectors, int count) noexcept nogil:
        self.kernels.normalize(vectors, count, self.width, self.normed)
        self.take(self.normed, count, self.width)

    cdef void multiply(self, const Matrix* matrix, float* products, Ending ending) noexcept nogil:
        """By the vectors that were taken last."""
        cdef long long count = <long long>self.taken.count * matrix.inputs * matrix.outputs
        self.kernels.multiply(matrix, &self.taken, products, ending)
        self.multiplications, self.unpaid = self.multiplications + count, self.unpaid + count

    cdef void project_keys(self, const BlockWeights* block) noexcept nogil:
        self.multiply(&block.key, self.asked, STORE)
        self.multiply(&block.value, self.wide, STORE)

    cdef void memorize(self, Span span, int first) noexcept nogil:
        """Store the span's projected keys and values as those of the items from `first` on."""
        cdef int row, head, given, padded = pad(span.items)
        cdef float* keys
        for head in range(self.width // HEAD_WIDTH):
            keys = span.cache + head * padded * HEAD_WIDTH
            for row in range(span.count):
                given = (span.row + row) * self.width + head * HEAD_WIDTH
                store_key(self.asked + given, HEAD_WIDTH, first + row, keys)
                memcpy(
                    keys + padded * self.width + (first + row) * HEAD_WIDTH, self.wide + given,
                    HEAD_WIDTH * sizeof(float),
                )

    cdef void attend(self, const BlockWeights* block, Span span) noexcept nogil:
        """Replace the span's queries in `asked` by what they see."""
        cdef int row, head, item, padded = pad(span.items)
        cdef const float* biases
        cdef const float* keys
        cdef const pair_t* pairs
        cdef float* queries
        cdef float* scores
        for head in range(self.width // HEAD_WIDTH):
            queries = self.asked + span.row * self.width + head * HEAD_WIDTH
            keys, biases = span.cache + head * padded * HEAD_WIDTH, block.biases + head * PAIRS
            for row in range(span.count):
                scores, pairs = self.scores + row * padded, self.pairs + (span.row + row) * self.room
                for item in range(span.items):
                    scores[item] = biases[pairs[item]]
                for item in range(span.items, padded):
                    scores[item] = -INFINITY
            self.kernels.attention_scores(queries, self.width, span.count, HEAD_WIDTH, keys, padded, self.scores)
            for row in range(span.count):
                self.kernels.exponentiate(self.scores + row * padded, padded, self.scores + row * padded)
            self.kernels.weighted_sums(
                self.scores, span.count, keys + padded * self.width, span.items, queries, self.width
            )
        self.unpaid += <long long>FLOAT_COST * 2 * span.count * padded * self.width

    cdef void apply(self, const BlockWeights* block, const Span* spans, int count) noexcept nogil:
        """Put `vectors` through a block. They must have been taken, normed."""
        cdef int span, rows = self.taken.count
        self.multiply(&block.query, self.asked, STORE)
        for span in range(0 if self.network.skips_attention else count):
            self.attend(block, spans[span])
        self.take(self.asked, rows, self.width)
        self.multiply(&block.mix, self.vectors, ADD)
        self.take_normed(self.vectors, rows)
        self.multiply(&block.up, self.wide, RECTIFY)
        self.take(self.wide, rows, block.up.outputs)
        self.multiply(&block.down, self.vectors, ADD)

    cdef void pay(self, long long* work) noexcept nogil:
        work[0] -= 1 + self.unpaid // MULTIPLICATIONS_PER_WORK
        self.unpaid = 0
