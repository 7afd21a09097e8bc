"""The network's incremental scorer: for each prefix, it gives the log probability of each remaining form.

    incremental = Decoder(network, items, weight)

An LSTM reads the prefix, blocks of attention look at the bag, and the result points at an item.
The words that may be inserted have the columns after those of the forms.
Prefixes with the same text, as those that differ only in their tags, share a state.

The boundary item ends the sentence, and may be chosen once no required word is left. Its log probability is charged at
the first optional word that is dropped after that, and refunded if a word follows after all. If the boundary has -2 and
`the` has -0.5, a drop costs 2; after it the end and further drops cost nothing, and `the` gains 1.5.
"""

from libc.math cimport INFINITY, log, sqrtf
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from linearize.core._memory cimport resize
from linearize.scoring._incremental cimport DROP_COLUMN, END_COLUMN, IncrementalScorer, Step

from ._encoder cimport Encoder
from ._items cimport BOUNDARY, LEFT, NO_ITEM, Items, Placement, item_of, next_word
from ._kernels cimport ADD, GROUP, MAX_BATCH, STORE
from ._layers cimport Layers, pad
from ._network cimport Network, add_row
from ._pairs cimport weigh_pair

cdef enum:
    NO_STATE = -1


cdef struct DecoderState:
    int column           # the column that led to this state; an item's column is END_COLUMN + item
    int sibling          # another state that extends the same one, or NO_STATE
    int child            # the latest state that extends this one, or NO_STATE
    Placement placement
    float* output        # the LSTM's output; `cell` is its cell state
    float* cell
    const float* source  # the output that the LSTM continues from: the previous state's, until the form is read
    float* scores        # by column


# The states of one step.
cdef struct Generation:
    DecoderState* states
    float* numbers  # the storage that the states point into
    int* of_prefix  # each prefix's state
    int count, room


cdef void release(Generation* generation) noexcept nogil:
    free(generation.states)
    free(generation.numbers)
    free(generation.of_prefix)


