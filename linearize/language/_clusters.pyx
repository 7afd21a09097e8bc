"""Word classes by the exchange algorithm: move each word to the class that best predicts the text's bigrams.

    Exchange(np.array([0, 2, 1, 3, 0, 3, 1, 2]), size=4, classes=2).run(passes=8)  # 0 and 1 share a class, and 2 and 3
"""

from libc.math cimport log

import numpy as np

cdef int TABULATED = 1 << 16


cdef class Exchange:
    cdef int classes
    cdef const long long[::1] counts
    cdef const long long[:, ::1] starts      # by side and word: where its neighbours are listed
    cdef const long long[:, ::1] neighbours
    cdef const long long[:, ::1] amounts
    cdef int[::1] assigned
    cdef long long[:, :, ::1] pairs          # class bigram counts: [0, a, b] for "a b", and [1] its transpose
    cdef long long[::1] totals
    cdef long long[:, ::1] beside            # scratch: a word's neighbours by class, on each side
    cdef double[::1] gains
    cdef const double[::1] table

    def __init__(self, tokens, int size, int classes):
        """`tokens` are word ids below `size`."""
        self.classes = classes
        counts = np.bincount(tokens, minlength=size)
        assigned = np.empty(size, np.intc)
        assigned[np.argsort(-counts, kind="stable")] = np.arange(size) % classes
        bigrams, amounts = np.unique(tokens[:len(tokens) - 1].astype(np.int64) * size + tokens[1:], return_counts=True)
        first, second = np.divmod(bigrams, size)
        backward = np.argsort(second, kind="stable")
        self.starts = np.stack([np.searchsorted(side, np.arange(size + 1)) for side in (second[backward], first)])
        self.neighbours = np.stack([first[backward], second])
        self.amounts = np.stack([amounts[backward], amounts])
        pairs = np.zeros((classes, classes), np.int64)
        np.add.at(pairs, (assigned[first], assigned[second]), amounts)
        self.pairs = np.ascontiguousarray(np.stack([pairs, pairs.T]))
        self.totals = np.bincount(assigned, counts, classes).astype(np.int64)
        self.counts, self.assigned = counts, assigned
        self.beside, self.gains = np.zeros((2, classes), np.int64), np.zeros(classes)
        self.table = np.array([n * log(n) if n else 0 for n in range(TABULATED)])

    cdef inline double n_log_n(self, long long n) noexcept nogil:
        return self.table[n] if n < TABULATED else n * log(n)

    cdef void shift(self, int word, int target, long long loops, int sign) noexcept nogil:
        """Add the word's counts to a class, or take them away."""
        cdef int side, other
        for side in range(2):
            for other in range(self.classes):
                if self.beside[side, other]:
                    self.pairs[side, other, target] += sign * self.beside[side, other]
                    self.pairs[1 - side, target, other] += sign * self.beside[side, other]
            self.pairs[side, target, target] += sign * loops
        self.totals[target] += sign * self.counts[word]

    cdef void move(self, int word) noexcept nogil:
        cdef int side, other, target, best = self.assigned[word]
        cdef long long i, amount, own, before, after, loops = 0
        cdef long long* row
        self.beside[:, :] = 0
        for side in range(2):
            for i in range(self.starts[side, word], self.starts[side, word + 1]):
                if self.neighbours[side, i] == word:
                    loops = self.amounts[side, i]
                else:
                    self.beside[side, self.assigned[self.neighbours[side, i]]] += self.amounts[side, i]
        self.shift(word, best, loops, -1)
        for target in range(self.classes):
            # The sums below treat the two sides apart, which is wrong only where the class follows itself.
            own, before, after = self.pairs[0, target, target], self.beside[0, target], self.beside[1, target]
            self.gains[target] = (
                self.n_log_n(own + before + after + loops) + self.n_log_n(own)
                - self.n_log_n(own + before) - self.n_log_n(own + after)
                - 2 * (self.n_log_n(self.totals[target] + self.counts[word]) - self.n_log_n(self.totals[target]))
            )
        for side in range(2):
            for other in range(self.classes):
                amount, row = self.beside[side, other], &self.pairs[side, other, 0]
                for target in range(self.classes if amount else 0):
                    self.gains[target] += self.n_log_n(row[target] + amount) - self.n_log_n(row[target])
        for target in range(self.classes):
            if self.gains[target] > self.gains[best]:
                best = target
        self.assigned[word] = best
        self.shift(word, best, loops, 1)

    def run(self, int passes):
        """Make that many passes over the words, commonest first, and return each word's class."""
        cdef const long long[::1] words = np.argsort(-np.asarray(self.counts), kind="stable")
        cdef long long i
        with nogil:
            for _ in range(passes):
                for i in range(words.shape[0]):
                    self.move(words[i])
        return np.asarray(self.assigned)
