"""Which of two annotation schemes a tree, or a part of one, is in: a logistic model over each word's place in it.

In "sleep in barns", a preposition that has a dependent speaks against UD, even without tags or labels:

    words = [Word("sleep", head=0), Word("in", head=1), Word("barns", head=2)]
    Evidence(words, weights).log_odds()  # above 0, for the second scheme
"""

from cymem.cymem cimport Pool
from libc.stdint cimport uint64_t

from linearize.core._hashing cimport atom_t, fold
from linearize.core._memory cimport bit, lowest_bit
from linearize.core._table cimport Row, Table, as_table
from linearize.core._text cimport count_characters, text_atom
from linearize.scoring._classifier cimport Classifier
from linearize.scoring._weights cimport Accumulator, T, Weights, add1, add2, add3, add4, total

cdef float RATE = 0.2, NEGLIGIBLE = 1e-4  # AdaGrad's step; an error in probability that is not worth one
cdef int MAX_LETTERS = 5   # longer words tell more of a treebank's topics than of its scheme
cdef int PRECISION = 1024  # whole numbers have the same sum in any order


cdef struct ArcAtoms:
    atom_t word, label
    atom_t tag   # the UPOS; or else the XPOS, or the word
    atom_t role  # the label as its dependents see it
    ArcAtoms* head
    bint is_root
    uint64_t tags_below, labels_below  # a bit for each dependent's


cdef class Evidence(Classifier):
    cdef Pool pool
    cdef ArcAtoms* nodes  # from 1; the first stands for a head that is not given, and for the root's
    cdef int length
    cdef bint is_whole

    def __init__(self, words, Weights weights not None):
        cdef Table table = as_table(words)
        cdef const Row* row
        cdef ArcAtoms* node
        cdef int number, head, tops = 0
        self.weights, self.pool, self.length = weights, Pool(), table.length
        self.nodes = <ArcAtoms*>self.pool.alloc(self.length + 1, sizeof(ArcAtoms))
        self.nodes.head = self.nodes
        for number in range(1, self.length + 1):
            row, node = &table.rows[number - 1], &self.nodes[number]
            head = max(row.head, 0)
            if head > self.length:
                raise ValueError("a head is out of range")
            node.word = text_atom(row.form) if count_characters(row.form) <= MAX_LETTERS else T("long")
            node.tag, node.label = text_atom(row.upos if row.upos.size else row.xpos) or node.word, text_atom(row.label)
            node.head, node.is_root = &self.nodes[head], row.head == 0
            node.role = T("root") if node.is_root else node.label
            tops += not head
            if head:
                node.head.tags_below |= bit(node.tag)
                node.head.labels_below |= bit(node.label) if node.label else 0
        self.is_whole = tops == 1

    cdef float weigh(self, Accumulator* acc, const ArcAtoms* node) noexcept nogil:
        """A word with neither an arc nor a label has no features."""
        cdef const ArcAtoms* head = node.head
        cdef uint64_t siblings = head.labels_below if node.label else head.tags_below
        cdef atom_t kind = node.label or node.tag, arc = fold(kind, head.role if node.label else head.tag)
        cdef bint is_leaf = not node.tags_below
        if node.label:
            add1(acc, T("label"), node.label)
            add2(acc, T("label tag"), node.label, node.tag)
            add2(acc, T("label tagh"), node.label, head.tag)
            add2(acc, T("label roleh"), node.label, head.role)
        if self.is_whole or not is_leaf:
            add2(acc, T("tag leaf"), node.tag, is_leaf)
            add2(acc, T("word leaf"), node.word, is_leaf)
            add3(acc, T("word tag leaf"), node.word, node.tag, is_leaf)
        if head != self.nodes:
            add3(acc, T("tag tagh leaf"), node.tag, head.tag, is_leaf and self.is_whole)
            add2(acc, T("word tagh"), node.word, head.tag)
            add2(acc, T("tag wordh"), node.tag, head.word)
            add2(acc, T("word top"), node.word, head.is_root)
            add3(acc, T("tag tagh tagg"), node.tag, head.tag, head.head.tag)
            add4(acc, T("tag top alike"), node.tag, head.is_root, head.tag == head.head.tag,
                 head.tags_below & bit(head.tag) != 0)
        while siblings:
            add2(acc, T("kind sibling"), kind, lowest_bit(siblings))
            add2(acc, T("arc sibling"), arc, lowest_bit(siblings))
            siblings &= siblings - 1
        return total(acc)

    cdef float weigh_all(self, Accumulator* acc) noexcept nogil:
        cdef long long units = 0
        cdef int number
        for number in range(1, self.length + 1):
            units += <long long>(PRECISION * self.weigh(acc, &self.nodes[number]))
        return units / <double>PRECISION

    cdef float score(self, int outcome) noexcept nogil:
        return self.weigh_all(self.acc)

    def log_odds(self):
        cdef Accumulator acc  # Every tree comes here, and the stack is much quicker than an allocation.
        self.weights.open(&acc)
        return self.weigh_all(&acc)

    def learn(self, bint is_second):
        self.use(self.weights)
        self.learn_logistic(0, is_second, NEGLIGIBLE)
        self.step(RATE)
