from linearize.encoding._bag cimport Bag
from linearize.scoring._family cimport Member
from linearize.scoring._weights cimport Accumulator

cdef enum:
    MAX_HEIGHT = 8  # the steps that a word may rise


cdef struct Lift:
    float score
    int word, host  # indices in the input


cdef int find_lifts(Accumulator* acc, Bag bag, const Member* members, float floor, Lift* found) noexcept nogil
