"""A network's weights, checked and laid out for the kernels. Any number of sentences may share them.

    network = Network(shape, arrays)  # as training/network/module.py exports them
"""

from libc.stdint cimport uintptr_t

from linearize.core._hashing cimport atom_t

from ._features cimport FEATURES, list_features
from ._kernels cimport HEAD_WIDTH, PANEL, QUAD, WEIGHT_LIMIT, supported_kernels

import numpy as np

from linearize.scoring.network import layout

cdef int CACHE_LINE = 64
cdef int MAX_WIDTH = 16384  # keeps a product's sum within 32 bits
cdef int GATES = 4
MAX_SCALE = 100  # the bound on a scale or a bias, which keeps every float finite


def instruction_sets():
    """The names of the instruction sets that this processor supports, fastest first."""
    names = []
    while supported_kernels(len(names)):
        names.append(supported_kernels(len(names)).name.decode())
    return names


def checked(arrays, name, dtype, *shape):
    array = arrays[name]
    if array.dtype != dtype or array.shape != shape or (dtype == np.float32 and not abs(array).max() < MAX_SCALE):
        raise ValueError(f"the network's {name} does not fit it")
    return array


cdef class Network:
    def __init__(self, shape, arrays, instruction_set=None):
        widths = shape.embedding, shape.width, shape.state, shape.encoder_hidden, shape.decoder_hidden
        if any(width % HEAD_WIDTH or not 0 < width <= MAX_WIDTH for width in widths):
            raise ValueError(f"the network's widths are not multiples of {HEAD_WIDTH}")
        if not all(0 < blocks < len(arrays) for blocks in (shape.encoder_blocks, shape.decoder_blocks)):
            raise ValueError("the network lacks blocks")
        self.pool, self.arrays = Pool(), []
        self.kernels = supported_kernels(instruction_sets().index(instruction_set) if instruction_set else 0)
        self.width, self.state, self.widest = shape.width, shape.state, max(GATES * shape.state, *widths)
        self.encoder_blocks, self.decoder_blocks = shape.encoder_blocks, shape.decoder_blocks
        self.first_role, self.optional_role, self.alternative_role = (
            layout.FIRST_ROLE, layout.OPTIONAL, layout.ALTERNATIVE
        )
        self.boundary, self.max_count = layout.BOUNDARY, layout.COUNTS - 1

        keys = checked(arrays, "keys", np.uint64, shape.rows - layout.RESERVED_ROWS)
        self.rows = KeyIndex(keys, np.arange(layout.RESERVED_ROWS, shape.rows, dtype=np.uint32))
        self.embeddings = self.read_table(arrays, "embeddings.weight", shape.rows, shape.embedding)
        self.counts = self.read_table(arrays, "counts.weight", layout.COUNTS, self.width)
        self.widen = self.read_matrix(arrays, "widen.weight", self.width, shape.embedding)
        self.encoder = self.read_blocks(arrays, "encoder", self.encoder_blocks, shape.encoder_hidden)
        self.gates_of_word = self.read_matrix(arrays, "lstm.weight_ih_l0", GATES * self.state, self.width)
        self.gates_of_state = self.read_matrix(arrays, "lstm.weight_hh_l0", GATES * self.state, self.state)
        biases = [checked(arrays, f"lstm.bias_{half}_l0", np.float32, GATES * self.state) for half in ("ih", "hh")]
        self.gate_biases = <const float*>self.keep(biases[0] + biases[1])
        self.state_projection = self.read_matrix(arrays, "recall.weight", self.width, self.state)
        self.last = self.read_matrix(arrays, "last.weight", self.width, self.width)
        self.decoder = self.read_blocks(arrays, "decoder", self.decoder_blocks, shape.decoder_hidden)
        self.target = self.read_matrix(arrays, "target.weight", self.width, self.width)

    cdef const void* keep(self, array) except NULL:
        """Return a C-contiguous copy that starts on a cache line, so that no vector straddles two lines."""
        room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
        cdef uintptr_t address = room.ctypes.data
        cdef size_t gap = -address % CACHE_LINE
        room[gap : gap + array.nbytes].view(array.dtype).reshape(array.shape)[...] = array
        self.arrays.append(room)
        return <const void*>(address + gap)

    cdef Embeddings read_table(self, arrays, str name, int rows, int width) except *:
        cdef const int8_t[:, ::1] weights = np.ascontiguousarray(checked(arrays, name, np.int8, rows, width))
        scales = checked(arrays, f"{name}.scales", np.float32, rows)
        self.arrays.append(weights.base)  # a sentence reads few rows, so they can stay where the file is mapped
        return Embeddings(&weights[0, 0], <const float*>self.keep(scales), width)

    cdef Matrix read_matrix(self, arrays, str name, int outputs, int inputs) except *:
        weights = np.ascontiguousarray(checked(arrays, name, np.int8, outputs, inputs))
        if weights.min() < -WEIGHT_LIMIT or weights.max() > WEIGHT_LIMIT:
            raise ValueError(f"the network's {name} is out of range")
        panels = weights.view(np.int32).reshape(outputs // PANEL, PANEL, inputs // QUAD).transpose(0, 2, 1)
        return Matrix(
            <const int8_t*>self.keep(panels),
            <const float*>self.keep(checked(arrays, f"{name}.scales", np.float32, outputs)),
            <const float*>self.keep(weights.sum(axis=1, dtype=np.int32).astype(np.float32)),
            inputs,
            outputs,
        )

    cdef BlockWeights* read_blocks(self, arrays, str name, int count, int hidden) except NULL:
        cdef BlockWeights* blocks = <BlockWeights*>self.pool.alloc(count, sizeof(BlockWeights))
        cdef int i
        for i in range(count):
            blocks[i].query = self.read_matrix(arrays, f"{name}.{i}.query.weight", self.width, self.width)
            blocks[i].key = self.read_matrix(arrays, f"{name}.{i}.key.weight", self.width, self.width)
            blocks[i].value = self.read_matrix(arrays, f"{name}.{i}.value.weight", self.width, self.width)
            blocks[i].mix = self.read_matrix(arrays, f"{name}.{i}.mix.weight", self.width, self.width)
            blocks[i].up = self.read_matrix(arrays, f"{name}.{i}.up.weight", hidden, self.width)
            blocks[i].down = self.read_matrix(arrays, f"{name}.{i}.down.weight", self.width, hidden)
        return blocks

    cdef void embed(self, const Spelling* spelling, bint optional, bint alternative, float* vector) noexcept nogil:
        """Add a word's embeddings to the vector."""
        cdef atom_t keys[FEATURES]
        cdef size_t feature
        list_features(spelling, keys)
        for feature in range(FEATURES):
            add_row(&self.embeddings, self.rows.get(keys[feature]) or feature, vector)
        add_row(
            &self.embeddings, self.first_role + optional * self.optional_role + alternative * self.alternative_role,
            vector
        )
