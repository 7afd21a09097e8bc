from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from ._hashing cimport atom_t
from ._lexicon cimport Lexicon, Spelling

cdef enum:
    FREE = -1  # no head is given
    ROOT = -2


cdef struct Token:
    Spelling spelling
    atom_t word       # the lower-cased form; the shape of a rare one
    atom_t upos, xpos, label, lemma, feats  # 0 where not given
    atom_t signature  # equal for equal subtrees
    uint64_t tags     # the tags that the word may take
    int head          # a token index, FREE or ROOT
    int size          # the given subtree is tokens[i : i + size]
    int dependents    # how many are given
    int twin          # the first sibling with an equal subtree; the token itself if there is none
    int source        # index in the input


cdef class Bag:
    cdef Pool pool
    cdef Lexicon lexicon
    cdef Token* tokens
    cdef readonly int length
    cdef readonly int fragments  # given subtrees; 1 is a full tree
