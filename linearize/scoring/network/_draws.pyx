"""Samples orders of a bag from the network, one word at a time and several orders in a batch.

    draws = Draws(decoder, bag, chances)  # for each order, a number from 0 to 1 for each word and for the end
    budget.spend(draws)
    draws.results()                       # [(-0.2, [1, 0]), (-1.7, [0, 1])]: log probabilities, and ids of forms
"""

from cymem.cymem cimport Pool
from libc.math cimport exp
from libc.string cimport memset

from linearize.core._kernel cimport Kernel
from linearize.core._memory cimport NONE
from linearize.encoding._bag cimport Bag
from linearize.scoring._incremental cimport END_COLUMN, FIRST_FORM, IncrementalScorer, Step


cdef struct Path:
    double logprob
    int length
    int required     # words that have yet to be placed
    int* forms       # so far
    bint* placed     # by token
    double* chances  # by step


cdef class Draws(Kernel):
    cdef Pool pool
    cdef IncrementalScorer decoder
    cdef Bag bag
    cdef Step step
    cdef Path* paths
    cdef Path** unfinished  # the path of each prefix in the step
    cdef int count
    cdef int* owners        # by form: its token
    cdef int* duplicates    # by form: the first form that the network cannot tell from it
    cdef int* copies        # scratch: the number of unplaced duplicates, by their first form
    cdef double* shares     # scratch, by column

    def __init__(self, IncrementalScorer decoder not None, Bag bag not None, list chances not None):
        cdef int row, place, width = FIRST_FORM + bag.form_count
        cdef Pool pool = Pool()
        cdef Path* path
        self.pool, self.decoder, self.bag, self.count = pool, decoder, bag, len(chances)
        self.paths = <Path*>pool.alloc(self.count, sizeof(Path))
        self.unfinished = <Path**>pool.alloc(self.count, sizeof(Path*))
        self.step.count, self.step.width = self.count, width
        self.step.parents = <int*>pool.alloc(self.count, sizeof(int))
        self.step.columns = <int*>pool.alloc(self.count, sizeof(int))
        self.step.scores = <float*>pool.alloc(self.count, width * sizeof(float))
        self.shares = <double*>pool.alloc(width, sizeof(double))
        for row in range(self.count):
            path = self.unfinished[row] = &self.paths[row]
            path.required, path.forms = bag.required, <int*>pool.alloc(bag.length, sizeof(int))
            path.placed = <bint*>pool.alloc(bag.length, sizeof(bint))
            path.chances = <double*>pool.alloc(bag.length + 1, sizeof(double))
            for place in range(bag.length + 1):
                path.chances[place] = chances[row][place]
            self.step.parents[row] = self.step.columns[row] = NONE
        self.list_forms()

    cdef int list_forms(self) except -1:
        cdef int token, choice
        self.owners = <int*>self.pool.alloc(self.bag.form_count, sizeof(int))
        self.duplicates = <int*>self.pool.alloc(self.bag.form_count, sizeof(int))
        self.copies = <int*>self.pool.alloc(self.bag.form_count, sizeof(int))
        for form, first in enumerate(self.decoder.items.duplicates()):
            self.duplicates[form] = first
        for token in range(self.bag.length):
            for choice in range(self.bag.tokens[token].form_count):
                self.owners[self.bag.tokens[token].forms[choice].form_id] = token
        return 0

    cdef int draw_column(self, const Path* path, const float* scores) noexcept nogil:
        """Sample the next column. Each duplicate is scored with the probability of them all, so it is divided up."""
        cdef int form, column, drawn = END_COLUMN
        cdef double rest = exp(scores[END_COLUMN]) if path.length and not path.required else 0
        self.shares[END_COLUMN] = rest
        memset(self.copies, 0, self.bag.form_count * sizeof(int))
        for form in range(self.bag.form_count):
            self.copies[self.duplicates[form]] += not path.placed[self.owners[form]]
        for form in range(self.bag.form_count):
            column = FIRST_FORM + form
            self.shares[column] = 0
            if not path.placed[self.owners[form]]:
                self.shares[column] = exp(scores[column]) / self.copies[self.duplicates[form]]
                rest, drawn = rest + self.shares[column], column  # the last open column absorbs rounding errors
        rest *= path.chances[path.length]
        for column in range(END_COLUMN, drawn):
            rest -= self.shares[column]
            if rest < 0:
                return column
        return drawn

    cdef void take_step(self) noexcept nogil:
        cdef int row, column, token, kept = 0
        cdef const float* scores
        cdef Path* path
        for row in range(self.step.count):
            path, scores = self.unfinished[row], self.step.scores + <size_t>row * self.step.width
            column = self.draw_column(path, scores)
            path.logprob += scores[column]
            if column != END_COLUMN:
                token = self.owners[column - FIRST_FORM]
                path.forms[path.length], path.placed[token] = column - FIRST_FORM, True
                path.length += 1
                path.required -= not self.bag.tokens[token].optional
                self.unfinished[kept], self.step.parents[kept], self.step.columns[kept] = path, row, column
                kept += 1
        self.step.count = kept
        memset(self.step.scores, 0, sizeof(float) * kept * self.step.width)

    cdef bint work(self, long long work) except -1 nogil:
        while self.step.count and work > 0 and self.decoder.score_next(&self.step, &work):
            work -= <long long>self.step.count * self.step.width
            self.take_step()
        return not self.step.count

    def results(self):
        cdef Path path
        cdef int form
        return [(path.logprob, [form for form in path.forms[:path.length]]) for path in self.paths[:self.count]]
