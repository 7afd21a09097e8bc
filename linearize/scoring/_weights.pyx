"""Hashed weight tables, and the updates that train them.

A feature's key picks a slot and is not stored, so rare features share weights.
Look-ups slow down several times once a table outgrows the processor's caches, so a trained weight is one byte.

    weights.open(&acc)                        # or learner.record(&acc, 1), to collect a gradient too
    add2(&acc, T("word tag"), a.word, b.tag)  # a template: its name and its atoms make the key
    if acc.version >= 2:                      # a template that older models were trained without
        add2(&acc, T("lemma tag"), a.lemma, b.tag)
    score = total(&acc)
"""

from libc.math cimport sqrtf
from libc.string cimport memcpy

from linearize.core._hashing cimport fold

import numpy as np

cdef int LEVELS = 127
cdef double MAX_UNIT = 1e6
cdef double MIN_NORM = 1e-9  # the least squared norm of a gradient; no step can separate hypotheses with equal features


cdef class Weights:
    """A trained table of 2 ** bits quantised weights and a spare row. A square-root scale keeps small ones distinct."""

    def __init__(self, levels, unit, int version=1):
        cdef const int8_t[::1] view = levels
        if not 0 <= unit.item() < MAX_UNIT or not len(levels):
            raise ValueError("a weight is out of range")
        self.set_table(levels, &view[0], unit.item(), version)

    cdef int set_table(self, array, const void* table, float unit, int version) except -1:
        slots = len(array) - ROW
        if not 2 <= slots <= 2 ** 30 or slots & (slots - 1):
            raise ValueError("a weight table has an impossible size")
        self.array = array
        self.blank.table, self.blank.width, self.blank.unit = <const char*>table, array.itemsize, unit
        self.blank.shift, self.blank.version = 65 - slots.bit_length(), version
        return 0

    cdef void open(self, Accumulator* acc) noexcept nogil:
        memcpy(acc, &self.blank, sizeof(Accumulator) - sizeof(acc.slots))

    @staticmethod
    def quantize(values, version=1):
        unit = np.abs(values).max(keepdims=True) / np.float32(LEVELS * LEVELS)
        levels = np.rint(np.sqrt(np.abs(values) / (unit[0] or 1)))
        return Weights(np.copysign(levels, values).astype(np.int8), unit, version)

    @property
    def version(self):
        return self.blank.version

    def pack(self):
        return {"levels": self.array, "unit": np.array([self.blank.unit], np.float32)}


cdef class Learner(Weights):
    """Weights in training: record() features into the gradient, take a step, and tick() once per example."""

    def __init__(self, int bits, double dropout=0, int version=1):
        size = (1 << bits) + ROW
        array = np.zeros(size, np.float32)
        cdef float[::1] values = array
        self.values = &values[0]
        self.set_table(array, self.values, 1, version)
        self.blank.dropped = <unsigned long long>(dropout * 2.0 ** 64)
        self.cell_array = np.zeros((size, sizeof(WeightState) // sizeof(float)), np.float32)
        self.slot_array = np.empty(size, np.uint32)
        cdef float[:, ::1] cells = self.cell_array
        cdef uint32_t[::1] slots = self.slot_array
        self.gradient = Gradient(<WeightState*>&cells[0, 0], &slots[0], 0)

    def tick(self):
        self.time += 1
        self.blank.salt = fold(self.time, 0)

    def pack_state(self):
        """The state that is needed to resume training, except for `time`."""
        return {"values": self.array, "sums": self.cell_array[:, 1:3]}

    def restore(self, arrays, long time):
        self.array[:], self.cell_array[:, 1:3], self.time = arrays["values"], arrays["sums"], time - 1
        self.tick()

    def averaged(self):
        """The mean of the weights over all ticks."""
        return self.array - self.cell_array[:, 2] / np.float32(max(self.time, 1))

    cdef void record(self, Accumulator* acc, float scale) noexcept nogil:
        self.open(acc)
        acc.gradient = &self.gradient
        acc.scale = scale

    cdef void move(self, uint32_t slot, float amount) noexcept nogil:
        cdef WeightState* cell = &self.gradient.cells[slot]
        self.values[slot] += amount
        cell.history += amount * self.time
        cell.change = 0
        cell.pending = False

    cdef bint step_to_margin(self, float margin) noexcept nogil:
        """Take the smallest step after which weights . gradient >= margin; return whether one was needed."""
        cdef double lead = 0, norm = 0, change
        cdef uint32_t slot
        for slot in self.gradient.slots[:self.gradient.count]:
            change = self.gradient.cells[slot].change
            lead += change * self.values[slot]
            norm += change * change
        cdef double rate = (margin - lead) / norm if norm > MIN_NORM and lead < margin else 0
        for slot in self.gradient.slots[:self.gradient.count]:
            self.move(slot, rate * self.gradient.cells[slot].change)
        self.gradient.count = 0
        return rate > 0

    cdef void step_adagrad(self, float rate) noexcept nogil:
        cdef uint32_t slot
        cdef WeightState* cell
        for slot in self.gradient.slots[:self.gradient.count]:
            cell = &self.gradient.cells[slot]
            cell.squares += cell.change * cell.change
            self.move(slot, rate * cell.change / sqrtf(cell.squares + 1))
        self.gradient.count = 0
