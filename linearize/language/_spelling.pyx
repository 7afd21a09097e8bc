"""Hashed features of a word's spelling, and exact look-ups by word.

spell("McCoy's", &spelling) gives hashes of the form, of "mccoy's", of the shape "XxXx" and of "s", "'s" and "y's".
"""

from libc.stdint cimport uint32_t, uint64_t
from preshed.maps cimport map_get, map_set

from linearize.core._hashing cimport fold, string_atom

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
    spelling.initial = ord(lower[0]) if length else 0
    spelling.case = SMALL if lower == form else CAPITALS if length > 1 and form.isupper() else TITLE
    spelling.shape = 0
    for character in form:
        kind = "X" if character.isupper() else "x" if character.isalpha() else "9" if character.isdigit() else character
        if kind != previous and runs < SHAPE_RUNS:
            spelling.shape = fold(spelling.shape, <atom_t>kind)
            previous = kind
            runs += 1
    return 0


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
