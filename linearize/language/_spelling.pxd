from preshed.maps cimport PreshMap

from linearize.core._hashing cimport atom_t
from linearize.core._text cimport Text

cdef enum:
    SMALL = 0  # how a word is capitalised
    TITLE = 1
    CAPITALS = 2


cdef struct Spelling:
    atom_t form
    atom_t lower
    atom_t shape        # runs of capitals, small letters, digits and marks
    atom_t suffixes[3]  # the last one, two and three characters
    atom_t initial      # the first character
    int case


cdef class KeyIndex:
    cdef PreshMap map
    cdef long long largest  # of its values
    cdef size_t get(self, atom_t key) noexcept nogil
    cdef size_t get_class(self, const Spelling* spelling) noexcept nogil


cdef int spell(str form, Spelling* spelling) except -1
cdef void spell_text(Text form, Text lower, Spelling* spelling) noexcept nogil
