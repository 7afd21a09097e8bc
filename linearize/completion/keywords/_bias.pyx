"""An IncrementalScorer that adds a fixed amount for each form, and keeps final marks at the end.

    Bias([0, -1.5, 0], [False, False, True])  # by `form_id`: the second form costs 1.5, and the third ends a sentence

A misplaced mark is heavily penalised but not forbidden, since constraints may leave no other way.
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY

from linearize.scoring._incremental cimport DROP_COLUMN, FIRST_FORM, IncrementalScorer, Step

cdef float MISPLACED = 100


cdef class Bias(IncrementalScorer):
    cdef Pool pool
    cdef float* amounts  # This and `finals` are indexed by column.
    cdef bint* finals
    cdef int width

    def __init__(self, list amounts not None, list finals not None):
        self.pool, self.width = Pool(), FIRST_FORM + len(amounts)
        self.amounts = <float*>self.pool.alloc(self.width, sizeof(float))
        self.finals = <bint*>self.pool.alloc(self.width, sizeof(bint))
        for column, (amount, final) in enumerate(zip(amounts, finals, strict=True), FIRST_FORM):
            self.amounts[column], self.finals[column] = amount, final

    cdef bint score_next(self, Step* step, long long* work) except -1 nogil:
        cdef int prefix, column
        cdef float* scores
        cdef bint has_ended, may_end
        for prefix in range(step.count):
            scores = step.scores + <size_t>prefix * step.width
            has_ended = step.columns[prefix] >= FIRST_FORM and self.finals[step.columns[prefix]]
            may_end = scores[DROP_COLUMN] > -INFINITY
            for column in range(FIRST_FORM, self.width):
                scores[column] += self.amounts[column]
                if has_ended or (self.finals[column] and not may_end):
                    scores[column] -= MISPLACED
        return True
