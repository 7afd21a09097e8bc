"""Scoring whole orders with an IncrementalScorer, as if a search had kept just those.

    replay = Replay(incremental, paths, width)  # a path lists the columns of an order's forms
    budget.run(replay)
    replay.scores()

Short paths are padded with drops, and all end with END: (3, 2) and (2,) become 3 2 END and 2 DROP END.
"""

from cymem.cymem cimport Pool
from libc.string cimport memset

from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE

from ._incremental cimport DROP_COLUMN, END_COLUMN, FIRST_FORM, IncrementalScorer, Step


cdef class Replay(Kernel):
    cdef Pool pool
    cdef IncrementalScorer incremental
    cdef Step step
    cdef int count, steps, taken
    cdef int* columns  # [step, path]
    cdef float* earned  # [step, path]: the score of that column

    def __init__(self, IncrementalScorer incremental not None, list paths not None, int forms):
        cdef int row, place
        self.pool, self.incremental, self.count = Pool(), incremental, len(paths)
        self.steps = 1 + max([len(path) for path in paths])
        self.columns = <int*>self.pool.alloc(self.steps, self.count * sizeof(int))
        for row, path in enumerate(paths):
            for place, column in enumerate(path + [DROP_COLUMN] * (self.steps - 1 - len(path)) + [END_COLUMN]):
                self.columns[place * self.count + row] = column
        self.earned = <float*>self.pool.alloc(self.steps, self.count * sizeof(float))
        cdef int* parents = <int*>self.pool.alloc(self.count, sizeof(int))
        cdef float* scores = <float*>self.pool.alloc(self.count, (FIRST_FORM + forms) * sizeof(float))
        parents[0] = NONE
        self.step = Step(1, FIRST_FORM + forms, parents, parents, scores)

    cdef bint work(self, long long work) except -1 nogil:
        cdef size_t row, parent
        cdef float* earned
        while self.taken < self.steps and work > 0 and self.incremental.score_next(&self.step, &work):
            self.step.columns = self.columns + <size_t>self.taken * self.count
            earned = self.earned + <size_t>self.taken * self.count
            for row in range(<size_t>self.count):
                parent = self.step.parents[row] = row if self.taken else 0
                earned[row] = self.step.scores[parent * self.step.width + self.step.columns[row]]
            self.step.count, self.taken = self.count, self.taken + 1
            memset(self.step.scores, 0, sizeof(float) * self.count * self.step.width)
        return self.taken == self.steps

    def scores(self):
        cdef size_t row, step
        return [sum([self.earned[step * self.count + row] for step in range(self.steps)]) for row in range(self.count)]
