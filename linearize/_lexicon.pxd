from libc.stdint cimport uint32_t, uint64_t
from preshed.maps cimport PreshMap

from ._hashing cimport atom_t

cdef enum:
    MAX_TAGS = 64  # a set of tags is one 64-bit mask


cdef struct Spelling:
    atom_t form
    atom_t lower
    atom_t shape        # runs of capitals, small letters, digits and marks
    atom_t suffixes[3]  # the last one, two and three characters


cdef class Lexicon:
    cdef readonly list tags
    cdef int tag_count
    cdef atom_t upos[MAX_TAGS]
    cdef atom_t xpos[MAX_TAGS]
    cdef uint64_t rare  # words seen no more often are known by their shape alone
    cdef object keys
    cdef const uint32_t[:, ::1] counts  # a row per key: how often it had each tag
    cdef PreshMap rows                  # key -> row + 1
    cdef const uint32_t* tag_counts(self, atom_t key) noexcept nogil
    cdef uint64_t frequency(self, atom_t key) noexcept nogil
    cdef atom_t word_atom(self, const Spelling* spelling) noexcept nogil
    cdef uint64_t matching_tags(self, atom_t upos, atom_t xpos) noexcept nogil
    cdef uint64_t allowed_tags(self, atom_t form, atom_t upos, atom_t xpos) noexcept nogil


cdef int spell(str form, Spelling* spelling) except -1
