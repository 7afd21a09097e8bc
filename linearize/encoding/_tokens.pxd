from linearize.core._table cimport Row
from linearize.core._word cimport Word
from ._bag cimport Bag, Token


cdef bint is_plain(const Row* row) noexcept nogil
cdef void read_plain(Bag bag, const Row* row, Token* token) noexcept nogil
cdef int read_unit(Bag bag, const Row* row, Token* token) except -1
cdef int read_choices(Bag bag, Word word, Token* token) except -1


cdef inline int mark_of(const Row* row) noexcept nogil:
    """The word's `lin` mark; 0 without a head, since the mark is relative to the head."""
    return row.lin if row.head > 0 else 0


cdef inline int compare(const Token* a, const Token* b) noexcept nogil:
    """Order two subtrees by their hashes; the result is 0 only if they are written alike."""
    return (a.signature > b.signature) - (a.signature < b.signature) or (a.spelt > b.spelt) - (a.spelt < b.spelt)
