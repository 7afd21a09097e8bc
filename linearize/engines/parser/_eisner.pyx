"""Eisner's algorithm: the best projective tree with a single root, in cubic time.

Spans grow from single words. Two complete spans side by side take an arc between their heads, and become an open one;
an open span and its dependent's complete one become complete.

    best_heads(np.float32([[0, 1, 5], [0, 0, 2], [0, 4, 0]]))  # [2, 0]: 5 for the root's arc to 2, and 4 for 2 to 1

A SpanScorer adds to each of these steps what it makes of siblings and grandchildren. It sees only the best analysis of
each span, so the search is then no longer exact (Zhang and McDonald 2012, with a beam of one).
"""

from libc.math cimport INFINITY

from array import array

cdef float THRESHOLD = 4  # The scorer is not asked about a split that is this far behind the best one without it.


cdef class SpanScorer(Classifier):
    cdef uint64_t kind_of(self, int word) noexcept nogil:
        return 0

    cdef float score_opening(self, const Side* head, const Side* inner) noexcept nogil:
        """A head takes a dependent, of which only the side that faces the head is known."""
        return 0

    cdef float score_closing(self, const Side* head, const Side* inner, const Side* outer) noexcept nogil:
        """The dependent's other side is known too."""
        return 0


cdef inline int best_split(const float* first, const float* second, int start, int end, float* score) noexcept nogil:
    cdef int split, best = start
    cdef float top = -INFINITY
    for split in range(start, end):
        if first[split] + second[split] > top:
            best, top = split, first[split] + second[split]
    score[0] = top
    return best


cdef inline Side bare(int word) noexcept nogil:
    return Side(word, word, NO_WORD, NO_WORD, NO_WORD, NO_WORD, 0)


cdef class Chart:
    def __init__(self, int length, SpanScorer scorer=None):
        cdef size_t word, cells = (length + 1) * <size_t>(length + 1)
        self.pool, self.length, self.stride, self.scorer = Pool(), length, length + 1, scorer
        self.complete = <float*>self.pool.alloc(3 * cells, sizeof(float))
        self.ending, self.open = self.complete + cells, self.complete + 2 * cells
        self.splits = <short*>self.pool.alloc(2 * cells, sizeof(short))
        self.lasts = self.splits + cells
        if scorer is not None:
            self.sides = <Side*>self.pool.alloc(cells, sizeof(Side))
            for word in range(self.stride):
                self.sides[word * self.stride + word] = bare(word)

    cdef void fill(self, const float* arcs, int* heads) noexcept nogil:
        """`arcs` has the scores by [head, dependent], and `heads` gets the best tree by dependent."""
        cdef int width, left, root = 1
        cdef float score, best = -INFINITY
        self.arcs = arcs
        for width in range(1, self.length):
            for left in range(1, self.length + 1 - width):
                self.fill_open(left, left + width)
                self.fill_open(left + width, left)
                self.fill_complete(left, left + width)
                self.fill_complete(left + width, left)
        for left in range(1, self.length + 1):
            score = arcs[left] + self.complete[left * self.stride + 1] + self.complete[left * self.stride + self.length]
            score += self.score_root(left) if self.sides and score > -INFINITY else 0
            if score > best:
                root, best = left, score
        heads[0], heads[root] = root, 0
        self.read(root, 1, heads, False)
        self.read(root, self.length, heads, False)

    cdef void fill_open(self, int head, int dependent) noexcept nogil:
        cdef size_t cell = head * self.stride + dependent
        cdef int split, left = min(head, dependent), right = max(head, dependent)
        cdef const float* first = &self.complete[left * self.stride]
        cdef const float* second = &self.complete[right * self.stride + 1]
        cdef float score, floor, best = -INFINITY
        self.splits[cell] = best_split(first, second, left, right, &best) if self.arcs[cell] > -INFINITY else left
        if self.sides and best > -INFINITY:
            floor, best = best - THRESHOLD, -INFINITY
            for split in range(left, right):
                if first[split] + second[split] >= floor:
                    score = first[split] + second[split] + self.score_opening(head, dependent, split)
                    if score > best:
                        self.splits[cell], best = split, score
        self.open[cell] = best + self.arcs[cell]

    cdef void fill_complete(self, int head, int end) noexcept nogil:
        cdef size_t cell = head * self.stride + end
        cdef int word, start = head + 1 if head < end else end, stop = end + 1 if head < end else head
        cdef const float* first = &self.open[head * self.stride]
        cdef const float* second = &self.ending[end * self.stride]
        cdef float score, floor, best
        cdef int last = best_split(first, second, start, stop, &best)
        cdef const Side* before
        if self.sides and best > -INFINITY:
            floor, best = best - THRESHOLD, -INFINITY
            for word in range(start, stop):
                if first[word] + second[word] >= floor:
                    score = first[word] + second[word] + self.score_closing(head, word, end)
                    if score > best:
                        last, best = word, score
            word = self.splits[head * self.stride + last]
            before = self.side(head, word + (last < head))
            self.sides[cell] = Side(
                head, end, last, before.last, last if before.last == NO_WORD else before.first,
                self.side(last, word + 1 if head < last else end).last, before.kinds | self.scorer.kind_of(last),
            )
        self.lasts[cell] = last
        self.complete[cell] = self.ending[end * self.stride + head] = best

    cdef const Side* side(self, int head, int end) noexcept nogil:
        return &self.sides[head * self.stride + end]

    cdef float score_opening(self, int head, int dependent, int split) noexcept nogil:
        return self.scorer.score_opening(
            self.side(head, split + (dependent < head)), self.side(dependent, split + (head < dependent))
        )

    cdef float score_closing(self, int head, int dependent, int end) noexcept nogil:
        cdef int split = self.splits[head * self.stride + dependent]
        return self.scorer.score_closing(
            self.side(head, split + (dependent < head)), self.side(dependent, split + (head < dependent)),
            self.side(dependent, end),
        )

    cdef float score_root(self, int root) noexcept nogil:
        cdef const Side* inner = self.side(root, 1)
        return (
            self.scorer.score_opening(self.side(0, 0), inner)
            + self.scorer.score_closing(self.side(0, 0), inner, self.side(root, self.length))
        )

    cdef void read(self, int head, int end, int* heads, bint rescores) noexcept nogil:
        cdef int dependent, split
        while head != end:
            dependent = self.lasts[head * self.stride + end]
            heads[dependent], split = head, self.splits[head * self.stride + dependent]
            if rescores:
                self.score_opening(head, dependent, split)
                self.score_closing(head, dependent, end)
            self.read(dependent, end, heads, rescores)
            self.read(dependent, split + (head < dependent), heads, rescores)
            end = split + (dependent < head)

    cdef void rescore(self, int* heads) noexcept nogil:
        """Show the scorer each step of the tree that fill() has just found, so that it can learn from them."""
        self.score_root(heads[0])
        self.read(heads[0], 1, heads, True)
        self.read(heads[0], self.length, heads, True)


def best_heads(const float[:, ::1] scores):
    """Each word's head in the best tree."""
    cdef int[::1] heads = array("i", [0] * len(scores))
    Chart(len(scores) - 1).fill(&scores[0, 0], &heads[0])
    return list(heads[1:])
