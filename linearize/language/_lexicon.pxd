from libc.stdint cimport uint8_t, uint32_t, uint64_t

from linearize.core._hashing cimport atom_t
from ._spelling cimport Spelling, KeyIndex

cdef enum:
    MAX_TAGS = 64  # a set of tags is one 64-bit mask
    MAX_GUESSES = 4


# A word's likeliest tags, best first.
cdef struct Guesses:
    int count
    int tags[MAX_GUESSES]
    float probabilities[MAX_GUESSES]


cdef class TagDictionary:
    cdef readonly list tags
    cdef int tag_count
    cdef atom_t upos[MAX_TAGS]
    cdef atom_t xpos[MAX_TAGS]
    cdef uint64_t rare                  # words seen no more often are known by their shape alone
    cdef KeyIndex rows                # key -> row + 1
    cdef const uint32_t[::1] totals     # by row
    cdef const uint32_t[::1] starts     # by row: where its cells begin
    cdef const uint8_t[::1] seen_tags   # by cell: a tag that the row's key had
    cdef const uint32_t[::1] counts     # by cell: how often
    cdef uint64_t frequency(self, atom_t key) noexcept nogil
    cdef atom_t word_atom(self, const Spelling* spelling) noexcept nogil
    cdef uint64_t matching_tags(self, atom_t upos, atom_t xpos) noexcept nogil
    cdef uint64_t allowed_tags(self, atom_t form, uint64_t matching) noexcept nogil
    cdef void guess(self, const Spelling* spelling, int word_class, uint64_t matching, Guesses* guesses) noexcept nogil
