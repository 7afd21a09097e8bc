"""The interface of incremental scorers, which score the next words of all prefixes at each left-to-right step.

score_next() adds its weighted scores to the step's table, and subtracts its work. If it returns False, it is called
again for the same step after the caller has checked the clock. For the forms "dog" and "The":

    step  parents  columns     prefixes      open columns
    1     [-1]     [-1]        ""            dog, The
    2     [0, 0]   [The, dog]  "The", "dog"  dog; The
"""

from cpython.buffer cimport PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory

DROP, END, FORMS = DROP_COLUMN, END_COLUMN, FIRST_FORM


cdef class IncrementalScorer:
    """A compiled scorer overrides score_next(), and runs without the GIL. One in Python defines add_scores().

    add_scores(moves, table) gets a (parent, column) for each prefix: the row of the last step that it extends, and
    with what. It adds to table[row, column], and returns whether it is done.
    """

    cdef bint score_next(self, Step* step, long long* work) except -1 nogil:
        cdef int i
        work[0] = 0
        with gil:
            moves = [(step.parents[i], step.columns[i]) for i in range(step.count)]
            table = PyMemoryView_FromMemory(<char*>step.scores, sizeof(float) * step.count * step.width, PyBUF_WRITE)
            return self.add_scores(moves, table.cast("f", (step.count, step.width)))
