from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from ._hashing cimport atom_t
from ._language cimport Language
from ._lexicon cimport Guesses
from ._spelling cimport Spelling

cdef enum:
    FREE = -1  # no head is given
    ROOT = -2
    MAX_TRAITS = 6
    SMALL_LEMMA = 6  # habits of capitalisation, beyond the counted ones
    NAME = 7


cdef struct Token:
    atom_t text       # identifies the form, even where the model must not see it
    Spelling spelling
    atom_t word       # the lower-cased form; the shape of a rare one
    int word_id       # in the word n-gram model
    int word_class    # in the class n-gram model
    int capital       # its capitalisation here, and its habit inside sentences; 0 if it has no capital
    atom_t upos, xpos  # as given, or else the likeliest
    bint tagged       # whether a known tag is given
    uint64_t matching  # the tags that agree with what is given
    uint64_t tags     # those of them that the dictionary allows
    Guesses guesses
    atom_t label, lemma, feats  # 0 where not given, like the next two
    atom_t relation   # the label without its subtype
    atom_t traits[MAX_TRAITS]  # the single features
    atom_t signature  # equal for equal subtrees
    int head          # a token index, FREE or ROOT
    int size          # the given subtree is tokens[i : i + size]
    int dependents    # how many are given
    int twin          # the first sibling with an equal subtree; the token itself if there is none
    int source        # index in the input


cdef class Bag:
    cdef Pool pool
    cdef Language language
    cdef Token* tokens
    cdef readonly int length
    cdef readonly int fragments  # given subtrees; 1 is a full tree
    cdef readonly bint cased     # whether any word has a capital
    cdef readonly list unseen    # (input index, field, value) for given tags and labels that the model never saw
    cdef int read_word(self, object word, Token* token) except -1
    cdef int* invert_sources(self, Pool pool) except NULL
