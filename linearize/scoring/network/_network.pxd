from cymem.cymem cimport Pool
from libc.stdint cimport int8_t, uint8_t, uintptr_t

from ._kernels cimport Kernels, Matrix


# An attention layer and then a ReLU feed-forward layer, each with a residual connection.
cdef struct BlockWeights:
    Matrix query, key, value, mix, up, down
    float* biases  # [head, pair]: added to the attention scores


cdef struct Embeddings:
    const int8_t* weights  # [row, width], for the common rows
    const uint8_t* rare    # [row, width / 2], for the others, as embeddings.py packs them
    const float* scales    # by row
    size_t common
    int width


cdef class Network:
    cdef Pool pool
    cdef list arrays  # keeps alive the arrays that the pointers below point into
    cdef const Kernels* kernels
    cdef public bint skips_attention  # for timing the rest alone; the scores then mean nothing
    cdef int max_count
    cdef int width, state, widest, encoder_blocks, decoder_blocks
    cdef Embeddings embeddings, counts, insertable
    cdef BlockWeights* encoder
    cdef BlockWeights* decoder
    cdef Matrix widen, gates_of_word, gates_of_state, state_projection, last, target
    cdef Matrix pair_gate  # gives the pointer a weight for each feature of a pair
    cdef const float* gate_biases
    cdef const void* keep(self, array) except NULL
    cdef uintptr_t in_place(self, array) except? 0
    cdef Embeddings read_table(self, arrays, str name, int rows, int width, int rare=*) except *
    cdef Matrix read_matrix(self, arrays, str name, int outputs, int inputs) except *
    cdef BlockWeights* read_blocks(self, arrays, str name, int count, int hidden) except NULL
    cdef float* read_biases(self, arrays, str name) except NULL


cdef inline void add_row(const Embeddings* table, size_t row, float* vector) noexcept nogil:
    cdef float scale = table.scales[row]
    cdef int i, half = table.width // 2
    cdef const int8_t* weights
    cdef const uint8_t* pairs
    if row < table.common:
        weights = table.weights + row * table.width
        for i in range(table.width):
            vector[i] += scale * weights[i]
    else:
        pairs = table.rare + (row - table.common) * half
        for i in range(half):
            vector[i] += scale * ((pairs[i] & 15) - 8)
            vector[half + i] += scale * ((pairs[i] >> 4) - 8)
