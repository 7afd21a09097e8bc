"""What a model knows of words, independently of its engines: the tag dictionary, word classes and n-gram models.

    language = Language(part)  # as corpus.py estimates it, or as a model file holds it

The part's arrays are named MEMBER.ARGUMENT: "word_model.sizes" is the argument `sizes` of the member `word_model`.
"""

from linearize.core._hashing cimport atom_t, fold, string_atom
from linearize.core._table cimport Table, as_table
from linearize.core._text cimport Text, text_atom

import numpy as np

cdef atom_t EVERY_WORD = 1  # This key must match the one in _lexicon.pyx.
cdef double RANK_DECAY = 0.1
cdef size_t COMMON_RANK = 5000
cdef int COMMON_PER_RARE = 1


cdef KeyIndex set_of(strings):
    return KeyIndex(np.array([string_atom(each) for each in strings], np.uint64), np.ones(len(strings), np.uint32))

cdef int ALWAYS_CAPITAL = 5  # the highest habit


cdef class Language:
    def __init__(self, part):
        members = {}
        for path, array in part.arrays.items():
            member, argument = path.split(".")
            members.setdefault(member, {})[argument] = array
        self.part, self.delexicalized, self.known = part, part.settings["delexicalized"], part.settings["known"]
        self.known_upos, self.known_xpos, self.known_labels = [
            set_of(self.known[field]) for field in ("upos", "xpos", "label")
        ]
        self.lexicon = TagDictionary(part.settings["tags"], **members["lexicon"])
        self.word_ids, self.capitals = KeyIndex(**members["word_ids"]), KeyIndex(**members["capitals"])
        self.classes = KeyIndex(**members["classes"])
        self.word_model, self.class_model = Ngram(**members["word_model"]), Ngram(**members["class_model"])
        if self.word_ids.largest >= self.word_model.size or self.classes.largest >= self.class_model.size:
            raise ValueError("a vocabulary does not fit its n-gram model")

    @staticmethod
    def unpack(part):
        """A Language that does not keep the part, which only saving needs, so that its larger arrays are freed."""
        cdef Language language = Language(part)
        language.part = None
        return language

    def count(self, form):
        """How often the treebank has a lower-cased form."""
        return self.lexicon.frequency(fold(string_atom(form), 0))

    def is_name(self, form):
        """Whether a lower-cased form nearly always has a capital inside a sentence."""
        return self.capitals.get(string_atom(form)) == ALWAYS_CAPITAL

    def has_rare_words(self, words):
        """Whether so many of the words without a capital are rare that they may be of another language."""
        cdef Table table = as_table(words)
        cdef int index, rare = 0, common = 0
        cdef size_t rank
        cdef Text form
        for index in range(table.length):
            form = table.rows[index].form
            if b"a" <= form.start[0] <= b"z" or form.start[0] & 0x80:
                rank = self.word_ids.get(text_atom(form))
                rare += not 0 < rank <= COMMON_RANK
                common += 0 < rank <= COMMON_RANK
                if common > COMMON_PER_RARE * (rare + table.length - index - 1):
                    return False
        return rare > 0 and common <= COMMON_PER_RARE * rare

    def share(self, form):
        """A lower-cased form's relative frequency in the treebank. The text adds up to one occurrence, by its rank."""
        cdef atom_t key = string_atom(form)
        cdef size_t rank = self.word_ids.get(key)
        sightings = self.lexicon.frequency(fold(key, 0)) + (rank ** -RANK_DECAY if rank else 0)
        return sightings / (self.lexicon.frequency(EVERY_WORD) + 1)

    def knowing(self, known):
        """A copy for trees of another scheme: it knows that scheme's labels, and the tags of both schemes."""
        cdef Language other = Language.__new__(Language)
        other.known, other.delexicalized, other.lexicon = self.known, self.delexicalized, self.lexicon
        other.word_ids, other.capitals, other.classes = self.word_ids, self.capitals, self.classes
        other.word_model, other.class_model = self.word_model, self.class_model
        other.known_upos, other.known_xpos = [set_of([*self.known[field], *known[field]]) for field in ("upos", "xpos")]
        other.known_labels = set_of(known["label"])
        return other