cdef class Decoder(IncrementalScorer):
    cdef Network network
    cdef readonly Items items
    cdef Encoder encoder
    cdef Layers layers
    cdef float weight
    cdef Generation old, fresh
    cdef int scored             # how many prefixes of this step are scored
    cdef float* outputs         # the LSTM outputs of a batch, concatenated
    cdef int* duplicate_counts  # by item

    def __init__(self, Network network not None, Items items not None, float weight):
        self.network, self.items, self.encoder, self.weight = network, items, Encoder(network, items), weight
        self.layers = self.encoder.layers
        self.outputs = self.layers.floats(MAX_BATCH * network.state)
        self.duplicate_counts = <int*>self.layers.pool.alloc(items.targets, sizeof(int))

    def __dealloc__(self):
        release(&self.old)
        release(&self.fresh)

    @property
    def multiplications(self):
        """The number of integer multiplications so far."""
        return self.layers.multiplications

    cdef bint score_next(self, Step* step, long long* work) except -1 nogil:
        if not self.encoder.advance(work):
            return False
        if not self.scored:
            self.make_room(step.count)
        while self.scored < step.count:
            if work[0] <= 0:
                return False
            self.score_batch(step, work)
        self.old, self.fresh, self.scored = self.fresh, self.old, 0
        return True

    cdef int make_room(self, int count) except -1 nogil:
        self.fresh.count = 0
        if count > self.fresh.room:
            resize(&self.fresh.states, count, sizeof(DecoderState))
            resize(&self.fresh.numbers, count, self.state_size() * sizeof(float))
            resize(&self.fresh.of_prefix, count, sizeof(int))
            self.fresh.room = count
        return 0

    cdef size_t state_size(self) noexcept nogil:
        return 2 * self.network.state + self.layers.padded + pad(self.items.pointable) + GROUP

    cdef void score_batch(self, Step* step, long long* work) noexcept nogil:
        """Score the next prefixes, as many as make a batch for the network."""
        cdef DecoderState* batch[MAX_BATCH]
        cdef DecoderState* state
        cdef int prefix, column, known, count = 0, first = self.scored
        while self.scored < step.count and count < MAX_BATCH and work[0] > 0:
            known = self.fresh.count
            state = self.find_state(self.scored, step.parents[self.scored], step.columns[self.scored])
            if self.fresh.count > known and state.column != DROP_COLUMN and self.count_moves(state) > 1:
                batch[count] = state
                count += 1
            self.scored += 1
            work[0] -= 1 + self.layers.items // 4
        if count:
            self.read_forms(batch, count)
            self.point(batch, count)
            self.layers.pay(work)
        for prefix in range(first, self.scored):
            state = &self.fresh.states[self.fresh.of_prefix[prefix]]
            for column in range(END_COLUMN + self.items.pointable):
                step.scores[<size_t>prefix * step.width + column] += self.weight * state.scores[column]

    cdef int count_moves(self, const DecoderState* state) noexcept nogil:
        return state.placement.forms + (not state.placement.required) + self.items.pointable - self.items.targets

    cdef DecoderState* find_state(self, int prefix, int parent, int column) noexcept nogil:
        cdef DecoderState* before = &self.old.states[self.old.of_prefix[parent]] if parent >= 0 else NULL
        cdef int index = before.child if before else NO_STATE
        while index != NO_STATE and self.fresh.states[index].column != column:
            index = self.fresh.states[index].sibling
        if index == NO_STATE:
            index = self.fresh.count
            self.add_state(before, column)
        self.fresh.of_prefix[prefix] = index
        return &self.fresh.states[index]

    cdef void add_state(self, DecoderState* before, int column) noexcept nogil:
        """Add the state after `before`. Its scores are already final after a drop, or if only one move is left."""
        cdef DecoderState* state = &self.fresh.states[self.fresh.count]
        cdef size_t size = self.state_size() * sizeof(float)
        cdef int* places
        state.output = self.fresh.numbers + self.fresh.count * self.state_size()
        state.cell = state.output + self.network.state
        state.placement.places = <int*>(state.cell + self.network.state)
        state.scores = state.cell + self.network.state + self.layers.padded
        state.child, state.source = NO_STATE, before.output if before else state.output
        if before:
            memcpy(state.output, before.output, size)
            places, state.placement = state.placement.places, before.placement
            state.column, state.placement.places = column, places
            state.sibling, before.child = before.child, self.fresh.count
            if column == DROP_COLUMN:
                for column in range(END_COLUMN + self.items.pointable):
                    state.scores[column] -= before.scores[DROP_COLUMN]
            else:
                self.items.place(&state.placement, item_of(self.items, column - END_COLUMN))
                memset(state.scores, 0, (END_COLUMN + self.items.pointable) * sizeof(float))
        else:
            memset(state.output, 0, size)
            self.items.start(&state.placement)
            state.column = END_COLUMN + BOUNDARY
        self.fresh.count += 1

    cdef void read_forms(self, DecoderState** batch, int count) noexcept nogil:
        """Run each state's form through its LSTM, and start its vector from the form's last word."""
        cdef DecoderState* reading[MAX_BATCH]
        cdef int items[MAX_BATCH]
        cdef int products[MAX_BATCH]
        cdef int row, item, left = count, size = self.network.state, gates = self.network.gates_of_state.outputs
        for row in range(count):
            item = items[row] = item_of(self.items, batch[row].column - END_COLUMN)
            while next_word(self.items, item) != NO_ITEM:
                item = next_word(self.items, item)
            memcpy(
                self.vector(row), self.encoder.last_word_projections + item * self.layers.width,
                self.layers.width * sizeof(float)
            )
        memcpy(reading, batch, count * sizeof(DecoderState*))
        while left:
            self.recur(reading, left, products)
            count, left = left, 0
            for row in range(count):
                self.layers.kernels.lstm_step(
                    self.encoder.gates + items[row] * gates, self.layers.wide + products[row] * gates, size,
                    reading[row].cell, reading[row].output,
                )
                reading[row].source = reading[row].output
                reading[left], items[left] = reading[row], next_word(self.items, items[row])
                left += items[left] != NO_ITEM

    cdef void recur(self, DecoderState** batch, int count, int* products) noexcept nogil:
        """Compute the recurrent product once per distinct source. `products` gets each state's `layers.wide` row."""
        cdef int row, first, distinct = 0, size = self.network.state
        for row in range(count):
            first = 0
            while batch[first].source != batch[row].source:
                first += 1
            products[row] = products[first] if first < row else distinct
            if first == row:
                memcpy(self.outputs + distinct * size, batch[row].source, size * sizeof(float))
                distinct += 1
        self.layers.multiply(&self.network.gates_of_state, self.outputs, distinct, self.layers.wide, STORE)

    cdef void point(self, DecoderState** batch, int count) noexcept nogil:
        cdef int row, block, required, size = self.network.state
        for row in range(count):
            self.items.survey(&batch[row].placement, self.layers.pairs_of(row))
            required = min(batch[row].placement.required, self.network.max_count)
            add_row(&self.network.counts, required, self.vector(row))
            memcpy(self.outputs + row * size, batch[row].output, size * sizeof(float))
        self.layers.multiply(&self.network.state_projection, self.outputs, count, self.layers.vectors, ADD)
        for block in range(self.network.decoder_blocks):
            self.layers.apply(&self.network.decoder[block], self.encoder.memories[block], self.layers.vectors, count)
        self.layers.kernels.normalize(self.layers.vectors, count, self.layers.width, self.layers.vectors)
        self.layers.multiply(&self.network.pair_gate, self.layers.vectors, count, self.layers.wide, STORE)
        for row in range(count):
            self.bias_pointer(&batch[row].placement, row)
            self.score_items(batch[row].scores + END_COLUMN, self.vector(row))
            batch[row].scores[DROP_COLUMN] = batch[row].scores[END_COLUMN]

    cdef void bias_pointer(self, const Placement* placement, int row) noexcept nogil:
        """Fill `layers.biases` with what the gate makes of each pair, and close what cannot come next."""
        cdef const float* weights = self.layers.wide + row * self.network.pair_gate.outputs
        cdef float* biases = self.layers.biases
        cdef float scale = 1 / sqrtf(self.layers.width)
        cdef int item
        for item in range(pad(self.items.pointable)):
            if item < self.items.targets and placement.places[item] == LEFT:
                biases[item] = scale * weigh_pair(weights, self.layers.pairs_of(row)[item])
            else:
                biases[item] = 0 if self.items.targets <= item < self.items.pointable else -INFINITY
        if placement.required:
            biases[BOUNDARY] = -INFINITY

    cdef void score_items(self, float* scores, const float* query) noexcept nogil:
        """Take a softmax over what may come next, in which duplicates pool their probability. The rest scores 0."""
        cdef int item, duplicates, targets = self.items.targets, padded = pad(self.items.pointable)
        cdef double total = 0
        self.layers.kernels.attention_scores(
            query, self.layers.width, self.encoder.keys, self.layers.biases, padded, scores
        )
        cdef float normalizer = self.layers.kernels.exponentiate(scores, padded, self.layers.scores)
        for item in range(self.items.pointable):
            total += self.layers.scores[item]
        normalizer += log(total)
        memset(self.duplicate_counts, 0, targets * sizeof(int))
        for item in range(targets):
            self.duplicate_counts[self.items.items[item].duplicate] += scores[item] > -INFINITY
        for item in range(self.items.pointable):
            duplicates = self.duplicate_counts[self.items.items[item].duplicate] if item < targets else 1
            if scores[item] == -INFINITY:
                scores[item] = 0
            else:
                scores[item] += (log(duplicates) if duplicates > 1 else 0) - normalizer

    cdef inline float* vector(self, int row) noexcept nogil:
        return self.layers.vectors + row * self.layers.width
