from linearize.core._hashing cimport atom_t
from linearize.encoding._bag cimport Token
from linearize.scoring._weights cimport Accumulator
from ._eisner cimport Side

cdef enum:
    PADDING = 3  # nodes before the root and after the last word


# A word in its place. Words count from 1, and the root is 0.
cdef struct Node:
    const Token* token
    atom_t tag    # the tag's index + 1
    atom_t upos
    atom_t label  # as far as it is decided
    int head


cdef void add_tag_features(Accumulator* acc, const Node* node) noexcept nogil
cdef void add_arc_features(Accumulator* acc, const Node* nodes, int head, int dependent, atom_t stage) noexcept nogil
cdef void add_finer_arc_features(Accumulator* acc, const Node* nodes, int head, int dependent) noexcept nogil
cdef void add_opening_features(Accumulator* acc, const Node* nodes, const Side* head, const Side* inner) noexcept nogil
cdef void add_closing_features(
    Accumulator* acc, const Node* nodes, const Side* head, const Side* inner, const Side* outer
) noexcept nogil
cdef void add_label_features(Accumulator* acc, const Node* nodes, int length, int word) noexcept nogil
cdef void add_morphology_features(Accumulator* acc, const Node* nodes, int length, int word) noexcept nogil
