from cymem.cymem cimport Pool
from libc.stdint cimport int8_t

from linearize.language._spelling cimport Spelling, KeyIndex

from ._kernels cimport Kernels, Matrix


# An attention layer and then a ReLU feed-forward layer, each with a residual connection.
cdef struct BlockWeights:
    Matrix query, key, value, mix, up, down


cdef struct Embeddings:
    const int8_t* weights  # [row, width]
    const float* scales    # by row
    int width


cdef class Network:
    cdef Pool pool
    cdef list arrays  # keeps alive the arrays that the pointers below point into
    cdef const Kernels* kernels
    cdef KeyIndex rows
    cdef int first_role, optional_role, alternative_role, boundary, max_count
    cdef int width, state, widest, encoder_blocks, decoder_blocks
    cdef Embeddings embeddings, counts
    cdef BlockWeights* encoder
    cdef BlockWeights* decoder
    cdef Matrix widen, gates_of_word, gates_of_state, state_projection, last, target
    cdef const float* gate_biases
    cdef const void* keep(self, array) except NULL
    cdef Embeddings read_table(self, arrays, str name, int rows, int width) except *
    cdef Matrix read_matrix(self, arrays, str name, int outputs, int inputs) except *
    cdef BlockWeights* read_blocks(self, arrays, str name, int count, int hidden) except NULL
    cdef void embed(self, const Spelling* spelling, bint optional, bint alternative, float* vector) noexcept nogil


cdef inline void add_row(const Embeddings* table, size_t row, float* vector) noexcept nogil:
    cdef const int8_t* weights = table.weights + row * table.width
    cdef float scale = table.scales[row]
    cdef int i
    for i in range(table.width):
        vector[i] += scale * weights[i]
