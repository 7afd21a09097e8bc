"""Encodes the bag once per sentence: attention blocks without positions, then all that depends on one word alone.

    encoder = Encoder(network, items)
    while not encoder.advance(&work): ...

Words that may be inserted are not in the bag. Each has a learnt vector in place of the one that the blocks would give.

A product with few vectors mostly waits for its weights. So short bags that a thread sets up in a row, as it does for
a block of sentences, are encoded in one batch when the first of them is needed. No result depends on the batch.
"""

from cpython.ref cimport PyObject
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from linearize.core._memory cimport resize
from ._features cimport Rows
from ._kernels cimport GROUP, MAX_BATCH, STORE, pad
from ._layers cimport aligned, store_key
from ._network cimport add_row

import threading
import weakref

cdef object thread = threading.local()  # Its `latest` refers to the last encoder that this thread made.

cdef enum:
    PASSING = 2  # the number of caches for the encoder's own blocks


# Items of one bag or several, which go through the layers together.
cdef struct Batch:
    int rows, count  # of items, and of bags
    int first        # the item with which each bag's span begins
    PyObject* encoders[MAX_BATCH]
    Span spans[MAX_BATCH]


cdef class Encoder:
    def __init__(self, Network network not None, Items items not None):
        self.network, self.items, self.layers = network, items, Layers(network, max(items.count, items.pointable))
        self.offered = <int*>items.pool.alloc(len(items.offered) + 1, sizeof(int))
        for index, word in enumerate(items.offered):
            self.offered[index] = word
        cdef Encoder latest = thread.latest() if hasattr(thread, "latest") else None
        self.spare = MAX_BATCH - items.count
        if latest is not None and latest.network is network and not latest.stage and latest.spare >= items.count:
            latest.follower, self.spare = self, latest.spare - items.count
        thread.latest = weakref.ref(self)

    def __dealloc__(self):
        free(self.memory)

    cdef void close(self) noexcept nogil:
        """Free the memory once the decoder is done, for the next sentence to use."""
        free(self.memory)
        self.memory = NULL
        self.layers.close()

    cdef Span decoder_span(self, int block, int count) noexcept nogil:
        return Span(0, count, self.items.count, cache_of(self, PASSING + block))

    cdef bint advance(self, long long* work) except -1 nogil:
        """Encode until the work is spent; return whether the whole bag is encoded."""
        self.layers.open()
        while self.stage <= self.network.encoder_blocks and work[0] > 0:
            if self.items.count <= MAX_BATCH:
                encode_together(self)
            else:
                encode_further(self)
            self.layers.pay(work)
        return self.stage > self.network.encoder_blocks


cdef inline float* cache_of(Encoder encoder, int number) noexcept nogil:
    return encoder.caches + 2 * <size_t>number * pad(encoder.items.count) * encoder.network.width


cdef int allocate(Encoder encoder) except -1 nogil:
    """The keys of the padding take part in products, so all keys start as zeros."""
    cdef size_t width = encoder.network.width, gates = encoder.network.gates_of_word.outputs
    cdef size_t items = encoder.items.count
    cdef size_t read = items + encoder.items.pointable - encoder.items.targets
    cdef size_t attended = pad(items) * width, pointed = pad(encoder.items.pointable) * width
    cdef int cache, caches = PASSING + encoder.network.decoder_blocks
    if encoder.memory == NULL:
        resize(
            &encoder.memory, GROUP + pointed + 2 * caches * attended + read * (gates + width) + items * width,
            sizeof(float),
        )
        encoder.keys = <float*>memset(aligned(encoder.memory), 0, pointed * sizeof(float))
        encoder.caches = encoder.keys + pointed
        encoder.gates = cache_of(encoder, caches)
        encoder.last_word_projections = encoder.gates + read * gates
        encoder.vectors = encoder.last_word_projections + read * width
        for cache in range(caches):
            memset(cache_of(encoder, cache), 0, attended * sizeof(float))
    return 0


cdef int add_items(Batch* batch, Encoder encoder, int count) except -1 nogil:
    batch.encoders[batch.count] = <PyObject*>encoder
    batch.spans[batch.count] = Span(batch.rows, count, encoder.items.count, NULL)
    batch.rows, batch.count = batch.rows + count, batch.count + 1
    return allocate(encoder)


cdef int encode_together(Encoder leader) except -1 nogil:
    """Encode a short bag, and those that follow it."""
    cdef Batch batch
    cdef PyObject* encoder = <PyObject*>leader
    cdef int stage, bag
    batch.rows = batch.count = batch.first = 0
    while encoder != <PyObject*>None and not (<Encoder>encoder).stage:
        add_items(&batch, <Encoder>encoder, (<Encoder>encoder).items.count)
        encoder = <PyObject*>(<Encoder>encoder).follower
    relate(leader.layers, &batch)
    for stage in range(leader.network.encoder_blocks + 1):
        pass_stage(leader.layers, &batch, stage)
    for bag in range(batch.count):
        offer(leader.layers, <Encoder>batch.encoders[bag])
        (<Encoder>batch.encoders[bag]).stage = leader.network.encoder_blocks + 1
    return 0


