"""A back-off n-gram model over word ids, as a trie in flat arrays.

Nodes are sorted by order, then parent, then word, so a node's children are one sorted run.
Every prefix and suffix of an n-gram is a node too. Scores are base-10 log probabilities.

    context = model.after(START)
    model.score(&context, the, &next)  # log P(the | <s>); `next` then holds the nodes of "the" and "<s> the"
"""

cimport cython
from libc.string cimport memset

from linearize.core._memory cimport prefetch

import numpy as np

STEPS_PER_LOG = 1024  # Log probabilities are stored as integers, in units of 1 / STEPS_PER_LOG.
cdef float STEP = 1.0 / STEPS_PER_LOG


ctypedef fused word_t:
    uint16_t
    uint32_t


cdef inline int search(const word_t* words, uint32_t low, uint32_t span, uint32_t word) noexcept nogil:
    """Binary search without a branch that depends on the words, so that one search can overlap the next."""
    cdef uint32_t half
    while span > 1:
        half = span // 2
        prefetch(&words[low + half // 2])
        prefetch(&words[low + half + half // 2])
        low += half & -<uint32_t>(words[low + half] <= word)
        span -= half
    return low | -<uint32_t>(words[low] != word)  # all bits set is ABSENT


@cython.final
cdef class Ngram:
    def __init__(self, sizes, words, logprobs, backoffs, children):
        """`sizes` counts the nodes of each order; `backoffs` and `children` leave out the highest order."""
        self.kept = {"sizes": sizes, "words": words, "logprobs": logprobs, "backoffs": backoffs}
        self.order, self.size, self.contexts = len(sizes), sizes[0], sizes[:len(sizes) - 1].sum()
        first_child = np.empty(self.contexts + 1, np.uint32)
        first_child[0] = self.size
        first_child[1:] = children
        if not (
            1 <= self.order <= MAX_ORDER and END < self.size <= len(words) == len(logprobs) == sizes.sum() < 2 ** 31
            and len(backoffs) == self.contexts and first_child.sum(dtype=np.uint64) == len(words)
            and sizes.min() >= 0
        ):
            raise ValueError("the n-gram model's arrays do not fit together")
        self.first_child = np.cumsum(first_child, out=first_child)
        self.logprobs, self.backoffs, self.is_narrow = logprobs, backoffs, words.dtype == np.uint16
        self.narrow, self.wide = (words, None) if self.is_narrow else (None, words)

    @property
    def arrays(self):
        """The arrays that the model was made from."""
        return {**self.kept, "children": np.diff(self.first_child)}

    cdef int find(self, int node, uint32_t word) noexcept nogil:
        if node >= self.contexts:
            return ABSENT
        # Children are distinct, so a word stands no further in than its id. Common words have low ids.
        cdef uint32_t low = self.first_child[node], span = min(self.first_child[node + 1] - low, word + 1)
        if not span:
            return ABSENT
        return search(&self.narrow[0], low, span, word) if self.is_narrow else search(&self.wide[0], low, span, word)

    cdef void expect(self, const Context* context) noexcept nogil:
        """Prefetch the memory that scoring a word after this context reads first."""
        cdef int i
        for i in range(context.length):
            prefetch(&self.first_child[context.nodes[i]])
            prefetch(&self.backoffs[context.nodes[i]])

    cdef void expect_children(self, const Context* context) noexcept nogil:
        """Prefetch what scoring reads next, for orders above the bigram. Call it some time after expect()."""
        cdef size_t middle
        cdef int i
        for i in range(1, context.length):
            if self.first_child[context.nodes[i]] < self.first_child[context.nodes[i] + 1]:
                middle = (self.first_child[context.nodes[i]] + self.first_child[context.nodes[i] + 1]) // 2
                prefetch(<const void*>&self.narrow[middle] if self.is_narrow else <const void*>&self.wide[middle])
                prefetch(&self.logprobs[middle])

    cdef Context after(self, int word) noexcept nogil:
        cdef Context context
        memset(&context, 0, sizeof(Context))
        context.length = word < self.contexts
        context.nodes[0] = word
        return context

    cdef float unigram(self, int word) noexcept nogil:
        return self.logprobs[word] * STEP

    cdef float bigram(self, int previous, int word, int node) noexcept nogil:
        """The log probability of a word after one other, given node = find(previous, word)."""
        if node != ABSENT:
            return self.logprobs[node] * STEP
        return (self.logprobs[word] + (self.backoffs[previous] if previous < self.contexts else 0)) * STEP

    cdef float score(self, const Context* context, int word, Context* next) noexcept nogil:
        return self.extend(context, word, self.find(context.nodes[0], word), next)

    cdef float extend(self, const Context* context, int word, int bigram, Context* next) noexcept nogil:
        """score() for a caller that has looked up the bigram already. `next` must not be `context`."""
        cdef int i, node = word, longer = bigram, matched = 0, steps
        next.length = 0
        next.nodes[0] = word
        while True:
            if node < self.contexts and matched < MAX_ORDER - 1:
                next.nodes[matched] = node
                next.length = matched + 1
            if matched == context.length:
                break
            if matched:
                longer = self.find(context.nodes[matched], word)
            if longer == ABSENT:
                break
            node = longer
            matched += 1
        steps = self.logprobs[node]
        for i in range(matched, context.length):
            steps += self.backoffs[context.nodes[i]]
        return steps * STEP

    def score_sentence(self, ids):
        """The log probability of each word and of the sentence's end."""
        cdef Context next, context = self.after(START)
        scores = []
        for word in [*ids, END]:
            if not 0 <= word < self.size:
                raise ValueError(f"there is no word {word}")
            scores.append(self.score(&context, word, &next))
            context = next
        return scores
