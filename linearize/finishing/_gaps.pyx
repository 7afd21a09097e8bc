"""The features by which a classifier decides the gaps between words.

    gaps = Gaps([Word("is"), Word("n't"), Word("!")], version=2)
    gaps.describe(1, "contracted")    # the features of the second gap, given the outcome of the first
    gaps.decide(weights, [GAPS] * 2)  # ["contracted", "tight"]
"""

from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.math cimport INFINITY
from libc.stdlib cimport free

from linearize.core._hashing cimport atom_t, string_atom
from linearize.core._memory cimport resize
from linearize.core._table cimport Row, Table, as_table
from linearize.core._text cimport Text, has_space, skip, string_of, text_atom, text_of, up_to
from linearize.scoring._classifier cimport NamedOutcomes
from linearize.scoring._weights cimport Weights
from ._conventions cimport first_of, list_leanings, pair_quotations, usual_spaces
from ._features cimport Features, add1, add2, add3, add4, as_bytes, first_letters, last_letters

from linearize.core._table import forms_of
from linearize.finishing._conventions import LEFT, RIGHT
from linearize.scoring._classifier import hash_features

cdef dict CURLED = {('"', RIGHT): "“", ('"', LEFT): "”", ("'", RIGHT): "‘", ("'", LEFT): "’"}
cdef atom_t NOTHING = string_atom("")

cdef enum:
    SHAPE_RUNS = 4


# What the gaps on either side see of a word. The texts are lower-cased.
cdef struct Side:
    atom_t form, shape, leaning
    atom_t start, first_letter, first_letters, last_letters  # of a phrase, its first word
    atom_t end, last_letter                                  # and its last
    atom_t upos, xpos, feats, label, lemma
    int head
    bint is_odd, is_next_odd, has_usual_space


cdef void describe_gap(Features* to, const Side* a, int index, atom_t previous, int version) noexcept nogil:
    """The gap after `a`, which is the word at `index`."""
    cdef const Side* b = a + 1
    cdef atom_t left = a.end, right = b.start
    to.count = 0
    add2(to, left, right)
    add2(to, left, a.is_odd)
    add2(to, right, a.is_next_odd)
    add2(to, a.shape, b.shape)
    add2(to, left, b.shape)
    add2(to, a.shape, right)
    add2(to, a.upos, b.upos)
    add3(to, left, b.upos, a.xpos)
    add3(to, a.upos, right, b.xpos)
    add2(to, a.feats, right)
    add2(to, left, previous)
    add3(to, (a - 1).shape, left, b.shape)
    add3(to, a.shape, right, (b + 1).shape)
    add4(to, left, a.label, a.head > index, a.head == index + 2)
    add4(to, right, b.label, b.head > index + 1, b.head == index + 1)
    add2(to, a.label, right)
    add2(to, a.last_letter, b.first_letter)
    if version < 2:
        return
    add1(to, a.has_usual_space)
    add2(to, a.leaning, b.leaning)
    add3(to, left, a.leaning, b.leaning)
    add3(to, right, a.leaning, b.leaning)
    add2(to, a.last_letter, a.has_usual_space)
    add3(to, a.shape, previous, b.shape)
    add3(to, left, b.upos, b.label)
    add3(to, left, right, b.upos)
    add2(to, b.lemma, b.upos)
    add3(to, b.lemma, b.label, b.head == index + 1)
    add3(to, b.first_letters, b.upos, a.upos)
    add3(to, b.last_letters, b.upos, b.label)
    add2(to, right, (b + 1).form)
    add2(to, (a - 1).form, left)


def describe_pair(str left, str right, left_is_odd, right_is_odd):
    """The features of a gap of which nothing is known but the two forms."""
    left_shape, right_shape, left, right = shape(left), shape(right), left.lower(), right.lower()
    views = [(left, right), (left, left_is_odd), (right, right_is_odd), (left_shape, right_shape)]
    return hash_features([("pair", *view) for view in (*views, (left, right_shape), (left_shape, right))])


