"""The cost of leaving a hinted order: a fixed amount for each pair of words that comes out the other way round.

    inversions = Inversions(bag, Hint(cost=2, order=range(3)))  # for "a b c", the order "c a b" costs 4

As an IncrementalScorer it charges for a pair as soon as its order is certain, so that prefixes compare fairly.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from linearize.core._memory cimport NONE, resize
from linearize.encoding._bag cimport Token
from ._incremental cimport FIRST_FORM, Step

cdef float ALIKE = 4  # This multiplies the cost for subtrees of one label and tag, such as the members of a list.


cdef class Inversions(IncrementalScorer):
    def __init__(self, Bag bag not None, hint):
        cdef int token, choice, source
        self.pool, self.bag, self.cost = Pool(), bag, hint.cost
        cdef int* by_source = bag.invert_sources(self.pool)
        self.hinted = <int*>self.pool.alloc(2 * bag.length + bag.form_count, sizeof(int))
        self.ranks, self.owners = self.hinted + bag.length, self.hinted + 2 * bag.length
        for token in range(bag.length):
            self.ranks[token] = NONE
            for choice in range(bag.tokens[token].form_count):
                self.owners[bag.tokens[token].forms[choice].form_id] = token
        for source in hint.order:
            if not 0 <= source < bag.length or self.ranks[by_source[source]] != NONE:
                raise ValueError("the hint is no order of the bag's words")
            self.hinted[self.count], self.ranks[by_source[source]] = by_source[source], self.count
            self.count += 1

    def __dealloc__(self):
        free(self.placed)
        free(self.spare)

    cdef float between(self, int first, int first_size, int second, int second_size) noexcept nogil:
        """What it costs to put one run of tokens, such as a subtree, before another."""
        cdef int a, b, pairs = 0
        for a in range(first, first + first_size):
            for b in range(second, second + second_size):
                pairs += NONE < self.ranks[b] < self.ranks[a]
        cdef const Token* tokens = self.bag.tokens
        cdef bint are_alike = tokens[first].label and tokens[first].label == tokens[second].label
        return self.cost * pairs * (ALIKE if are_alike and tokens[first].upos == tokens[second].upos else 1)

    def of_family(self, list tokens not None, int head):
        """The cost of that order of a head and the subtrees of its dependents."""
        cdef int a, b
        cdef double cost = 0
        sizes = [1 if a == head else self.bag.tokens[a].size for a in tokens]
        for a in range(len(tokens)):
            for b in range(a + 1, len(tokens)):
                cost += self.between(tokens[a], sizes[a], tokens[b], sizes[b])
        return cost

    cdef bint score_next(self, Step* step, long long* work) except -1 nogil:
        cdef int prefix, rank, choice, form, waiting, later, length = self.bag.length
        cdef const Token* token
        cdef char* placed
        cdef float* scores
        resize(&self.spare, step.count, length)
        for prefix in range(step.count):
            placed, form = self.spare + <size_t>prefix * length, step.columns[prefix] - FIRST_FORM
            if step.parents[prefix] == NONE:
                memset(placed, 0, length)
            else:
                memcpy(placed, self.placed + <size_t>step.parents[prefix] * length, length)
            if 0 <= form < self.bag.form_count:
                placed[self.owners[form]] = True
            scores, waiting, later = step.scores + <size_t>prefix * step.width + FIRST_FORM, 0, 0
            for rank in range(self.count):
                later += placed[self.hinted[rank]]
            for rank in range(self.count):
                token, later = &self.bag.tokens[self.hinted[rank]], later - placed[self.hinted[rank]]
                for choice in range(token.form_count):  # An optional word pays only once it is there.
                    scores[token.forms[choice].form_id] -= self.cost * (waiting + later * token.optional)
                waiting += not (placed[self.hinted[rank]] or token.optional)
        self.placed, self.spare = self.spare, self.placed
        work[0] -= step.count * length
        return True