cdef int encode_further(Encoder encoder) except -1 nogil:
    """Take the next items of a long bag through one stage."""
    cdef Batch batch
    cdef int width = encoder.network.width, left = encoder.items.count - encoder.done
    cdef int batches = (left + MAX_BATCH - 1) // MAX_BATCH
    batch.rows, batch.count, batch.first = 0, 0, encoder.done
    add_items(&batch, encoder, left // batches)
    cdef float* vectors = encoder.vectors + encoder.done * width
    if encoder.stage:
        memcpy(encoder.layers.vectors, vectors, batch.rows * width * sizeof(float))
        encoder.layers.take_normed(vectors, batch.rows)
        relate(encoder.layers, &batch)
    pass_stage(encoder.layers, &batch, encoder.stage)
    memcpy(vectors, encoder.layers.vectors, batch.rows * width * sizeof(float))
    encoder.done += batch.rows
    if encoder.done == encoder.items.count:
        encoder.stage, encoder.done = encoder.stage + 1, 0
    if encoder.stage > encoder.network.encoder_blocks:
        offer(encoder.layers, encoder)
    return 0


cdef void relate(Layers layers, const Batch* batch) noexcept nogil:
    cdef int bag, item, row
    for bag in range(batch.count):
        for item in range(batch.spans[bag].count):
            row = batch.spans[bag].row + item
            (<Encoder>batch.encoders[bag]).items.relate(batch.first + item, layers.pairs_of(row))


cdef void pass_stage(Layers layers, Batch* batch, int stage) noexcept nogil:
    """Embed the items, or put them through a block; then store what the next block, or the decoder, needs of them."""
    cdef int block
    if stage:
        use_caches(batch, (stage - 1) % PASSING)
        layers.apply(&layers.network.encoder[stage - 1], batch.spans, batch.count)
    else:
        embed(layers, batch)
    layers.take_normed(layers.vectors, batch.rows)
    if stage < layers.network.encoder_blocks:
        layers.project_keys(&layers.network.encoder[stage])
        memorize(layers, batch, stage % PASSING)
        return
    hand_over(layers, batch)
    for block in range(layers.network.decoder_blocks):
        layers.project_keys(&layers.network.decoder[block])
        memorize(layers, batch, PASSING + block)


cdef void use_caches(Batch* batch, int number) noexcept nogil:
    cdef int bag
    for bag in range(batch.count):
        batch.spans[bag].cache = cache_of(<Encoder>batch.encoders[bag], number)


cdef void memorize(Layers layers, Batch* batch, int cache) noexcept nogil:
    cdef int bag
    use_caches(batch, cache)
    for bag in range(batch.count):
        layers.memorize(batch.spans[bag], batch.first)


cdef void embed(Layers layers, const Batch* batch) noexcept nogil:
    cdef int bag, item, row, width = layers.network.embeddings.width
    cdef const Rows* rows
    memset(layers.wide, 0, batch.rows * width * sizeof(float))
    for bag in range(batch.count):
        for item in range(batch.spans[bag].count):
            rows = &(<Encoder>batch.encoders[bag]).items.items[batch.first + item].rows
            for row in rows.rows[:rows.count]:
                add_row(&layers.network.embeddings, row, layers.wide + (batch.spans[bag].row + item) * width)
    layers.kernels.normalize(layers.wide, batch.rows, width, layers.wide)
    layers.take(layers.wide, batch.rows, width)
    layers.multiply(&layers.network.widen, layers.vectors, STORE)


cdef void hand_over(Layers layers, const Batch* batch) noexcept nogil:
    """Make the decoder's tables from the finished vectors, which have been taken."""
    cdef int bag, item
    layers.multiply(&layers.network.gates_of_word, layers.wide, STORE)
    layers.multiply(&layers.network.last, layers.normed, STORE)
    layers.multiply(&layers.network.target, layers.asked, STORE)
    for bag in range(batch.count):
        for item in range(batch.spans[bag].count):
            keep_item(layers, batch.spans[bag].row + item, <Encoder>batch.encoders[bag], batch.first + item)


cdef void keep_item(Layers layers, int row, Encoder encoder, int item) noexcept nogil:
    cdef int gate, width = layers.width, gates = layers.network.gates_of_word.outputs
    cdef const float* biases = layers.network.gate_biases
    cdef const float* products = layers.wide + row * gates
    cdef float* sums = encoder.gates + item * gates
    for gate in range(gates):
        sums[gate] = products[gate] + biases[gate]
    memcpy(encoder.last_word_projections + item * width, layers.normed + row * width, width * sizeof(float))
    if not encoder.items.targets <= item < encoder.items.count:
        item -= encoder.items.count - encoder.items.targets if item >= encoder.items.count else 0
        store_key(layers.asked + row * width, width, item, encoder.keys)


cdef void offer(Layers layers, Encoder encoder) noexcept nogil:
    cdef int row, width = layers.width, first = 0, total = encoder.items.pointable - encoder.items.targets
    cdef Batch batch
    batch.count, batch.encoders[0], batch.spans[0].row = 1, <PyObject*>encoder, 0
    while first < total:
        batch.first, batch.spans[0].count = encoder.items.count + first, min(<int>MAX_BATCH, total - first)
        memset(layers.vectors, 0, batch.spans[0].count * width * sizeof(float))
        for row in range(batch.spans[0].count):
            add_row(&layers.network.insertable, encoder.offered[first + row], layers.vectors + row * width)
        layers.take_normed(layers.vectors, batch.spans[0].count)
        hand_over(layers, &batch)
        first += batch.spans[0].count
