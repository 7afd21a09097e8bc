cdef enum:
    DROP_COLUMN = 0  # an optional word is left out, and the text stays as it is
    END_COLUMN = 1
    FIRST_FORM = 2   # the column of a form is this plus its `form_id`


# One step of a search from left to right.
cdef struct Step:
    int count      # the number of prefixes
    int width      # the number of columns
    int* parents   # by prefix: the prefix of the previous step that it extends; -1 in the first step
    int* columns   # by prefix: the column that it took there
    float* scores  # [prefix, column]; -INFINITY for a move that is not allowed


cdef class IncrementalScorer:
    cdef bint score_next(self, Step* step, long long* work) except -1 nogil
