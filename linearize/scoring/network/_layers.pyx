"""The layers that the encoder and the decoder share, for one bag and batches of up to MAX_BATCH vectors.

    layers.memorize(block, first, count, memory)  # for all the items, batch by batch, with their vectors in `normed`
    layers.apply(block, memory, vectors, count)    # with each vector's pairs in pairs_of(its row)
"""

from libc.stdint cimport uintptr_t
from libc.string cimport memcpy

from ._kernels cimport ADD, GROUP, HEAD_WIDTH, MAX_BATCH, RECTIFY, STORE
from ._pairs cimport HIDDEN, PAIRS

cdef enum:
    FLOAT_COST = 6  # the cost of a float multiplication, relative to an integer one
    MULTIPLICATIONS_PER_WORK = 300


cdef class Layers:
    def __init__(self, Network network not None, int items, int pointable):
        cdef int cell
        self.pool, self.network, self.kernels, self.width = Pool(), network, network.kernels, network.width
        self.items, self.padded = items, pad(items)
        self.bytes = <uint8_t*>self.floats(MAX_BATCH * network.widest // sizeof(float))
        self.vectors = self.floats(MAX_BATCH * self.width)
        self.normed = self.floats(MAX_BATCH * self.width)
        self.asked = self.floats(MAX_BATCH * self.width)
        self.wide = self.floats(MAX_BATCH * network.widest)
        self.biases, self.scores = self.floats(pad(max(items, pointable))), self.floats(pad(max(items, pointable)))
        self.pairs = <pair_t*>self.pool.alloc(MAX_BATCH * self.padded, sizeof(pair_t))
        for cell in range(MAX_BATCH * self.padded):
            self.pairs[cell] = HIDDEN

    cdef pair_t* pairs_of(self, int row) noexcept nogil:
        return self.pairs + row * self.padded

    cdef float* floats(self, size_t count) except NULL:
        """Allocate zeroed floats, aligned for the widest SIMD vectors."""
        cdef uintptr_t start = <uintptr_t>self.pool.alloc(count + GROUP, sizeof(float))
        return <float*>(start + -start % (GROUP * sizeof(float)))

    cdef KeyValueCache* memories(self, int count) except NULL:
        cdef KeyValueCache* memories = <KeyValueCache*>self.pool.alloc(count, sizeof(KeyValueCache))
        cdef int i
        for i in range(count):
            memories[i] = KeyValueCache(self.floats(self.padded * self.width), self.floats(self.padded * self.width))
        return memories

    cdef void multiply(
        self, const Matrix* matrix, const float* given, int count, float* out, Ending ending
    ) noexcept nogil:
        self.kernels.multiply(matrix, given, count, out, ending, self.bytes)
        self.multiplications += <long long>count * matrix.inputs * matrix.outputs
        self.unpaid += <long long>count * matrix.inputs * matrix.outputs

    cdef void store_keys(self, const float* key, int width, int item, float* keys) noexcept nogil:
        cdef int i
        keys += item // GROUP * GROUP * width + item % GROUP
        for i in range(width):
            keys[i * GROUP] = key[i]

    cdef void memorize(self, const BlockWeights* block, int first, int count, KeyValueCache cache) noexcept nogil:
        cdef int row, head, given, stored
        self.multiply(&block.key, self.normed, count, self.asked, STORE)
        self.multiply(&block.value, self.normed, count, self.wide, STORE)
        for head in range(self.width // HEAD_WIDTH):
            for row in range(count):
                given, stored = row * self.width + head * HEAD_WIDTH, head * self.padded * HEAD_WIDTH
                self.store_keys(self.asked + given, HEAD_WIDTH, first + row, cache.keys + stored)
                stored += (first + row) * HEAD_WIDTH
                memcpy(cache.values + stored, self.wide + given, HEAD_WIDTH * sizeof(float))

    cdef void apply(self, const BlockWeights* block, KeyValueCache cache, float* vectors, int count) noexcept nogil:
        cdef int row, head, item, stored
        cdef const float* biases
        cdef const pair_t* pairs
        cdef float* query  # overwritten by the attention's result
        self.kernels.normalize(vectors, count, self.width, self.normed)
        self.multiply(&block.query, self.normed, count, self.asked, STORE)
        for head in range(self.width // HEAD_WIDTH):
            for row in range(count):
                query, stored = self.asked + row * self.width + head * HEAD_WIDTH, head * self.padded * HEAD_WIDTH
                biases, pairs = block.biases + head * PAIRS, self.pairs + row * self.padded
                for item in range(self.padded):
                    self.biases[item] = biases[pairs[item]]
                self.kernels.attention_scores(
                    query, HEAD_WIDTH, cache.keys + stored, self.biases, self.padded, self.scores
                )
                self.kernels.exponentiate(self.scores, self.padded, self.scores)
                self.kernels.weighted_sum(self.scores, cache.values + stored, self.items, query)
        self.unpaid += <long long>FLOAT_COST * 2 * count * self.padded * self.width
        self.multiply(&block.mix, self.asked, count, vectors, ADD)
        self.kernels.normalize(vectors, count, self.width, self.normed)
        self.multiply(&block.up, self.normed, count, self.wide, RECTIFY)
        self.multiply(&block.down, self.wide, count, vectors, ADD)

    cdef void pay(self, long long* work) noexcept nogil:
        work[0] -= 1 + self.unpaid // MULTIPLICATIONS_PER_WORK
        self.unpaid = 0
