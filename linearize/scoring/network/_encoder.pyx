"""Encodes the bag once per sentence: attention blocks without positions, then all that depends on one word alone.

    encoder = Encoder(network, bag)
    while not encoder.advance(&work): ...

The items are the boundary, the first word of each form, and then the other words of phrases. So the bag
{"the cat", "sat" or "sits"} has five, of which four are targets: boundary, the, sat, sits; cat.
"""

from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from linearize.encoding._bag cimport edge_word

from ._kernels cimport ADD, MAX_BATCH, STORE
from ._network cimport add_row

cdef int MAX_ITEMS = 2048  # long phrases lose words from their middle to keep the item count near this limit


cdef class Encoder:
    def __init__(self, Network network not None, Bag bag not None):
        cdef int token, form, item, longest = max(2, MAX_ITEMS // bag.form_count)
        cdef int count = 1
        for token in range(bag.length):
            for form in range(bag.tokens[token].form_count):
                count += min(bag.tokens[token].forms[form].part_count or 1, longest)
        self.bag, self.network, self.targets = bag, network, 1 + bag.form_count
        self.layers = Layers(network, count)
        self.items = <EncoderItem*>self.layers.pool.alloc(count, sizeof(EncoderItem))
        self.list_items(longest)
        self.mask = self.layers.floats(self.layers.padded)
        for item in range(count, self.layers.padded):
            self.mask[item] = -INFINITY
        self.vectors = self.layers.floats(count * network.width)
        self.passing = self.layers.memories(2)
        self.gates = self.layers.floats(count * network.gates_of_word.outputs)
        self.last_word_projections = self.layers.floats(count * network.width)
        self.keys = self.layers.floats(self.layers.padded * network.width)
        self.memories = self.layers.memories(network.decoder_blocks)

    cdef int list_items(self, int longest) except -1:
        cdef const Token* token
        cdef const Token* form
        cdef int i, j, part, item, spare = self.targets
        duplicates = {}
        self.items[BOUNDARY] = EncoderItem(NULL, NULL, NO_ITEM, BOUNDARY)
        for i in range(self.bag.length):
            token = &self.bag.tokens[i]
            for j in range(token.form_count):
                form = &token.forms[j]
                item = 1 + form.form_id
                duplicate = duplicates.setdefault((form.text, token.optional, token.form_count > 1), item)
                self.items[item] = EncoderItem(edge_word(form, 0), token, NO_ITEM, duplicate)
                for part in range(max(1, form.part_count - longest + 1), form.part_count):
                    self.items[spare] = EncoderItem(&form.parts[part], token, NO_ITEM, spare)
                    self.items[item].following = spare
                    item, spare = spare, spare + 1
        return 0

    cdef bint advance(self, long long* work) noexcept nogil:
        """Encode until the work is spent; return whether the whole bag is encoded."""
        cdef float* masks[MAX_BATCH]
        cdef float* vectors
        cdef int count, blocks = self.network.encoder_blocks
        for count in range(MAX_BATCH):
            masks[count] = self.mask
        while self.stage <= blocks and work[0] > 0:
            count = min(<int>MAX_BATCH, self.layers.items - self.done)
            vectors = self.vectors + self.done * self.network.width
            if self.stage:
                self.layers.apply(
                    &self.network.encoder[self.stage - 1], self.passing[1 - self.stage % 2], masks, vectors, count
                )
            else:
                self.embed(self.done, count)
            self.network.kernels.normalize(vectors, count, self.network.width, self.layers.normed)
            if self.stage < blocks:
                self.layers.memorize(&self.network.encoder[self.stage], self.done, count, self.passing[self.stage % 2])
            else:
                self.hand_over(self.done, count)
            self.layers.pay(work)
            self.done += count
            if self.done == self.layers.items:
                self.stage, self.done = self.stage + 1, 0
        return self.stage > blocks

    cdef void embed(self, int first, int count) noexcept nogil:
        cdef int row, width = self.network.embeddings.width
        cdef float* sums = self.layers.wide
        cdef float* total
        cdef const EncoderItem* item
        memset(sums, 0, count * width * sizeof(float))
        for row in range(count):
            item, total = &self.items[first + row], sums + row * width
            if item.word:
                self.network.embed(&item.word.spelling, item.token.optional, item.token.form_count > 1, total)
            else:
                add_row(&self.network.embeddings, self.network.boundary, total)
        self.network.kernels.normalize(sums, count, width, sums)
        self.layers.multiply(&self.network.widen, sums, count, self.vectors + first * self.network.width, STORE)

    cdef void hand_over(self, int first, int count) noexcept nogil:
        """Make the decoder's tables from the finished vectors, which are in `layers.normed`."""
        cdef int row, block, width = self.network.width, gates = self.network.gates_of_word.outputs
        cdef const float* normed = self.layers.normed
        for row in range(first, first + count):
            memcpy(self.gates + row * gates, self.network.gate_biases, gates * sizeof(float))
        self.layers.multiply(&self.network.gates_of_word, normed, count, self.gates + first * gates, ADD)
        self.layers.multiply(&self.network.last, normed, count, self.last_word_projections + first * width, STORE)
        self.layers.multiply(&self.network.target, normed, count, self.layers.asked, STORE)
        for row in range(count):
            self.layers.store_keys(self.layers.asked + row * width, width, first + row, self.keys)
        for block in range(self.network.decoder_blocks):
            self.layers.memorize(&self.network.decoder[block], first, count, self.memories[block])
