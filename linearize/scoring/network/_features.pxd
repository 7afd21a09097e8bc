from linearize.core._hashing cimport atom_t
from linearize.language._spelling cimport Spelling

cdef enum:
    FEATURES = 6


cdef void list_features(const Spelling* spelling, atom_t* keys) noexcept nogil
