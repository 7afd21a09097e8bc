"""The network's incremental scorer: for each prefix, it gives the log probability of each remaining form.

    incremental = Decoder(network, bag, weight)

An LSTM reads the prefix, blocks of attention look at what is left in the bag, and the result points at an item.
Prefixes with the same text, as those that differ only in their tags, share a state.

The boundary item ends the sentence, and may be chosen once no required word is left. Its log probability is charged at
the first optional word that is dropped after that, and refunded if a word follows after all. If the boundary has -2 and
`the` has -0.5, a drop costs 2; after it the end and further drops cost nothing, and `the` gains 1.5.
"""

from libc.math cimport INFINITY, log
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from linearize.core._memory cimport resize
from linearize.encoding._bag cimport Bag, Token
from linearize.scoring._incremental cimport DROP_COLUMN, END_COLUMN, IncrementalScorer, Step

from ._encoder cimport BOUNDARY, NO_ITEM, Encoder
from ._kernels cimport ADD, GROUP, MAX_BATCH, STORE
from ._layers cimport Layers
from ._network cimport Network, add_row

cdef enum:
    NO_STATE = -1


cdef struct DecoderState:
    int column           # the column that led to this state; an item's column is END_COLUMN + item
    int sibling          # another state that extends the same one, or NO_STATE
    int child            # the latest state that extends this one, or NO_STATE
    int required         # words that have yet to be placed
    int forms            # the number of forms that are left, required or not
    float* output        # the LSTM's output; `cell` is its cell state
    float* cell
    const float* source  # the output that the LSTM continues from: the previous state's, until the form is read
    float* mask          # by item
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
    cdef Encoder encoder
    cdef Layers layers
    cdef float weight
    cdef Generation old, fresh
    cdef int scored             # how many prefixes of this step are scored
    cdef float* outputs         # the LSTM outputs of a batch, concatenated
    cdef int* duplicate_counts  # by item

    def __init__(self, Network network not None, Bag bag not None, float weight):
        self.network, self.encoder, self.weight = network, Encoder(network, bag), weight
        self.layers = self.encoder.layers
        self.outputs = self.layers.floats(MAX_BATCH * network.state)
        self.duplicate_counts = <int*>self.layers.pool.alloc(self.encoder.targets, sizeof(int))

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
        return 2 * self.network.state + 2 * self.layers.padded + GROUP

    cdef void score_batch(self, Step* step, long long* work) noexcept nogil:
        """Score the next prefixes, as many as make a batch for the network."""
        cdef DecoderState* batch[MAX_BATCH]
        cdef DecoderState* state
        cdef int prefix, column, known, count = 0, first = self.scored
        while self.scored < step.count and count < MAX_BATCH and work[0] > 0:
            known = self.fresh.count
            state = self.find_state(self.scored, step.parents[self.scored], step.columns[self.scored])
            if self.fresh.count > known and state.column != DROP_COLUMN and state.forms + (not state.required) > 1:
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
            for column in range(END_COLUMN + self.encoder.targets):
                step.scores[<size_t>prefix * step.width + column] += self.weight * state.scores[column]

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
        state.output = self.fresh.numbers + self.fresh.count * self.state_size()
        state.cell = state.output + self.network.state
        state.mask = state.cell + self.network.state
        state.scores = state.mask + self.layers.padded
        state.child, state.source = NO_STATE, before.output if before else state.output
        if before:
            memcpy(state.output, before.output, size)
            state.column, state.required, state.forms = column, before.required, before.forms
            state.sibling, before.child = before.child, self.fresh.count
            if column == DROP_COLUMN:
                for column in range(END_COLUMN + self.encoder.targets):
                    state.scores[column] -= before.scores[DROP_COLUMN]
            else:
                self.remove(state, self.encoder.items[column - END_COLUMN].token)
        else:
            memset(state.output, 0, size)
            memcpy(state.mask, self.encoder.mask, self.layers.padded * sizeof(float))
            state.column = END_COLUMN + BOUNDARY
            state.required, state.forms = self.encoder.bag.required, self.encoder.bag.form_count
        self.fresh.count += 1

    cdef void remove(self, DecoderState* state, const Token* token) noexcept nogil:
        cdef int form, item
        for form in range(token.form_count):
            item = 1 + token.forms[form].form_id
            while item != NO_ITEM:
                state.mask[item] = -INFINITY
                item = self.encoder.items[item].following
        state.required -= not token.optional
        state.forms -= token.form_count
        memset(state.scores, 0, (END_COLUMN + self.encoder.targets) * sizeof(float))

    cdef void read_forms(self, DecoderState** batch, int count) noexcept nogil:
        """Run each state's form through its LSTM, and start its vector from the form's last word."""
        cdef DecoderState* reading[MAX_BATCH]
        cdef int items[MAX_BATCH]
        cdef int products[MAX_BATCH]
        cdef int row, item, left = count, size = self.network.state, gates = self.network.gates_of_state.outputs
        for row in range(count):
            item = items[row] = batch[row].column - END_COLUMN
            while self.encoder.items[item].following != NO_ITEM:
                item = self.encoder.items[item].following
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
                reading[left], items[left] = reading[row], self.encoder.items[items[row]].following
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
        cdef float* masks[MAX_BATCH]
        cdef int row, block, size = self.network.state
        for row in range(count):
            masks[row] = batch[row].mask
            add_row(&self.network.counts, min(batch[row].required, self.network.max_count), self.vector(row))
            memcpy(self.outputs + row * size, batch[row].output, size * sizeof(float))
        self.layers.multiply(&self.network.state_projection, self.outputs, count, self.layers.vectors, ADD)
        for block in range(self.network.decoder_blocks):
            self.layers.apply(
                &self.network.decoder[block], self.encoder.memories[block], masks, self.layers.vectors, count
            )
        self.layers.kernels.normalize(self.layers.vectors, count, self.layers.width, self.layers.vectors)
        for row in range(count):
            self.score_items(batch[row], self.vector(row))

    cdef void score_items(self, DecoderState* state, const float* query) noexcept nogil:
        """Take a softmax over the available targets, in which duplicates pool their probability. The others score 0."""
        cdef float* scores = state.scores + END_COLUMN
        cdef int item, duplicates, targets = self.encoder.targets, padded = self.layers.padded
        cdef double total = 0
        self.layers.kernels.attention_scores(query, self.layers.width, self.encoder.keys, state.mask, padded, scores)
        for item in range(targets, padded):
            scores[item] = -INFINITY
        if state.required:
            scores[BOUNDARY] = -INFINITY
        cdef float normalizer = self.layers.kernels.exponentiate(scores, padded, self.layers.scores)
        memset(self.duplicate_counts, 0, targets * sizeof(int))
        for item in range(targets):
            total += self.layers.scores[item]
            self.duplicate_counts[self.encoder.items[item].duplicate] += scores[item] > -INFINITY
        normalizer += log(total)
        for item in range(targets):
            duplicates = self.duplicate_counts[self.encoder.items[item].duplicate]
            if scores[item] == -INFINITY:
                scores[item] = 0
            else:
                scores[item] += (log(duplicates) if duplicates > 1 else 0) - normalizer
        state.scores[DROP_COLUMN] = scores[BOUNDARY]

    cdef inline float* vector(self, int row) noexcept nogil:
        return self.layers.vectors + row * self.layers.width
