"""Tags, heads, labels and morphological features for words that are in order, wherever none is given.

Heads come from Eisner's algorithm, in two stages. The first scores all arcs by themselves, and keeps each word's best
few. The second scores those with their siblings and grandchildren. The rest is chosen greedily by linear classifiers.

    classifier = ParserClassifier(bag, weights)  # of "The dog ran", in the input's order
    classifier.label(classifier.tag(), classifier.parse(), labels)  # parse() gives [2, 3, 0]
"""

from cymem.cymem cimport Pool
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t, string_atom
from linearize.core._memory cimport bit, lowest_bit
from linearize.encoding._bag cimport FREE, ROOT, Bag, Token
from linearize.scoring._weights cimport ROW, Weights, is_kept, total
from ._eisner cimport Chart, Side, SpanScorer
from ._templates cimport (
    PADDING, Node, add_arc_features, add_closing_features, add_finer_arc_features, add_label_features,
    add_morphology_features, add_opening_features, add_tag_features
)

from linearize.encoding._bag import ROOT_LABEL

MAX_LABELS = MAX_BUNDLES = ROW
cdef float RATE = 0.1, SECOND_RATE = 0.07
cdef float MARGIN = 1, SECOND_MARGIN = 2
cdef float FIRST_SHARE = 0.2  # Once they are trained, the first stage's scores count for this much in the second.
cdef atom_t FIRST_STAGE = 0, SECOND_STAGE = string_atom("second stage")

cdef enum:
    KEPT_HEADS = 6


cdef inline uint64_t first_bits(int count) noexcept nogil:
    return ~<uint64_t>0 >> (ROW - count)


