from linearize.encoding._bag cimport Token
from linearize.language._spelling cimport KeyIndex

cdef enum:
    MAX_ROWS = 24  # of the embedding table, for one item


cdef struct Rows:
    int count
    int rows[MAX_ROWS]


cdef class Vocabulary:
    cdef KeyIndex index
    cdef readonly object keys
    cdef readonly dict classes      # the insertable words of each class
    cdef readonly list insertable   # each of them once
    cdef readonly bint reads_arcs   # If not, words that differ only in their arcs are duplicates.
    cdef int first_role, optional_role, alternative_role
    cdef void read_word(self, const Token* word, const Token* token, Rows* rows) noexcept nogil
    cdef int read_boundary(self, open_classes, Rows* rows) except -1
