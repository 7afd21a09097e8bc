from linearize.scoring._incremental cimport IncrementalScorer, Step

from ._encoder cimport Encoder
from ._items cimport Items, Placement
from ._kernels cimport MAX_BATCH
from ._layers cimport Layers
from ._network cimport Network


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


# A state in the batch that waits to point. It needs nothing more of the state, so a batch may span several steps.
cdef struct Query:
    bint may_end
    float* scores  # by item: where they are wanted


cdef class Decoder(IncrementalScorer):
    cdef Network network
    cdef readonly Items items
    cdef Encoder encoder
    cdef Layers layers
    cdef float weight
    cdef Generation old, fresh
    cdef int scored             # how many prefixes of this step are scored
    cdef Query queries[MAX_BATCH]
    cdef int waiting            # the number of queries
    cdef float* outputs         # their LSTM outputs, concatenated
    cdef int* duplicate_counts  # by item
    cdef void close(self) noexcept nogil
    cdef int make_room(self, int count) except -1 nogil
    cdef size_t state_size(self) noexcept nogil
    cdef void score_batch(self, Step* step, long long* work) noexcept nogil
    cdef bint has_choice(self, const DecoderState* state) noexcept nogil
    cdef DecoderState* find_state(self, int prefix, int parent, int column) noexcept nogil
    cdef void add_state(self, DecoderState* before, int column) noexcept nogil
    cdef void read_forms(self, DecoderState** batch, int count) noexcept nogil
    cdef void recur(self, DecoderState** batch, int count, int* products) noexcept nogil
    cdef void ask(self, const DecoderState* state, float* scores) noexcept nogil
    cdef void point(self) noexcept nogil
    cdef void bias_pointer(self, int row, float* biases) noexcept nogil
    cdef void score_items(self, float* logits, float* scores) noexcept nogil
