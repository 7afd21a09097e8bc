from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from linearize.scoring._classifier cimport Classifier

cdef enum:
    NO_WORD = -1


# A head with its dependents on one side, as far as the word `end`. Words count from 1, and the root is 0.
cdef struct Side:
    int head, end
    int last, second  # its outermost dependent and the one before, or NO_WORD
    int first         # its innermost dependent
    int marker        # the outermost dependent of `last` on the left, or NO_WORD
    uint64_t kinds    # a bit for the kind of each dependent


cdef class SpanScorer(Classifier):
    cdef uint64_t kind_of(self, int word) noexcept nogil
    cdef float score_opening(self, const Side* head, const Side* inner) noexcept nogil
    cdef float score_closing(self, const Side* head, const Side* inner, const Side* outer) noexcept nogil


cdef class Chart:
    cdef Pool pool
    cdef int length
    cdef size_t stride
    cdef SpanScorer scorer
    cdef const float* arcs
    # By [head, far end]. The far end of an open span is a dependent, which may still take dependents beyond it.
    cdef float* complete
    cdef float* ending  # `complete` transposed, so that loops read in order
    cdef float* open
    cdef short* splits  # of an open span: the last word under its left end
    cdef short* lasts   # of a complete span: the outermost dependent
    cdef Side* sides    # of a complete span; only with a scorer
    cdef void fill(self, const float* arcs, int* heads) noexcept nogil
    cdef void fill_open(self, int head, int dependent) noexcept nogil
    cdef void fill_complete(self, int head, int end) noexcept nogil
    cdef const Side* side(self, int head, int end) noexcept nogil
    cdef float score_opening(self, int head, int dependent, int split) noexcept nogil
    cdef float score_closing(self, int head, int dependent, int end) noexcept nogil
    cdef float score_root(self, int root) noexcept nogil
    cdef void read(self, int head, int end, int* heads, bint rescores) noexcept nogil
    cdef void rescore(self, int* heads) noexcept nogil
