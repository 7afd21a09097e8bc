"""A network's weights, checked and laid out for the kernels. Any number of sentences may share them.

    network = Network(shape, insertable, arrays)  # as training/network/module.py exports them
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from ._kernels cimport HEAD_WIDTH, PANEL, QUAD, WEIGHT_LIMIT, supported_kernels
from ._pairs cimport HIDDEN, PAIR_FEATURES, PAIRS, weigh_pair

import numpy as np

from linearize.scoring.network import layout
from linearize.scoring.network.embeddings import COMMON, RARE

cdef int CACHE_LINE = 64
cdef int MAX_WIDTH = 16384  # keeps a product's sum within 32 bits
cdef int GATES = 4
MAX_SCALE, MAX_ATTENTION_BIAS = 100, 1e6  # These bounds keep every float finite.


def instruction_sets():
    """The names of the instruction sets that this processor supports, fastest first."""
    names = []
    while supported_kernels(len(names)):
        names.append(supported_kernels(len(names)).name.decode())
    return names


def checked(arrays, name, dtype, *shape, limit=MAX_SCALE):
    array = arrays[name]
    if array.dtype != dtype or array.shape != shape or (dtype == np.float32 and not (abs(array) < limit).all()):
        raise ValueError(f"the network's {name} does not fit it")
    return array


cdef class Network:
    def __init__(self, shape, int insertable, arrays, instruction_set=None):
        widths = shape.embedding, shape.width, shape.state, shape.encoder_hidden, shape.decoder_hidden
        if any(width % HEAD_WIDTH or not 0 < width <= MAX_WIDTH for width in widths):
            raise ValueError(f"the network's widths are not multiples of {HEAD_WIDTH}")
        if not all(0 < blocks < len(arrays) for blocks in (shape.encoder_blocks, shape.decoder_blocks)):
            raise ValueError("the network lacks blocks")
        self.pool, self.arrays = Pool(), []
        self.kernels = supported_kernels(instruction_sets().index(instruction_set) if instruction_set else 0)
        self.width, self.state, self.widest = shape.width, shape.state, max(GATES * shape.state, *widths)
        self.encoder_blocks, self.decoder_blocks = shape.encoder_blocks, shape.decoder_blocks
        self.max_count = layout.COUNTS - 1

        self.embeddings = self.read_table(arrays, COMMON, shape.rows, shape.embedding, len(arrays[RARE]))
        self.counts = self.read_table(arrays, "counts.weight", layout.COUNTS, self.width)
        self.insertable = self.read_table(arrays, "insertable.weight", insertable, self.width)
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
        self.pair_gate = self.read_matrix(arrays, "gate.weight", PAIR_FEATURES, self.width)

    cdef const void* keep(self, array) except NULL:
        """Return a C-contiguous copy that starts on a cache line, so that no vector straddles two lines."""
        room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
        cdef uintptr_t address = room.ctypes.data
        cdef size_t gap = -address % CACHE_LINE
        room[gap : gap + array.nbytes].view(array.dtype).reshape(array.shape)[...] = array
        self.arrays.append(room)
        return <const void*>(address + gap)

    cdef uintptr_t in_place(self, array) except? 0:
        """A sentence reads few rows of a table, so they can stay where the file is mapped."""
        array = np.ascontiguousarray(array)
        self.arrays.append(array)
        return array.ctypes.data

    cdef Embeddings read_table(self, arrays, str name, int rows, int width, int rare=0) except *:
        cdef Embeddings table = Embeddings(NULL, NULL, NULL, rows - rare, width)
        table.weights = <const int8_t*>self.in_place(checked(arrays, name, np.int8, rows - rare, width))
        if rare:
            table.rare = <const uint8_t*>self.in_place(checked(arrays, RARE, np.uint8, rare, width // 2))
        table.scales = <const float*>self.keep(checked(arrays, f"{name}.scales", np.float32, rows))
        return table

    cdef Matrix read_matrix(self, arrays, str name, int outputs, int inputs) except *:
        weights = np.ascontiguousarray(checked(arrays, name, np.int8, outputs, inputs))
        if weights.min() < -WEIGHT_LIMIT or weights.max() > WEIGHT_LIMIT:
            raise ValueError(f"the network's {name} is out of range")
        scales = checked(arrays, f"{name}.scales", np.float32, outputs)
        if outputs % PANEL:
            spare = PANEL - outputs % PANEL
            weights, scales = np.pad(weights, [(0, spare), (0, 0)]), np.pad(scales, (0, spare))
            outputs += spare
        panels = weights.view(np.int32).reshape(outputs // PANEL, PANEL, inputs // QUAD).transpose(0, 2, 1)
        return Matrix(
            <const int8_t*>self.keep(panels),
            <const float*>self.keep(scales),
            <const int32_t*>self.keep(weights.sum(axis=1, dtype=np.int32)),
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
            blocks[i].biases = self.read_biases(arrays, f"{name}.{i}.bias")
        return blocks

    cdef float* read_biases(self, arrays, str name) except NULL:
        """Sum the biases of each pair's features, so that attention has one look-up for an item."""
        cdef int head, pair, heads = self.width // HEAD_WIDTH
        cdef const float[:, ::1] weights = np.ascontiguousarray(
            checked(arrays, name, np.float32, heads, PAIR_FEATURES, limit=MAX_ATTENTION_BIAS)
        )
        cdef float* biases = <float*>self.pool.alloc(heads * PAIRS, sizeof(float))
        for head in range(heads):
            for pair in range(HIDDEN):
                biases[head * PAIRS + pair] = weigh_pair(&weights[head, 0], pair)
            biases[head * PAIRS + HIDDEN] = -INFINITY
        return biases
