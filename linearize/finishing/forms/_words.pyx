"""The inflector's passes over a sentence's rows. It works out each answer once, and from then on only looks it up.

    cache = WordCache(lambda word, tags: word.lemma + "s")
    cache.map([Word(lemma="dog"), Word(lemma="dog")], [plural, plural])  # ["dogs", "dogs"], from one call
"""

from preshed.maps cimport PreshMap

from linearize.core._hashing cimport atom_t, fold
from linearize.core._inflected cimport may_change
from linearize.core._table cimport Row, Table, as_table
from linearize.core._text cimport Text, is_same, text_atom, text_of

from linearize.core._table import is_inflected, with_forms, word_at
from linearize.core._word import changed
from linearize.finishing.forms.tags import CACHED

FULL_FORM = "Contracted=No"  # In a word's MISC column, this asks for the uncontracted form.
cdef Text FULL = text_of(FULL_FORM), NOUN = Text(b"NOUN", 4)


def list_inflected(words):
    cdef Table table = as_table(words)
    return [may_change(&table.rows[index]) for index in range(table.length)]


def is_text(words):
    """Whether the words have forms of their own, and not just their lemmas."""
    cdef Table table = as_table(words)
    cdef int index
    for index in range(table.length):
        if not is_same(table.rows[index].form, table.rows[index].lemma) and may_change(&table.rows[index]):
            return True
    return False


def find_bare(words):
    """The indices of the lemmas without an XPOS that have a label, or are a noun and the root."""
    cdef Table table = as_table(words)
    return [index for index in range(table.length) if is_bare(&table.rows[index])]


cdef bint is_bare(const Row* row) noexcept nogil:
    cdef bint has_role = row.label.size or row.head == 0 and is_same(row.upos, NOUN)
    return not row.xpos.size and has_role and is_same(row.form, row.lemma)


def written(words, list forms not None):
    """The words with those forms, as far as they are inflected. Such a word is no longer a phrase."""
    if isinstance(words, Table):
        return with_forms(words, forms)
    return [
        word if not is_inflected(word) else changed(other, phrase_head=None) if word.phrase_head else other
        for word, other in zip(words, with_forms(words, forms))
    ]


cdef atom_t key_of(const Row* row) except? 0:
    cdef atom_t key = may_change(row) + 2 * is_same(row.misc, FULL)
    key = fold(fold(key, text_atom(row.form)), text_atom(row.lemma))
    return fold(fold(fold(key, text_atom(row.upos)), text_atom(row.xpos)), text_atom(row.feats))


cdef class WordCache:
    """The function may read a word's form, lemma, tags and features, is_inflected(), and whether it has FULL_FORM."""

    cdef object function
    cdef PreshMap known
    cdef list kept  # the answers, which `known` points at

    def __init__(self, function):
        self.function, self.known, self.kept = function, PreshMap(), []

    def map(self, words, list tags=None):
        """The function's answer for each word. If there are `tags`, it also gets the word's."""
        cdef Table table = as_table(words)
        cdef list answers = []
        cdef int index
        cdef atom_t key
        cdef void* found
        for index in range(table.length):
            key = fold(key_of(&table.rows[index]), 0 if tags is None else hash(tags[index]))
            found = self.known.get(key)
            if found != NULL:
                answers.append(<object>found)
                continue
            word = word_at(words, index)
            answers.append(self.function(word) if tags is None else self.function(word, tags[index]))
            if len(self.kept) >= CACHED:
                self.known, self.kept = PreshMap(), []
            self.kept.append(answers[index])
            self.known.set(key, <void*>answers[index])
        return answers
