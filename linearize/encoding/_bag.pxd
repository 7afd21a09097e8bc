from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t
from linearize.core._kernel cimport Kernel
from linearize.core._table cimport Row, Table
from linearize.language._language cimport Language
from linearize.language._lexicon cimport Guesses
from linearize.language._spelling cimport Spelling
from ._constraints cimport Constraints

cdef enum:
    FREE = -1  # as a head: none is given
    ROOT = -2
    MAX_TAG_FEATURES = 6
    SMALL_LEMMA = 6  # two capitalisation habits beyond those counted from text: a lower-case lemma, and a proper noun
    NAME = 7
    HABITS = 8
    UNSEEN_UPOS = 1  # flags for what was given, but which the model never saw
    UNSEEN_XPOS = 2
    UNSEEN_LABEL = 4


# How a form compares with the other alternative forms of its word.
cdef struct Choice:
    int index            # its index among the alternatives in the input
    atom_t alternatives  # identifies the set of alternatives
    float log_share      # the log of its share of the alternatives' frequency in the treebank
    int sightings        # its own frequency, up to MAX_SIGHTINGS


cdef struct Token:
    # The word
    const Row* given           # as it was given, without guesses
    atom_t text                # identifies the form, even where the model must not see it
    Spelling spelling
    atom_t word                # the lower-cased form; the shape of a rare one
    int word_id, word_class    # in the two n-gram models
    int capital                # HABITS * its capitalisation here + its habit inside sentences; 0 if it has no capital
    atom_t upos, xpos          # as given, or else the likeliest tags
    bint tagged                # whether a known tag is given
    int unseen
    uint64_t matching          # the tags that agree with what is given
    Guesses guesses
    atom_t label, relation, lemma, feats  # 0 where not given; the relation is the label without its subtype
    atom_t tag_features[MAX_TAG_FEATURES]  # the individual morphological features
    atom_t inflection          # a hash of the features that bear most on order; 0 if it has none
    atom_t lexeme              # the lemma, even of a rare form; without one, the lower-cased form
    int letters                # the length of the form
    # Its place in the given tree
    atom_t signature           # equal for equal subtrees
    atom_t spelt               # a similar hash, of the subtree's spelling before Unicode composition
    int head                   # a token index, FREE or ROOT
    int size                   # the given subtree is tokens[i : i + size]
    int duplicate              # the first sibling with an equal subtree; the token itself if there is none
    int source                 # index in the input
    bint optional
    # Its alternative forms, and its words if it is a phrase
    Token* forms               # its alternatives, likeliest first; or just the token itself
    int form_count
    int form_id                # numbers all the forms of the bag
    Choice choice
    Token* parts               # the words of a phrase, whose other fields describe its head word
    int part_count, head_part  # the count is 0 for a single word


cdef class Bag(Kernel):
    cdef Pool pool
    cdef Language language
    cdef Table table  # keeps the given words alive
    cdef Token* tokens
    cdef readonly int length
    cdef readonly int fragments  # the number of given subtrees; 1 for a full tree
    cdef readonly int required   # the number of words that are not optional
    cdef readonly int form_count
    cdef Constraints constraints
    cdef readonly bint cased     # whether any word has a capital
    cdef readonly bint tagged, labelled, rooted  # whether any word has a known tag or label, or is given as the root
    cdef bint has_unseen
    cdef int read_tokens(self, Token* unsorted) except -1 nogil
    cdef int arrange(self, Token* unsorted, bint constrained) except -1 nogil
    cdef void share_structure(self) noexcept nogil
    cdef int* invert_sources(self, Pool pool) except NULL


cdef inline const Token* edge_word(const Token* token, int side) noexcept nogil:
    """The first word (side 0) or the last of a phrase; a single word is both."""
    return &token.parts[side * (token.part_count - 1)] if token.part_count else token


cdef inline int count_dependents(const Token* head, bint optional) noexcept nogil:
    """Count the given dependents of a bag's token whose `optional` flag has this value."""
    cdef int count = 0, child = 1
    while child < head.size:
        count += head[child].optional == optional
        child += head[child].size
    return count
