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
from linearize.scoring._incremental cimport DROP_COLUMN, END_COLUMN

from ._items cimport BOUNDARY, NO_ITEM, item_of, next_word
from ._kernels cimport ADD, STORE, pad
from ._layers cimport Span
from ._network cimport add_row
from ._pairs cimport is_left, pair_t, weigh_pair

cdef enum:
    NO_STATE = -1


cdef void release(Generation* generation) noexcept nogil:
    free(generation.states)
    free(generation.numbers)
    free(generation.of_prefix)
    memset(generation, 0, sizeof(Generation))


cdef class Decoder(IncrementalScorer):
    def __init__(self, Network network not None, Items items not None, float weight):
        self.network, self.items, self.encoder, self.weight = network, items, Encoder(network, items), weight
        self.layers = self.encoder.layers
        self.duplicate_counts = <int*>items.pool.alloc(items.targets, sizeof(int))

    def __dealloc__(self):
        release(&self.old)
        release(&self.fresh)
        free(self.outputs)

    cdef void close(self) noexcept nogil:
        """Free the memory after the last step, for the next sentence to use."""
        release(&self.old)
        release(&self.fresh)
        free(self.outputs)
        self.outputs = NULL
        self.encoder.close()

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
        if self.outputs == NULL:
            resize(&self.outputs, MAX_BATCH * self.network.state, sizeof(float))
        if count > self.fresh.room:
            resize(&self.fresh.states, count, sizeof(DecoderState))
            resize(&self.fresh.numbers, count, self.state_size() * sizeof(float))
            resize(&self.fresh.of_prefix, count, sizeof(int))
            self.fresh.room = count
        return 0

    cdef size_t state_size(self) noexcept nogil:
        return 2 * self.network.state + pad(self.items.count + END_COLUMN + self.items.pointable)

    cdef void score_batch(self, Step* step, long long* work) noexcept nogil:
        """Score the next prefixes, as many as make a batch for the network."""
        cdef DecoderState* batch[MAX_BATCH]
        cdef DecoderState* state
        cdef int prefix, column, known, count = 0, first = self.scored
        while self.scored < step.count and count < MAX_BATCH and work[0] > 0:
            known = self.fresh.count
            state = self.find_state(self.scored, step.parents[self.scored], step.columns[self.scored])
            if self.fresh.count > known and state.column != DROP_COLUMN and self.has_choice(state):
                batch[count] = state
                count += 1
            self.scored += 1
            work[0] -= 1 + self.items.count // 4
        self.read_forms(batch, count)
        for state in batch[:count]:
            self.ask(state, state.scores + END_COLUMN)
        self.point()
        self.layers.pay(work)
        for state in batch[:count]:
            state.scores[DROP_COLUMN] = state.scores[END_COLUMN]
        for prefix in range(first, self.scored):
            state = &self.fresh.states[self.fresh.of_prefix[prefix]]
            for column in range(END_COLUMN + self.items.pointable):
                step.scores[<size_t>prefix * step.width + column] += self.weight * state.scores[column]

    cdef bint has_choice(self, const DecoderState* state) noexcept nogil:
        return state.placement.forms + (not state.placement.required) + self.items.pointable - self.items.targets > 1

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
        state.scores = state.cell + self.network.state + self.items.count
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
        """Run each state's form through its LSTM."""
        cdef DecoderState* reading[MAX_BATCH]
        cdef int items[MAX_BATCH]
        cdef int products[MAX_BATCH]
        cdef int row, left = count, size = self.network.state, gates = self.network.gates_of_state.outputs
        for row in range(count):
            items[row] = item_of(self.items, batch[row].column - END_COLUMN)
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
                memcpy(self.layers.wide + distinct * size, batch[row].source, size * sizeof(float))
                distinct += 1
        self.layers.take(self.layers.wide, distinct, size)
        self.layers.multiply(&self.network.gates_of_state, self.layers.wide, STORE)

    cdef void ask(self, const DecoderState* state, float* scores) noexcept nogil:
        """Add a state whose form has been read to the batch. Its vector starts from the form's last word."""
        cdef int row = self.waiting, width = self.layers.width, size = self.network.state
        cdef int item = item_of(self.items, state.column - END_COLUMN)
        cdef float* vector = self.layers.vectors + row * width
        while next_word(self.items, item) != NO_ITEM:
            item = next_word(self.items, item)
        memcpy(vector, self.encoder.last_word_projections + item * width, width * sizeof(float))
        add_row(&self.network.counts, min(state.placement.required, self.network.max_count), vector)
        memcpy(self.outputs + row * size, state.output, size * sizeof(float))
        self.items.survey(&state.placement, self.layers.pairs_of(row))
        self.queries[row], self.waiting = Query(not state.placement.required, scores), row + 1

    cdef void point(self) noexcept nogil:
        """Answer the queries of the batch."""
        cdef int row, block, count = self.waiting, width = self.layers.width, padded = pad(self.items.pointable)
        cdef Span span
        if not count:
            return
        self.layers.take(self.outputs, count, self.network.state)
        self.layers.multiply(&self.network.state_projection, self.layers.vectors, ADD)
        for block in range(self.network.decoder_blocks):
            span = self.encoder.decoder_span(block, count)
            self.layers.take_normed(self.layers.vectors, count)
            self.layers.apply(&self.network.decoder[block], &span, 1)
        self.layers.take_normed(self.layers.vectors, count)
        self.layers.multiply(&self.network.pair_gate, self.layers.wide, STORE)
        for row in range(count):
            self.bias_pointer(row, self.layers.scores + row * padded)
        self.layers.kernels.attention_scores(
            self.layers.normed, width, count, width, self.encoder.keys, padded, self.layers.scores
        )
        for row in range(count):
            self.score_items(self.layers.scores + row * padded, self.queries[row].scores)
        self.waiting = 0

    cdef void bias_pointer(self, int row, float* biases) noexcept nogil:
        """Give each item what the gate makes of its pair, and close what cannot come next."""
        cdef const float* weights = self.layers.wide + row * self.network.pair_gate.outputs
        cdef const pair_t* pairs = self.layers.pairs_of(row)
        cdef float scale = 1 / sqrtf(self.layers.width)
        cdef int item
        for item in range(self.items.targets):
            biases[item] = scale * weigh_pair(weights, pairs[item]) if is_left(pairs[item]) else -INFINITY
        for item in range(self.items.targets, pad(self.items.pointable)):
            biases[item] = 0 if item < self.items.pointable else -INFINITY
        if not self.queries[row].may_end:
            biases[BOUNDARY] = -INFINITY

    cdef void score_items(self, float* logits, float* scores) noexcept nogil:
        """Take a softmax over what may come next, in which duplicates pool their probability. The rest scores 0."""
        cdef int item, duplicates, targets = self.items.targets
        cdef double total = 0
        memcpy(scores, logits, self.items.pointable * sizeof(float))
        cdef float normalizer = self.layers.kernels.exponentiate(logits, pad(self.items.pointable), logits)
        for item in range(self.items.pointable):
            total += logits[item]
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
