"""What the network sees of a word: the rows of the embedding table that are summed for it.

`Cats` has six features of spelling: the word `cats`, the cased form `Cats`, the endings `ats` and `ts`, the initial `c`
and the shape `Xx`. Its role has a row, and so has each tag that it is given with, if the network knows that tag.
The keys are part of the model format.
"""

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._text cimport Text, skip, text_atom, up_to
from linearize.encoding._bag cimport ROOT
from linearize.language._spelling cimport SMALL, Spelling, spell

import numpy as np

from linearize.scoring.network import layout

cdef enum:
    FEATURES = 6

cpdef enum Tag:
    UPOS = 6
    XPOS
    LABEL          # with its subtype, and again without
    MORPHOLOGY     # one feature, such as Number=Plur
    IS_ROOT        # Its value is empty.
    OPEN_CLASS     # The boundary has one for each class of words that may be inserted.


cdef void list_features(const Spelling* spelling, atom_t* keys) noexcept nogil:
    keys[0] = spelling.lower
    keys[1] = spelling.form if spelling.case != SMALL else 0
    keys[2] = spelling.suffixes[2]
    keys[3] = spelling.suffixes[1]
    keys[4] = spelling.initial
    keys[5] = spelling.shape
    cdef int feature
    for feature in range(FEATURES):
        keys[feature] = fold(keys[feature], feature)


def feature_keys(list forms not None):
    """An array of keys, [form, feature]."""
    keys = np.empty((len(forms), FEATURES), np.uint64)
    cdef atom_t[:, ::1] view = keys
    cdef Spelling spelling
    cdef Py_ssize_t index
    for index in range(len(forms)):
        spell(forms[index], &spelling)
        list_features(&spelling, &view[index, 0])
    return keys


def tag_key(Tag tag, str value not None):
    return fold(string_atom(value), tag)


cdef inline void append(Rows* rows, int row) noexcept nogil:
    if rows.count < MAX_ROWS:
        rows.rows[rows.count] = row
        rows.count += 1


cdef inline void append_tag(Rows* rows, KeyIndex index, Tag tag, Text value) noexcept nogil:
    cdef int row = index.get(fold(text_atom(value), tag)) if value.start else 0
    if row:
        append(rows, row)


cdef class Vocabulary:
    def __init__(self, keys, dict classes not None, bint reads_arcs=True):
        """`keys` has one for each row of the table, after the reserved ones."""
        self.keys, self.reads_arcs = keys, reads_arcs
        self.index = KeyIndex(keys, np.arange(layout.RESERVED_ROWS, layout.RESERVED_ROWS + len(keys), dtype=np.uint32))
        self.classes = {str(name): [str(form) for form in forms] for name, forms in classes.items()}
        self.insertable = list(dict.fromkeys([form for forms in self.classes.values() for form in forms]))
        self.first_role, self.optional_role, self.alternative_role = (
            layout.FIRST_ROLE, layout.OPTIONAL, layout.ALTERNATIVE
        )

    @property
    def uncased(self):
        """The row that all words without a capital have as their cased form."""
        return self.index.get(fold(0, layout.CASED))

    cdef void read_word(self, const Token* word, const Token* token, Rows* rows) noexcept nogil:
        """The word is a form of the bag's token, or a part of one."""
        cdef atom_t keys[FEATURES]
        cdef size_t feature
        cdef Text label = word.given.label, relation = up_to(label, b":"), feats = word.given.feats
        list_features(&word.spelling, keys)
        for feature in range(FEATURES):
            append(rows, self.index.get(keys[feature]) or feature)
        append(
            rows, self.first_role + token.optional * self.optional_role + (token.form_count > 1) * self.alternative_role
        )
        append_tag(rows, self.index, UPOS, word.given.upos)
        append_tag(rows, self.index, XPOS, word.given.xpos)
        append_tag(rows, self.index, LABEL, label)
        if relation.size < label.size:
            append_tag(rows, self.index, LABEL, relation)
        if token.head == ROOT:
            append_tag(rows, self.index, IS_ROOT, Text(b"", 0))
        while feats.size > 0:
            append_tag(rows, self.index, MORPHOLOGY, up_to(feats, b"|"))
            feats = skip(feats, up_to(feats, b"|").size + 1)

    cdef int read_boundary(self, open_classes, Rows* rows) except -1:
        append(rows, layout.BOUNDARY)
        for name in self.classes:
            if name in open_classes:
                append(rows, self.index.get(tag_key(OPEN_CLASS, name)))
        return 0
