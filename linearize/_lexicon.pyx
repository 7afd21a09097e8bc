"""The tag set and the tag dictionary.

A tag is a pair of UPOS and XPOS, known to the engines by its index.
"""

from preshed.maps cimport map_get

from ._hashing cimport fold, string_atom
from ._memory cimport bit, lowest_bit

from collections import Counter

import numpy as np

cdef uint64_t DICTIONARY_THRESHOLD = 5  # rarer words may take any tag
cdef int SHAPE_RUNS = 4


cdef int spell(str form, Spelling* spelling) except -1:
    cdef str lower = form.lower()
    cdef Py_ssize_t length = len(lower)
    cdef Py_UCS4 character, kind, previous = 0
    cdef atom_t suffix = 0
    cdef int i, runs = 0
    spelling.form = string_atom(form)
    spelling.lower = string_atom(lower)
    for i in range(3):
        if i < length:
            character = lower[length - 1 - i]
            suffix = fold(suffix, <atom_t>character)
        spelling.suffixes[i] = suffix
    spelling.shape = 0
    for character in form:
        kind = "X" if character.isupper() else "x" if character.isalpha() else "9" if character.isdigit() else character
        if kind != previous and runs < SHAPE_RUNS:
            spelling.shape = fold(spelling.shape, <atom_t>kind)
            previous = kind
            runs += 1
    return 0


def choose_tags(words):
    """The commonest pairs, or UPOS alone where XPOS is too fine for them to cover the treebank."""
    counts = Counter([(word.upos, word.xpos) for word in words])
    covered = sum([count for _, count in counts.most_common(MAX_TAGS)])
    if covered < 0.99 * len(words) and any([upos for upos, _ in counts]):
        counts = Counter([(word.upos, None) for word in words])
    return [tag for tag, _ in counts.most_common(MAX_TAGS)]


cdef class Lexicon:
    def __init__(self, tags, keys, counts):
        self.tags = [(upos, xpos) for upos, xpos in tags]
        self.tag_count = len(tags)
        if not 1 <= self.tag_count <= MAX_TAGS or counts.shape != (len(keys), self.tag_count):
            raise ValueError("the tag dictionary does not fit the tag set")
        for index, (upos, xpos) in enumerate(self.tags):
            self.upos[index] = string_atom(upos)
            self.xpos[index] = string_atom(xpos)
        self.keys = keys
        self.rare = min(2, int(counts.sum()) // 20_000)  # a tiny treebank has no words to spare
        self.counts = counts
        self.rows = PreshMap(2 * len(keys) + 8)
        cdef const uint64_t[::1] view = keys
        cdef Py_ssize_t row
        for row in range(view.shape[0]):
            self.rows.set(view[row], <void*>(row + 1))

    @staticmethod
    def count(tags, words):
        """The lexicon of tagged `words`."""
        cdef Lexicon empty = Lexicon(tags, np.zeros(0, np.uint64), np.zeros((0, len(tags)), np.uint32))
        cdef Spelling spelling
        keys, columns, amounts = [], [], []
        for (form, upos, xpos), amount in Counter([(word.form, word.upos, word.xpos) for word in words]).items():
            spell(form, &spelling)
            keys += [spelling.form, fold(spelling.lower, 0)]
            columns += [empty.tag_index(upos, xpos)] * 2
            amounts += [amount] * 2
        keys, rows = np.unique(np.array(keys, np.uint64), return_inverse=True)
        counts = np.zeros((len(keys), len(tags)), np.uint32)
        np.add.at(counts, (rows, columns), amounts)
        return Lexicon(tags, keys, counts)

    def pack(self):
        return {"keys": self.keys, "counts": np.asarray(self.counts)}

    def tag_index(self, upos, xpos):
        """The commonest tag that fits."""
        return lowest_bit(self.matching_tags(string_atom(upos), string_atom(xpos)))

    cdef const uint32_t* tag_counts(self, atom_t key) noexcept nogil:
        cdef size_t row = <size_t>map_get(self.rows.c_map, key)
        return &self.counts[row - 1, 0] if row else NULL

    cdef uint64_t frequency(self, atom_t key) noexcept nogil:
        cdef const uint32_t* counts = self.tag_counts(key)
        cdef uint64_t occurrences = 0
        cdef int tag
        for tag in range(self.tag_count if counts else 0):
            occurrences += counts[tag]
        return occurrences

    cdef atom_t word_atom(self, const Spelling* spelling) noexcept nogil:
        """Rare words stand in for unknown ones in training, and their features would only crowd the table."""
        return spelling.lower if self.frequency(fold(spelling.lower, 0)) > self.rare else spelling.shape

    cdef uint64_t matching_tags(self, atom_t upos, atom_t xpos) noexcept nogil:
        """The tags that agree best with what is given; never none, even for tags that the model lacks."""
        cdef uint64_t coarse = 0, fine = 0
        cdef int tag
        for tag in range(self.tag_count):
            coarse |= <uint64_t>(upos != 0 and self.upos[tag] == upos) << tag
            fine |= <uint64_t>(xpos != 0 and self.xpos[tag] == xpos) << tag
        return (coarse & fine) or fine or coarse or (~<uint64_t>0 >> (MAX_TAGS - self.tag_count))

    cdef uint64_t allowed_tags(self, atom_t form, atom_t upos, atom_t xpos) noexcept nogil:
        """The matching tags, narrowed by the dictionary unless that leaves none."""
        cdef uint64_t matching = self.matching_tags(upos, xpos), seen = 0
        cdef const uint32_t* counts = self.tag_counts(form)
        cdef int tag
        if self.frequency(form) < DICTIONARY_THRESHOLD:
            return matching
        for tag in range(self.tag_count):
            if counts[tag]:
                seen |= bit(tag)
        return (matching & seen) or matching