cdef class ParserClassifier(SpanScorer):
    """With a Learner, each method also takes the gold answer, and moves the weights towards it."""

    cdef Pool pool
    cdef Bag bag
    cdef Token outside
    cdef Node* nodes
    cdef int length
    cdef size_t stride
    cdef int dependent  # the word whose head is being scored
    cdef atom_t stage
    cdef float* arcs    # their scores, by [head, dependent]
    cdef int* right     # the gold heads; NULL unless it is learning

    def __init__(self, Bag bag not None, Weights weights not None):
        cdef int i
        self.pool, self.bag, self.length, self.stride = Pool(), bag, bag.length, bag.length + 1
        self.use(weights)
        self.nodes = <Node*>self.pool.alloc(self.stride + 2 * PADDING, sizeof(Node)) + PADDING
        for i in range(-PADDING, self.length + 1 + PADDING):
            self.nodes[i].token = &self.outside
        for i in range(self.length):
            self.nodes[bag.tokens[i].source + 1].token = &bag.tokens[i]

    cdef int classify(self, uint64_t allowed, int gold) noexcept nogil:
        cdef int i, count = self.acc.count
        self.acc.count = 0
        for i in range(count):  # Dropout also gives the later stages as many wrong tags as new text will.
            self.acc.slots[self.acc.count] = self.acc.slots[i]
            self.acc.count += is_kept(self.acc, self.acc.slots[i])
        cdef int best = self.best_in_row(allowed, gold)
        self.step(RATE)
        return best

    cdef void set_tag(self, int word, int tag) noexcept nogil:
        self.nodes[word].tag, self.nodes[word].upos = tag + 1, self.bag.language.lexicon.upos[tag]

    def tag(self, gold=None):
        """Each word's tag index."""
        cdef int word, tag
        cdef uint64_t allowed
        for word in range(1, self.length + 1):
            allowed = self.nodes[word].token.matching
            tag = lowest_bit(allowed)
            if allowed & (allowed - 1):
                add_tag_features(self.acc, &self.nodes[word])
                tag = self.classify(allowed, gold[word - 1] if gold else -1)
            self.set_tag(word, tag)
        return [self.nodes[word].tag - 1 for word in range(1, self.length + 1)]

    cdef float score(self, int head) noexcept nogil:
        add_arc_features(self.acc, self.nodes, head, self.dependent, self.stage)
        if self.stage == SECOND_STAGE:
            add_finer_arc_features(self.acc, self.nodes, head, self.dependent)
        return total(self.acc)

    cdef uint64_t kind_of(self, int word) noexcept nogil:
        return bit(self.nodes[word].upos % 61)

    cdef float score_opening(self, const Side* head, const Side* inner) noexcept nogil:
        add_opening_features(self.acc, self.nodes, head, inner)
        return total(self.acc)

    cdef float score_closing(self, const Side* head, const Side* inner, const Side* outer) noexcept nogil:
        add_closing_features(self.acc, self.nodes, head, inner, outer)
        return total(self.acc)

    cdef inline bint is_wrong(self, int head) noexcept nogil:
        return self.right != NULL and head != self.right[self.dependent]

    cdef void score_all_arcs(self) noexcept nogil:
        cdef int head, dependent, given
        for dependent in range(1, self.length + 1):
            self.dependent, given = dependent, self.nodes[dependent].token.head
            for head in range(self.length + 1):
                if given == FREE and head != dependent:
                    self.arcs[head * self.stride + dependent] = self.score(head) + MARGIN * self.is_wrong(head)
                elif given == FREE or head != (0 if given == ROOT else self.bag.tokens[given].source + 1):
                    self.arcs[head * self.stride + dependent] = -INFINITY

    cdef float pruning_floor(self, const float* column) noexcept nogil:
        """The least of the best few scores for a word's head."""
        cdef float[KEPT_HEADS] best
        cdef float score
        cdef int head, rank
        for rank in range(KEPT_HEADS):
            best[rank] = -INFINITY
        for head in range(self.length + 1):
            score = column[head * self.stride]
            for rank in range(KEPT_HEADS if score > best[KEPT_HEADS - 1] else 0):
                best[rank], score = max(best[rank], score), min(best[rank], score)
        return best[KEPT_HEADS - 1]

    cdef void score_kept_arcs(self, const int* heads) noexcept nogil:
        """The arcs of the first stage's tree are kept too, so that there is a tree."""
        cdef int head, dependent
        cdef float floor
        cdef float* arc
        for dependent in range(1, self.length + 1):
            self.dependent, floor = dependent, self.pruning_floor(self.arcs + dependent)
            for head in range(self.length + 1):
                arc = &self.arcs[head * self.stride + dependent]
                if self.right and head == self.right[dependent]:
                    arc[0] = self.score(head)
                elif head == heads[dependent] or (arc[0] >= floor and arc[0] > -INFINITY):
                    arc[0] = self.score(head) + (SECOND_MARGIN if self.right else FIRST_SHARE * arc[0])
                else:
                    arc[0] = -INFINITY

    cdef bint push_arcs(self, const int* heads) noexcept nogil:
        """Push towards the gold arcs and away from these; return whether any differ."""
        cdef int dependent
        cdef bint differ = False
        for dependent in range(1, self.length + 1):
            if heads[dependent] != self.right[dependent]:
                self.dependent, differ = dependent, True
                self.push(self.right[dependent], 1)
                self.push(heads[dependent], -1)
        return differ

    cdef void push_spans(self, Chart chart, int* heads, float amount) noexcept nogil:
        self.learner.record(self.acc, amount)
        chart.rescore(heads)
        self.learner.open(self.acc)

    cdef void learn_spans(self, Chart chart, int* heads) noexcept nogil:
        cdef size_t head, dependent
        self.push_spans(chart, heads, -1)
        for head in range(self.stride):
            for dependent in range(1, self.stride):
                self.arcs[head * self.stride + dependent] = 0 if <int>head == self.right[dependent] else -INFINITY
        chart.fill(self.arcs, self.right)
        self.push_spans(chart, self.right, 1)

    def parse(self, gold=None):
        """After tag(): each word's head, from 1. The order must leave the given arcs room in a projective tree."""
        cdef int* heads = <int*>self.pool.alloc(2 * self.stride, sizeof(int))
        cdef Chart first = Chart(self.length), second = Chart(self.length, self) if self.acc.version >= 2 else None
        self.arcs = <float*>self.pool.alloc(self.stride * self.stride, sizeof(float))
        self.right, self.stage = NULL if gold is None else heads + self.stride, FIRST_STAGE
        for dependent, head in enumerate(gold or (), 1):
            self.right[dependent] = head
        with nogil:
            self.score_all_arcs()
            first.fill(self.arcs, heads)
            if self.right and self.push_arcs(heads):
                self.step(RATE)
            if second is not None:
                self.stage = SECOND_STAGE
                self.score_kept_arcs(heads)
                second.fill(self.arcs, heads)
                if self.right and self.push_arcs(heads):
                    self.learn_spans(second, heads)
                    self.step(SECOND_RATE)
        return [head for head in heads[1:self.stride]]

    def label(self, tags, heads, list names not None, gold=None):
        """Each word's label in this tree, as an index into `names`; -1 where a label is given.

        In `gold`, -1 is a label to skip. The label `root` goes to the roots, and to no other word.
        """
        cdef int word
        cdef Node* node
        cdef uint64_t allowed, root = bit(names.index(ROOT_LABEL)) if ROOT_LABEL in names and gold is None else 0
        for word in range(1, self.length + 1):
            self.set_tag(word, tags[word - 1])
            self.nodes[word].head, self.nodes[word].label = heads[word - 1], self.nodes[word].token.label
        labels = [-1] * self.length
        for word in reversed(self.top_down()) if names else ():
            node = &self.nodes[word]
            if not node.token.label:
                add_label_features(self.acc, self.nodes, self.length, word)
                allowed = first_bits(len(names))
                allowed = allowed & (~root if node.head else root) or allowed
                labels[word - 1] = self.classify(allowed, gold[word - 1] if gold else -1)
                node.label = string_atom(names[labels[word - 1]])
        return labels

    cdef list top_down(self):
        """The words, with heads before their dependents, and siblings from the farthest to the nearest."""
        cdef int word
        children = [[] for _ in range(self.stride)]
        for word in range(1, self.length + 1):
            children[self.nodes[word].head].append((-abs(word - self.nodes[word].head), word))
        found = [0]
        for word in found:
            found += [child for _, child in sorted(children[word])]
        return found[1:]

    def bundle(self, int index, int count, int gold=-1):
        """After label(): which of its tag's `count` sets of morphological features the word at that index has."""
        if count == 1:
            return 0
        add_morphology_features(self.acc, self.nodes, self.length, index + 1)
        return self.classify(first_bits(count), gold)
