"""Hashed features of a word's spelling, and exact look-ups by word.

spell("McCoy's", &spelling) gives hashes of the form, of "mccoy's", of the shape "XxXx" and of "s", "'s" and "y's".
"""

from libc.stdint cimport uint32_t, uint64_t
from preshed.maps cimport map_get, map_set

from linearize.core._hashing cimport fold, string_atom
from linearize.core._text cimport is_same, take_first, take_last, text_atom, text_of

cdef int SHAPE_RUNS = 4


cdef extern from "Python.h" nogil:  # These only read tables.
    bint is_upper "Py_UNICODE_ISUPPER"(Py_UCS4 character) noexcept
    bint is_lower "Py_UNICODE_ISLOWER"(Py_UCS4 character) noexcept
    bint is_title "Py_UNICODE_ISTITLE"(Py_UCS4 character) noexcept
    bint is_letter "Py_UNICODE_ISALPHA"(Py_UCS4 character) noexcept
    bint is_digit "Py_UNICODE_ISDIGIT"(Py_UCS4 character) noexcept


cdef int spell(str form, Spelling* spelling) except -1:
    cdef str lower = form.lower()
    spell_text(text_of(form), text_of(lower), spelling)
    return 0


cdef void spell_text(Text form, Text lower, Spelling* spelling) noexcept nogil:
    cdef Text rest = lower
    cdef Py_UCS4 each, kind, previous = 0
    cdef atom_t suffix = 0
    cdef int i, runs = 0
    cdef bint is_small = is_same(form, lower)
    spelling.form = text_atom(form)
    spelling.lower = spelling.form if is_small else text_atom(lower)
    for i in range(3):
        if rest.size:
            suffix = fold(suffix, <atom_t>take_last(&rest))
        spelling.suffixes[i] = suffix
    spelling.initial = <atom_t>take_first(&lower) if lower.size else 0
    spelling.case = SMALL if is_small else CAPITALS if lower.size and is_all_capitals(form) else TITLE
    spelling.shape = 0
    while form.size and runs < SHAPE_RUNS:
        each = take_first(&form)
        kind = "X" if is_upper(each) else "x" if is_letter(each) else "9" if is_digit(each) else each
        if kind != previous:
            spelling.shape = fold(spelling.shape, <atom_t>kind)
            previous = kind
            runs += 1


cdef bint is_all_capitals(Text form) noexcept nogil:
    """As str.isupper() has it."""
    cdef bint has_capital = False
    cdef Py_UCS4 character
    while form.size:
        character = take_first(&form)
        if is_lower(character) or is_title(character):
            return False
        has_capital |= is_upper(character)
    return has_capital


cdef inline atom_t stand_in(const Spelling* spelling) noexcept nogil:
    return fold(spelling.shape, spelling.suffixes[1])


def word_key(str form):
    return string_atom(form)


def stand_in_key(str form):
    """The key under which a rare word shares a class with words that look like it."""
    cdef Spelling spelling
    spell(form, &spelling)
    return stand_in(&spelling)


cdef class KeyIndex:
    """A map from keys to whole numbers, with 0 for a key that it lacks."""

    def __init__(self, keys, values):
        cdef const uint64_t[::1] key_view = keys
        cdef const uint32_t[::1] value_view = values.astype("u4", casting="safe")
        cdef Py_ssize_t i
        if len(keys) != len(values):
            raise ValueError("a vocabulary's keys and values do not pair up")
        self.map, self.largest = PreshMap(2 * len(keys) + 8), values.max(initial=0)
        for i in range(key_view.shape[0]):
            map_set(self.map.mem, self.map.c_map, key_view[i], <void*><size_t>value_view[i])

    cdef size_t get(self, atom_t key) noexcept nogil:
        return <size_t>map_get(self.map.c_map, key)

    cdef size_t get_class(self, const Spelling* spelling) noexcept nogil:
        return self.get(spelling.lower) or self.get(stand_in(spelling))
