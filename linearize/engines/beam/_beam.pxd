from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t
from linearize.language._ngram cimport Context
from linearize.scoring._incremental cimport Step
from ._moves cimport Transition, Stops
from ._prefix cimport Prefix, Prefixes


cdef struct NgramScores:
    Context words, classes


cdef struct BackPointer:
    int previous
    int option
    float score  # the score of the prefix that ends here
    float added  # the scorers' part of that


cdef class BeamSearch(Prefixes):
    cdef int width, shortlist
    cdef bint distinct    # merge only prefixes with the same text
    cdef float threshold  # the beam threshold: how far behind the best a prefix may fall
    cdef long long work_per_prefix
    cdef int* forced      # the token for each position, if the order is fixed

    cdef int placed    # words in each prefix; one more once the sentences are ended
    cdef void* beam
    cdef void* next_beam
    cdef int count     # the number of prefixes in the beam, which is sorted
    cdef Transition* moves
    cdef Stops* stops  # scratch for selecting among the moves
    cdef NgramScores* scored
    cdef float* structure
    cdef atom_t* seen  # open hash set of the prefixes kept in this step
    cdef int seen_mask
    cdef BackPointer* links
    cdef int link_count

    cdef list incrementals  # keeps `scorers` alive
    cdef void** scorers
    cdef int scorer_count
    cdef int consulted      # how many scorers have scored this step; NONE before it has begun
    cdef int* columns       # the scorers' column for each option
    cdef Step incremental   # the current step as the incremental scorers see it

    cdef float handicap(self, const Prefix* prefix, int option) noexcept nogil
    cdef float* steered(self, int prefix) noexcept nogil
    cdef float added_by(self, int index, int option) noexcept nogil
    cdef bint consult(self, long long* work) except -1 nogil
    cdef uint64_t estimate_moves(self, int index, int first, int count, float floor, float* scores) noexcept nogil
    cdef int list_moves(self) noexcept nogil
    cdef void score_moves(self, int count) noexcept nogil
    cdef bint is_new(self, const Prefix* prefix) noexcept nogil
    cdef void place_word(self) noexcept nogil
    cdef float score_end(self, const Prefix* prefix) noexcept nogil
    cdef void step(self) noexcept nogil
    cdef void apportion(self, float* shares) noexcept nogil
    cdef list options_of(self, int link)
