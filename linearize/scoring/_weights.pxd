from libc.stdint cimport int8_t, uint32_t
from libc.stdlib cimport abs

from linearize.core._hashing cimport atom_t, join
from linearize.core._memory cimport prefetch

cdef enum:
    ROW = 64      # weights that follow one slot, for features that score every tag at once
    BATCH = 2048  # features that may be added between two calls of total()


cdef struct Cell:
    float change    # the pending gradient
    float squares   # AdaGrad's sum of squared gradients
    float history   # sum of update * time, from which the average follows
    bint pending    # whether the slot is listed in Gradient.slots


cdef struct Gradient:
    Cell* cells      # one per weight
    uint32_t* slots  # the cells that hold a pending change
    size_t count


# Templates write into a Sink. The same code scores (total() returns the dot product)
# and learns (with a gradient attached, total() also adds `scale` to each feature).
cdef struct Sink:
    # No field shares a type with slots or atoms, so that the compiler may keep them in registers.
    const char* table   # of floats in training, and else of levels
    long long width     # bytes a weight
    long long shift     # a key's high bits are its slot
    long long version   # of the templates that the table was trained with; later ones must stay off
    float unit          # a level stands for level * |level| * unit
    Gradient* gradient  # NULL while only scoring
    float scale
    unsigned long long salt, dropped  # in training, a feature is left out if its salted hash is below `dropped`
    long long count
    uint32_t slots[BATCH]


cdef class Weights:
    cdef readonly object array
    cdef Sink blank
    cdef int set_table(self, array, const void* table, float unit, int version) except -1
    cdef void open(self, Sink* sink) noexcept nogil


cdef class Learner(Weights):
    cdef float* values
    cdef object cell_array, slot_array
    cdef Gradient gradient
    cdef readonly long time
    cdef void record(self, Sink* sink, float scale) noexcept nogil
    cdef bint step_to_margin(self, float margin) noexcept nogil
    cdef void step_adagrad(self, float rate) noexcept nogil
    cdef void move(self, uint32_t slot, float amount) noexcept nogil


cdef extern from "Python.h":
    void Py_FatalError(const char* message) noexcept nogil


cdef inline void note(Gradient* gradient, uint32_t slot, float amount) noexcept nogil:
    cdef Cell* cell = &gradient.cells[slot]
    if not cell.pending:
        cell.pending = True
        gradient.slots[gradient.count] = slot
        gradient.count += 1
    cell.change += amount


cdef inline void add_key(Sink* sink, atom_t key) noexcept nogil:
    cdef uint32_t slot = key >> sink.shift
    prefetch(sink.table + slot * sink.width)
    sink.slots[sink.count & (BATCH - 1)] = slot  # cheaper than a branch; check_room() notices if it wraps
    sink.count += 1


cdef inline void check_room(long long count) noexcept nogil:
    if count > BATCH:
        Py_FatalError("the templates add more than BATCH features between two calls of total()")


cdef inline bint is_kept(Sink* sink, uint32_t slot) noexcept nogil:
    return join(sink.salt, slot) >= sink.dropped


cdef inline int units_of(int level) noexcept nogil:
    return level * abs(level)


cdef inline float subtotal(Sink* sink, int start, int end) noexcept nogil:
    """The summed weights of some of the added features. Their loads began when they were added."""
    cdef float score = 0
    cdef int i, units = 0
    check_room(end)
    if sink.width == 1:
        for i in range(start, end):
            units += units_of((<const int8_t*>sink.table)[sink.slots[i]])
        return units * sink.unit
    for i in range(start, end):
        score += (<const float*>sink.table)[sink.slots[i]] * is_kept(sink, sink.slots[i])
    if sink.gradient != NULL:
        for i in range(start, end):
            prefetch(&sink.gradient.cells[sink.slots[i]])
        for i in range(start, end):
            if is_kept(sink, sink.slots[i]):
                note(sink.gradient, sink.slots[i], sink.scale)
    return score


cdef inline float total(Sink* sink) noexcept nogil:
    """The summed weights of the features added since the last call."""
    cdef int count = sink.count
    sink.count = 0
    return subtotal(sink, 0, count)


cdef inline float weight(const Sink* sink, size_t slot) noexcept nogil:
    if sink.width == 1:
        return units_of((<const int8_t*>sink.table)[slot]) * sink.unit
    return (<const float*>sink.table)[slot]


cdef inline float weigh_slot(Sink* sink, size_t slot, float value) noexcept nogil:
    if sink.gradient != NULL:
        note(sink.gradient, slot, sink.scale * value)
    return weight(sink, slot) * value


cdef inline float weigh(Sink* sink, atom_t key, float value) noexcept nogil:
    """The score of a feature that has a real value."""
    return weigh_slot(sink, key >> sink.shift, value)


cdef inline float weigh_softly(Sink* sink, atom_t key, float value) noexcept nogil:
    """For a rare feature that only corrects a general one."""
    return weigh(sink, key, value / 2)


cdef inline void total_rows(Sink* sink, float* scores) noexcept nogil:
    """The added features' scores for each of ROW outcomes. They stay in the sink, for learn_row()."""
    cdef float[ROW] sums  # which nothing else can point to, so that the compiler adds several at once
    cdef size_t i, outcome, first
    check_room(sink.count)
    for outcome in range(ROW):
        sums[outcome] = 0
    for i in range(<size_t>sink.count):
        first = sink.slots[i]
        for outcome in range(ROW):
            sums[outcome] += weight(sink, first + outcome)
    for outcome in range(ROW):
        scores[outcome] = sums[outcome]


cdef inline void learn_row(Sink* sink, Gradient* gradient, int right, int wrong) noexcept nogil:
    cdef int i
    for i in range(sink.count):
        note(gradient, sink.slots[i] + right, 1)
        note(gradient, sink.slots[i] + wrong, -1)


cdef inline int bucket(float value, int per_unit, int zero) noexcept nogil:
    """A real value as an atom. `zero` is the bucket of 0, high enough for all to be positive."""
    return <int>(per_unit * value + zero)


# A template is called as add2(sink, T("name"), atom, atom): its name is part of the hash.
cdef extern from *:
    atom_t T "name_atom"(const char* name) noexcept nogil


cdef inline void add1(Sink* sink, atom_t template, atom_t a) noexcept nogil:
    add_key(sink, join(template, a))


cdef inline void add2(Sink* sink, atom_t template, atom_t a, atom_t b) noexcept nogil:
    add1(sink, join(template, a), b)


cdef inline void add3(Sink* sink, atom_t template, atom_t a, atom_t b, atom_t c) noexcept nogil:
    add2(sink, join(template, a), b, c)


cdef inline void add4(Sink* sink, atom_t template, atom_t a, atom_t b, atom_t c, atom_t d) noexcept nogil:
    add3(sink, join(template, a), b, c, d)


cdef inline void add5(Sink* sink, atom_t template, atom_t a, atom_t b, atom_t c, atom_t d, atom_t e) noexcept nogil:
    add4(sink, join(template, a), b, c, d, e)
