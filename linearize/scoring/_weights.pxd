from libc.stdint cimport int8_t, uint32_t
from libc.stdlib cimport abs

from linearize.core._hashing cimport atom_t, join
from linearize.core._memory cimport prefetch

cdef enum:
    ROW = 64      # weights that follow one slot, for features that score every tag at once
    BATCH = 2048  # features that may be added between two calls of total()


cdef struct WeightState:
    float change   # the pending gradient
    float squares  # AdaGrad's sum of squared gradients
    float history  # sum of update * time, from which the average follows
    bint pending   # whether the slot is listed in Gradient.slots


cdef struct Gradient:
    WeightState* cells  # one per weight
    uint32_t* slots     # the cells that hold a pending change
    size_t count


# The feature accumulator, which templates write into. The same code scores (total() returns the dot product) and learns
# (with a gradient attached, total() also adds `scale` to each feature's gradient).
cdef struct Accumulator:
    # No field shares a type with slots or atoms, so that the compiler may keep them in registers.
    const char* table                 # floats in training, and otherwise quantised one-byte levels
    long long width                   # bytes per weight
    long long shift                   # a key's high bits are its slot
    long long version  # the template version that the table was trained with; later templates must stay off
    float unit                        # a level stands for level * |level| * unit
    Gradient* gradient                # NULL while only scoring
    float scale
    unsigned long long salt, dropped  # in training, a feature is left out if its salted hash is below `dropped`
    long long count
    uint32_t slots[BATCH]


cdef class Weights:
    cdef readonly object array
    cdef Accumulator blank
    cdef int set_table(self, array, const void* table, float unit, int version) except -1
    cdef void open(self, Accumulator* acc) noexcept nogil


cdef class Learner(Weights):
    cdef float* values
    cdef object cell_array, slot_array
    cdef Gradient gradient
    cdef readonly long time
    cdef void record(self, Accumulator* acc, float scale) noexcept nogil
    cdef bint step_to_margin(self, float margin) noexcept nogil
    cdef void step_adagrad(self, float rate) noexcept nogil
    cdef void move(self, uint32_t slot, float amount) noexcept nogil


cdef extern from "Python.h":
    void Py_FatalError(const char* message) noexcept nogil


cdef inline void note(Gradient* gradient, uint32_t slot, float amount) noexcept nogil:
    cdef WeightState* cell = &gradient.cells[slot]
    if not cell.pending:
        cell.pending = True
        gradient.slots[gradient.count] = slot
        gradient.count += 1
    cell.change += amount


cdef inline void add_key(Accumulator* acc, atom_t key) noexcept nogil:
    cdef uint32_t slot = key >> acc.shift
    prefetch(acc.table + slot * acc.width)
    acc.slots[acc.count & (BATCH - 1)] = slot  # cheaper than a branch; check_room() notices if it wraps
    acc.count += 1


cdef inline void check_room(long long count) noexcept nogil:
    if count > BATCH:
        Py_FatalError("the templates add more than BATCH features between two calls of total()")


cdef inline bint is_kept(Accumulator* acc, uint32_t slot) noexcept nogil:
    return join(acc.salt, slot) >= acc.dropped


cdef inline int units_of(int level) noexcept nogil:
    return level * abs(level)


cdef inline float subtotal(Accumulator* acc, int start, int end) noexcept nogil:
    """The summed weights of some of the added features. Their loads began when they were added."""
    cdef float score = 0
    cdef int i, units = 0
    check_room(end)
    if acc.width == 1:
        for i in range(start, end):
            units += units_of((<const int8_t*>acc.table)[acc.slots[i]])
        return units * acc.unit
    for i in range(start, end):
        score += (<const float*>acc.table)[acc.slots[i]] * is_kept(acc, acc.slots[i])
    if acc.gradient != NULL:
        for i in range(start, end):
            prefetch(&acc.gradient.cells[acc.slots[i]])
        for i in range(start, end):
            if is_kept(acc, acc.slots[i]):
                note(acc.gradient, acc.slots[i], acc.scale)
    return score


cdef inline float total(Accumulator* acc) noexcept nogil:
    """The summed weights of the features added since the last call."""
    cdef int count = acc.count
    acc.count = 0
    return subtotal(acc, 0, count)


cdef inline float weight(const Accumulator* acc, size_t slot) noexcept nogil:
    if acc.width == 1:
        return units_of((<const int8_t*>acc.table)[slot]) * acc.unit
    return (<const float*>acc.table)[slot]


cdef inline float weigh_slot(Accumulator* acc, size_t slot, float value) noexcept nogil:
    if acc.gradient != NULL:
        note(acc.gradient, slot, acc.scale * value)
    return weight(acc, slot) * value


cdef inline float weigh(Accumulator* acc, atom_t key, float value) noexcept nogil:
    """The score of a feature that has a real value."""
    return weigh_slot(acc, key >> acc.shift, value)


cdef inline float weigh_softly(Accumulator* acc, atom_t key, float value) noexcept nogil:
    """Like weigh() at half the value, for a rare feature that only corrects a general one."""
    return weigh(acc, key, value / 2)


cdef inline void total_rows(Accumulator* acc, float* scores) noexcept nogil:
    """The added features' scores for each of ROW outcomes. They stay in the accumulator, for learn_row()."""
    cdef float[ROW] sums  # a local array cannot be aliased, so the compiler can vectorise the additions
    cdef size_t i, outcome, first
    check_room(acc.count)
    for outcome in range(ROW):
        sums[outcome] = 0
    for i in range(<size_t>acc.count):
        first = acc.slots[i]
        for outcome in range(ROW):
            sums[outcome] += weight(acc, first + outcome)
    for outcome in range(ROW):
        scores[outcome] = sums[outcome]


cdef inline void learn_row(Accumulator* acc, Gradient* gradient, int right, int wrong) noexcept nogil:
    cdef int i
    for i in range(acc.count):
        note(gradient, acc.slots[i] + right, 1)
        note(gradient, acc.slots[i] + wrong, -1)


cdef inline int bucket(float value, int per_unit, int zero) noexcept nogil:
    """A real value as an atom. `zero` is the bucket of 0, high enough for all to be positive."""
    return <int>(per_unit * value + zero)


# A template is called as add2(acc, T("name"), atom, atom): its name is part of the hash.
cdef extern from *:
    atom_t T "name_atom"(const char* name) noexcept nogil


cdef inline void add1(Accumulator* acc, atom_t template, atom_t a) noexcept nogil:
    add_key(acc, join(template, a))


cdef inline void add2(Accumulator* acc, atom_t template, atom_t a, atom_t b) noexcept nogil:
    add1(acc, join(template, a), b)


cdef inline void add3(Accumulator* acc, atom_t template, atom_t a, atom_t b, atom_t c) noexcept nogil:
    add2(acc, join(template, a), b, c)


cdef inline void add4(Accumulator* acc, atom_t template, atom_t a, atom_t b, atom_t c, atom_t d) noexcept nogil:
    add3(acc, join(template, a), b, c, d)


cdef inline void add5(Accumulator* acc, atom_t template, atom_t a, atom_t b, atom_t c, atom_t d,
                      atom_t e) noexcept nogil:
    add4(acc, join(template, a), b, c, d, e)
