"""The features by which a classifier chooses among the forms of a word, such as `is` and `'s`."""

from linearize.core._hashing cimport atom_t, string_atom
from linearize.core._table cimport Row, Table, as_table, row_of
from linearize.core._text cimport Text, text_atom, text_of
from linearize.core._word cimport Word
from linearize.finishing._features cimport Features, add1, add2, add3, add4, as_bytes, first_letters, last_letters

from linearize.finishing.forms.suffixes import last_vowel, starts_with_vowel

cdef str APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
CLITIC_MARKS = tuple(APOSTROPHES)
MAX_SILENT = 3  # This many marks, such as quotes, are skipped to find the next word's first sound.
cdef str SILENT = 'h"«“(['  # These characters are often not pronounced.
cdef Py_ssize_t RECALLED = 20  # A contraction among this many preceding words makes another one likelier.
cdef Row OUTSIDE = row_of(Word(None))


cpdef bint is_clitic(str form) except -1:
    cdef Py_ssize_t size = len(form)
    return size > 0 and (form[0] in APOSTROPHES or size > 1 and form[size - 2] in APOSTROPHES)


def describe(words, list forms not None, int index, str lemma, int version):
    """`forms` and the word's `lemma` are lower-cased."""
    cdef Table table = as_table(words)
    if not 0 <= index < table.length == len(forms) or table.rows[index].head > table.length:
        raise IndexError("there is no such word")
    cdef const Row* word = &table.rows[index]
    cdef const Row* before = word - 1 if index else &OUTSIDE
    cdef const Row* after = word + 1 if index + 1 < table.length else &OUTSIDE
    cdef const Row* head = &table.rows[word.head - 1] if word.head > 0 else &OUTSIDE
    cdef str previous = forms[index - 1] if index else "", next = forms[index + 1] if after != &OUTSIDE else ""
    cdef Text next_text = text_of(next)
    cdef atom_t left = string_atom(previous), right = text_atom(next_text), ending = last_letters(text_of(previous), 1)
    cdef atom_t label = text_atom(word.label), upos = text_atom(word.upos), upos_after = text_atom(after.upos)
    cdef Features features
    cdef Features* to = &features
    to.count = 0
    add4(to, string_atom(lemma), upos, text_atom(word.xpos), text_atom(word.feats))
    add1(to, label)
    add1(to, left)
    add1(to, ending)
    add2(to, text_atom(before.upos), text_atom(before.xpos))
    add1(to, right)
    add1(to, first_letters(next_text, 1))
    add1(to, first_letters(next_text, 2))
    add1(to, first_letters(next_text, 3))
    add2(to, upos_after, text_atom(after.xpos))
    add1(to, text_atom(after.feats))
    add2(to, left, upos_after)
    add2(to, left, right)
    add1(to, text_atom(head.lemma))
    add3(to, text_atom(head.upos), text_atom(head.feats), label)
    add2(to, left, string_atom(forms[index - 2] if index > 1 else ""))
    if version < 2:
        return as_bytes(to)
    spoken = ""
    for form in forms[index + 1 : index + 2 + MAX_SILENT]:
        spoken = spoken or form.lstrip(SILENT)
    cdef atom_t vowel = string_atom(last_vowel(previous)), given = text_atom(word.lemma)
    cdef bint is_vowel_next = starts_with_vowel(next), is_vowel_spoken = starts_with_vowel(spoken)
    add1(to, vowel)
    add2(to, vowel, ending)
    add2(to, text_atom(before.label), label)
    add1(to, is_vowel_next)
    add2(to, is_vowel_next, upos)
    add1(to, is_vowel_spoken)
    add2(to, is_vowel_spoken, upos_after)
    add2(to, given, left)
    add2(to, given, text_atom(before.upos))
    add2(to, given, right)
    add2(to, text_atom(head.xpos), label)
    add1(to, any([is_clitic(form) for form in forms[max(0, index - RECALLED) : index]]))
    add1(to, int(table.length).bit_length())
    add1(to, string_atom(forms[table.length - 1]))
    add2(to, index == 1, left)
    return as_bytes(to)
