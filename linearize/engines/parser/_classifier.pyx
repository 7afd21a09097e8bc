"""Tags, heads and labels for words that are in order, wherever none is given.

Tags and labels are chosen greedily by linear classifiers; heads by Eisner's algorithm over scored arcs.

    classifier = ParserClassifier(bag, weights)  # of "The dog ran", in the input's order
    classifier.label(classifier.tag(), classifier.parse(), label_count)  # parse() gives [2, 3, 0]
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from linearize.encoding._bag cimport FREE, ROOT, Bag, Token
from ._eisner cimport best_tree
from linearize.core._hashing cimport atom_t
from linearize.core._memory cimport bit, lowest_bit
from linearize.scoring._classifier cimport Classifier
from linearize.scoring._weights cimport ROW, Accumulator, T, Weights, total
from linearize.scoring._weights cimport add1, add2, add3, add4, add5

MAX_LABELS = ROW
cdef float RATE = 0.1
cdef float MARGIN = 1
cdef int PADDING = 2
cdef int ROOT_DISTANCE = 16  # larger than any value of distance_class()
cdef int MAX_KIN = 32        # children and siblings that a label is judged by


cdef struct TokenAtoms:
    const Token* token
    atom_t tag  # the tag's index + 1
    atom_t upos
    int head    # a position; -1 is the root


cdef inline int distance_class(int head, int dependent) noexcept nogil:
    cdef int distance = abs(head - dependent)
    return 2 * (distance if distance <= 5 else 6 if distance <= 10 else 7) + (head < dependent)


cdef class ParserClassifier(Classifier):
    """With a Learner, each method also takes the gold answer, and moves the weights towards it."""

    cdef Pool pool
    cdef Bag bag
    cdef int dependent      # the word whose head is being scored
    cdef Token outside
    cdef TokenAtoms* nodes  # by position, with padding on both sides
    cdef int length

    def __init__(self, Bag bag not None, Weights weights not None):
        cdef int i
        self.pool, self.bag, self.length = Pool(), bag, bag.length
        self.use(weights)
        self.nodes = <TokenAtoms*>self.pool.alloc(self.length + 2 * PADDING, sizeof(TokenAtoms)) + PADDING
        for i in range(-PADDING, self.length + PADDING):
            self.nodes[i].token = &self.outside
        for i in range(self.length):
            self.nodes[bag.tokens[i].source].token = &bag.tokens[i]

    cdef int classify(self, uint64_t allowed, int gold) noexcept nogil:
        cdef int best = self.best_in_row(allowed, gold)
        self.step(RATE)
        return best

    cdef float score(self, int head) noexcept nogil:
        return self.score_arc(head, self.dependent)

    cdef void add_tag_features(self, const TokenAtoms* node) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const Token* token = node.token
        cdef const Token* before = (node - 1).token
        cdef const Token* after = (node + 1).token
        add1(acc, T("tag word"), token.word)
        add2(acc, T("tag guesses"), token.guesses.tags[0], token.guesses.tags[1] + 1 if token.guesses.count > 1 else 0)
        add1(acc, T("tag class"), token.word_class)
        add1(acc, T("tag suffix"), token.spelling.suffixes[2])
        add3(acc, T("tag shape"), token.spelling.shape, token.capital, (node - 1).tag == 0)
        add2(acc, T("tag label size"), token.label, token.size > 1)
        add1(acc, T("tag -1"), (node - 1).tag)
        add2(acc, T("tag -2 -1"), (node - 2).tag, (node - 1).tag)
        add2(acc, T("tag -1 +1"), (node - 1).tag, after.xpos)
        add2(acc, T("tag +1 +2"), after.upos, (node + 2).token.upos)
        add2(acc, T("tag -1 word"), (node - 1).tag, token.word)
        add2(acc, T("tag word +1"), token.word, after.xpos)
        add1(acc, T("tag word-1"), before.word)
        add1(acc, T("tag word+1"), after.word)
        add1(acc, T("tag class+1"), after.word_class)
        add1(acc, T("tag word-2"), (node - 2).token.word)
        add1(acc, T("tag word+2"), (node + 2).token.word)

    cdef void set_tag(self, int position, int tag) noexcept nogil:
        self.nodes[position].tag, self.nodes[position].upos = tag + 1, self.bag.language.lexicon.upos[tag]

    def tag(self, gold=None):
        """Each word's tag index."""
        cdef int i, tag
        cdef uint64_t allowed
        for i in range(self.length):
            allowed = self.nodes[i].token.matching
            tag = lowest_bit(allowed)
            if allowed & (allowed - 1):
                self.add_tag_features(&self.nodes[i])
                tag = self.classify(allowed, gold[i] if gold else -1)
            self.set_tag(i, tag)
        return [self.nodes[i].tag - 1 for i in range(self.length)]

    cdef float score_arc(self, int head, int dependent) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenAtoms* h = &self.nodes[head]
        cdef const TokenAtoms* m = &self.nodes[dependent]
        cdef int between, alike = 0, distance = distance_class(head, dependent) if head >= 0 else ROOT_DISTANCE
        cdef int side = distance % 2 + 2 * (head < 0)
        cdef uint64_t seen = 0
        add3(acc, T("arc tag tag distance"), h.tag, m.tag, distance)
        add3(acc, T("arc upos upos distance"), h.upos, m.upos, distance)
        add3(acc, T("arc tag tag"), h.tag, m.tag, side)
        add3(acc, T("arc word word"), h.token.word, m.token.word, side)
        add3(acc, T("arc word upos"), h.token.word, m.upos, side)
        add3(acc, T("arc upos word"), h.upos, m.token.word, distance)
        add3(acc, T("arc tag word"), h.tag, m.token.word, side)
        add3(acc, T("arc class class"), h.token.word_class, m.token.word_class, side)
        add3(acc, T("arc class tag"), h.token.word_class, m.tag, side)
        add5(acc, T("arc h h+1 m-1 m"), h.upos, (h + 1).upos, (m - 1).upos, m.upos, side)
        add5(acc, T("arc h-1 h m-1 m"), (h - 1).upos, h.upos, (m - 1).upos, m.upos, side)
        add5(acc, T("arc h h+1 m m+1"), h.upos, (h + 1).upos, m.upos, (m + 1).upos, side)
        add5(acc, T("arc h-1 h m m+1"), (h - 1).upos, h.upos, m.upos, (m + 1).upos, side)
        add4(acc, T("arc h-1 h m"), (h - 1).tag, h.tag, m.upos, side)
        add4(acc, T("arc h h+1 m"), h.tag, (h + 1).tag, m.upos, side)
        add4(acc, T("arc h m-1 m"), h.upos, (m - 1).tag, m.tag, side)
        add4(acc, T("arc h m m+1"), h.upos, m.tag, (m + 1).tag, side)
        add5(acc, T("arc h m-2 m-1 m"), h.upos, (m - 2).upos, (m - 1).upos, m.upos, side)
        add4(acc, T("arc h word-1 m"), h.upos, (m - 1).token.word, m.upos, side)
        add4(acc, T("arc h word-2 m"), h.upos, (m - 2).token.word, m.upos, side)
        add4(acc, T("arc word-1 h m"), (h - 1).token.word, h.upos, m.upos, side)
        if m.token.label or h.token.label:
            add3(acc, T("arc upos label"), h.upos, m.token.label, distance)
            add3(acc, T("arc label label"), h.token.label, m.token.label, side)
        for between in range(min(head, dependent) + 1, max(head, dependent)):
            alike += self.nodes[between].upos == h.upos
            if not seen & bit(self.nodes[between].tag):
                seen |= bit(self.nodes[between].tag)
                add4(acc, T("arc h b m"), h.upos, self.nodes[between].tag, m.upos, side)
        add4(acc, T("arc alike between"), h.upos, m.upos, side, min(alike, 3))
        return total(acc)

    def parse(self, gold=None):
        """After tag(): each word's head, from 1. The order must leave the given arcs room in a projective tree."""
        cdef int head, dependent, given, length = self.length
        cdef size_t stride = length + 1
        cdef float* scores = <float*>self.pool.alloc(stride * stride, sizeof(float))
        cdef int* heads = <int*>self.pool.alloc(2 * stride, sizeof(int))
        cdef int* right = heads + stride
        cdef bint training = gold is not None
        for dependent in range(length if training else 0):
            right[dependent] = gold[dependent] - 1
        with nogil:
            for dependent in range(length):
                given = self.nodes[dependent].token.head
                for head in range(-1, length):
                    if given == FREE and head != dependent:
                        scores[(head + 1) * stride + dependent + 1] = (
                            self.score_arc(head, dependent) + MARGIN * (training and head != right[dependent])
                        )
                    elif given == FREE or head != (-1 if given == ROOT else self.bag.tokens[given].source):
                        scores[(head + 1) * stride + dependent + 1] = -INFINITY
            best_tree(scores, length, heads)
        for dependent in range(length):
            self.nodes[dependent].head = heads[dependent + 1] - 1
            if training and self.nodes[dependent].head != right[dependent]:
                self.dependent = dependent
                self.push(right[dependent], 1)
                self.push(self.nodes[dependent].head, -1)
        self.step(RATE)
        return [heads[dependent + 1] for dependent in range(length)]

    cdef void add_label_features(self, int position) noexcept nogil:
        cdef Accumulator* acc = self.acc
        cdef const TokenAtoms* m = &self.nodes[position]
        cdef const TokenAtoms* h = &self.nodes[m.head]
        cdef int other, count = 0, side = (m.head < position) + (m.head < 0)
        add3(acc, T("label upos upos"), h.upos, m.upos, side)
        add3(acc, T("label tag tag"), h.tag, m.tag, side)
        add2(acc, T("label word"), m.token.word, side)
        add3(acc, T("label upos word"), h.upos, m.token.word, side)
        add3(acc, T("label word upos"), h.token.word, m.upos, side)
        add2(acc, T("label class"), m.token.word_class, side)
        add2(acc, T("label upos distance"), m.upos, distance_class(m.head, position))
        add3(acc, T("label around"), (m - 1).upos, m.upos, (m + 1).upos)
        add2(acc, T("label feats"), m.token.feats, side)
        for other in range(self.length):
            if count < MAX_KIN and self.nodes[other].head == position:
                add3(acc, T("label child upos"), m.upos, h.upos, self.nodes[other].upos)
                add2(acc, T("label child word"), m.upos, self.nodes[other].token.word)
                count += 1
            elif count < MAX_KIN and self.nodes[other].head == m.head and other != position:
                add5(acc, T("label sibling"), m.upos, h.tag, side, other < position, self.nodes[other].tag)
                count += 1

    def label(self, tags, heads, int label_count, gold=None, int root_label=-1):
        """Each word's label index in this tree; -1 where a label is given. In `gold`, -1 is a label to skip.

        `root_label` goes to the roots, and to no other word.
        """
        cdef int i
        cdef uint64_t allowed, root = bit(root_label) if root_label >= 0 else 0
        for i in range(self.length):
            self.set_tag(i, tags[i])
            self.nodes[i].head = heads[i] - 1
        labels = [-1] * self.length
        for i in range(self.length):
            if label_count and not self.nodes[i].token.label:
                self.add_label_features(i)
                allowed = ~<uint64_t>0 >> (ROW - label_count)
                allowed = allowed & (root if self.nodes[i].head < 0 else ~root) or allowed
                labels[i] = self.classify(allowed, gold[i] if gold else -1)
        return labels
