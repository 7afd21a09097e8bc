"""Encodes the bag once per sentence: attention blocks without positions, then all that depends on one word alone.

    encoder = Encoder(network, items)
    while not encoder.advance(&work): ...

Words that may be inserted are not in the bag. Each has a learnt vector in place of the one that the blocks would give.
"""

from libc.string cimport memcpy, memset

from ._features cimport Rows
from ._kernels cimport ADD, MAX_BATCH, STORE
from ._layers cimport pad
from ._network cimport add_row


cdef class Encoder:
    def __init__(self, Network network not None, Items items not None):
        cdef int count = items.count + len(items.offered)
        self.network, self.items, self.layers = network, items, Layers(network, items.count, items.pointable)
        self.offered = <int*>self.layers.pool.alloc(len(items.offered) + 1, sizeof(int))
        for index, word in enumerate(items.offered):
            self.offered[index] = word
        self.vectors = self.layers.floats(items.count * network.width)
        self.passing = self.layers.memories(2)
        self.gates = self.layers.floats(count * network.gates_of_word.outputs)
        self.last_word_projections = self.layers.floats(count * network.width)
        self.keys = self.layers.floats(pad(items.pointable) * network.width)
        self.memories = self.layers.memories(network.decoder_blocks)

    cdef bint advance(self, long long* work) noexcept nogil:
        """Encode until the work is spent; return whether the whole bag is encoded."""
        cdef float* vectors
        cdef int row, block, count, blocks = self.network.encoder_blocks
        while self.stage <= blocks and work[0] > 0:
            count = min(<int>MAX_BATCH, self.items.count - self.done)
            vectors = self.vectors + self.done * self.network.width
            if self.stage:
                for row in range(count):
                    self.items.relate(self.done + row, self.layers.pairs_of(row))
                block = self.stage - 1
                self.layers.apply(&self.network.encoder[block], self.passing[block % 2], vectors, count)
            else:
                self.embed(self.done, count)
            self.network.kernels.normalize(vectors, count, self.network.width, self.layers.normed)
            if self.stage < blocks:
                self.layers.memorize(&self.network.encoder[self.stage], self.done, count, self.passing[self.stage % 2])
            else:
                self.hand_over(self.done, count)
                for block in range(self.network.decoder_blocks):
                    self.layers.memorize(&self.network.decoder[block], self.done, count, self.memories[block])
            self.done += count
            if self.done == self.items.count:
                self.stage, self.done = self.stage + 1, 0
            if self.stage > blocks:
                self.offer()
            self.layers.pay(work)
        return self.stage > blocks

    cdef void embed(self, int first, int count) noexcept nogil:
        cdef int item, row, width = self.network.embeddings.width
        cdef float* sums = self.layers.wide
        cdef const Rows* rows
        memset(sums, 0, count * width * sizeof(float))
        for item in range(count):
            rows = &self.items.items[first + item].rows
            for row in rows.rows[:rows.count]:
                add_row(&self.network.embeddings, row, sums + item * width)
        self.network.kernels.normalize(sums, count, width, sums)
        self.layers.multiply(&self.network.widen, sums, count, self.vectors + first * self.network.width, STORE)

    cdef void hand_over(self, int first, int count) noexcept nogil:
        """Make the decoder's tables from the finished vectors, which are in `layers.normed`."""
        cdef int item, pointed, width = self.network.width, gates = self.network.gates_of_word.outputs
        cdef const float* normed = self.layers.normed
        for item in range(first, first + count):
            memcpy(self.gates + item * gates, self.network.gate_biases, gates * sizeof(float))
        self.layers.multiply(&self.network.gates_of_word, normed, count, self.gates + first * gates, ADD)
        self.layers.multiply(&self.network.last, normed, count, self.last_word_projections + first * width, STORE)
        self.layers.multiply(&self.network.target, normed, count, self.layers.asked, STORE)
        for item in range(first, first + count):
            if not self.items.targets <= item < self.items.count:
                pointed = item if item < self.items.count else item - self.items.count + self.items.targets
                self.layers.store_keys(self.layers.asked + (item - first) * width, width, pointed, self.keys)

    cdef void offer(self) noexcept nogil:
        cdef int row, count, first = 0, width = self.network.width, total = self.items.pointable - self.items.targets
        while first < total:
            count = min(<int>MAX_BATCH, total - first)
            memset(self.layers.normed, 0, count * width * sizeof(float))
            for row in range(count):
                add_row(&self.network.insertable, self.offered[first + row], self.layers.normed + row * width)
            self.network.kernels.normalize(self.layers.normed, count, width, self.layers.normed)
            self.hand_over(self.items.count + first, count)
            first += count