cdef str shape(str form):
    cdef Py_UCS4[SHAPE_RUNS] runs
    cdef Py_UCS4 kind
    cdef int count = 0
    for each in form:
        kind = "X" if each.isupper() else "x" if each.isalpha() else "9" if each.isdigit() else each
        if count < SHAPE_RUNS and not (count and kind == runs[count - 1]):
            runs[count], count = kind, count + 1
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, runs, count)


cdef int read_side(Side* side, const Row* row, str form) except -1:
    cdef str small = form.lower()
    cdef Text end = text_of(small), start = up_to(end, b" ")
    side.form, side.shape, side.head = text_atom(end), string_atom(shape(form)), max(row.head, 0)
    while has_space(end):
        end = skip(end, up_to(end, b" ").size + 1)
    side.start, side.end, side.last_letter = text_atom(start), text_atom(end), last_letters(end, 1)
    side.first_letter, side.first_letters = first_letters(start, 1), first_letters(start, 2)
    side.last_letters, side.feats, side.lemma = last_letters(start, 2), text_atom(row.feats), text_atom(row.lemma)
    side.upos, side.xpos, side.label = text_atom(row.upos), text_atom(row.xpos), text_atom(row.label)
    return 0


cpdef list list_pairs(list forms):
    """Each pair of adjacent forms, with whether each is a mark seen an odd number of times, as an open quote is."""
    cdef set odd = set()
    cdef list pairs = []
    for index in range(len(forms) - 1):
        left, right = forms[index], forms[index + 1]
        if left in odd:
            odd.remove(left)
        elif not first_of(left).isalnum():
            odd.add(left)
        pairs.append((left, right, left in odd, right in odd))
    return pairs


cdef list curled(list forms, Table table):
    """With curly quotes in place of straight ones, where pairing or an apostrophe's tag shows their direction."""
    for index in range(table.length):
        if <str>forms[index] == "'" and string_of(table.rows[index].upos) == "PART":
            forms[index] = "’"
    for place, leaning in pair_quotations(forms).items():
        forms[place] = CURLED.get((forms[place], leaning), forms[place])
    return forms


cdef class Gaps(NamedOutcomes):
    cdef Side* sides  # from 1, between two that stand for no word
    cdef int length, version

    def __init__(self, words, int version):
        cdef Table table = as_table(words)
        cdef list forms = curled(forms_of(words), table) if version >= 2 else forms_of(words)
        cdef list leanings = list_leanings(forms), usual = usual_spaces(forms, leanings)
        cdef int index
        cdef Side* side
        self.length, self.version = len(forms), version
        resize(&self.sides, self.length + 2, sizeof(Side))
        for index in (0, self.length + 1):
            self.sides[index].form = self.sides[index].shape = NOTHING
        for index in range(self.length):
            read_side(&self.sides[index + 1], &table.rows[index], forms[index])
            self.sides[index + 1].leaning = string_atom(leanings[index])
        for index, (_, _, is_odd, is_next_odd) in enumerate(list_pairs(forms)):
            side = &self.sides[index + 1]
            side.is_odd, side.is_next_odd, side.has_usual_space = is_odd, is_next_odd, usual[index]

    def __dealloc__(self):
        free(self.sides)

    def describe(self, int index, previous):
        cdef Features features
        if not 0 <= index < self.length - 1:
            raise IndexError("there is no such gap")
        describe_gap(&features, &self.sides[index + 1], index, string_atom(previous), self.version)
        return as_bytes(&features)

    cdef str choose(self, int index, atom_t previous, tuple outcomes):
        """The best, and the first in a tie."""
        cdef Features features
        cdef float score, top = -INFINITY
        describe_gap(&features, &self.sides[index + 1], index, previous, self.version)
        self.keys, self.count, best = features.keys, features.count, None
        for outcome in outcomes:
            self.name = string_atom(outcome)
            score = self.score(0)
            if score > top:
                best, top = outcome, score
        return best

    def decide(self, Weights weights not None, list allowed not None):
        """From left to right, the best of the outcomes that are allowed for each gap."""
        cdef int index
        cdef list decided = []
        self.use(weights)
        best = None
        for index in range(min(self.length - 1, len(allowed))):
            outcomes = <tuple?>allowed[index]
            best = self.choose(index, string_atom(best), outcomes) if len(outcomes) > 1 else outcomes[0]
            decided.append(best)
        return decided
