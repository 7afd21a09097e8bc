from cymem.cymem cimport Pool

from linearize.encoding._bag cimport Bag
from ._incremental cimport IncrementalScorer


cdef class Inversions(IncrementalScorer):
    cdef Pool pool
    cdef Bag bag
    cdef float cost
    cdef int count     # of the tokens that the hint has
    cdef int* hinted   # those tokens, in the hint's order
    cdef int* ranks    # by token: its index in `hinted`, or NONE
    cdef int* owners   # by `form_id`: the token
    cdef char* placed  # [prefix, token]
    cdef char* spare   # for the next step
    cdef float between(self, int first, int first_size, int second, int second_size) noexcept nogil
