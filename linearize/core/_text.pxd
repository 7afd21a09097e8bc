# A stretch of UTF-8 inside a string that someone else keeps alive.

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.string cimport memcmp
from murmurhash.mrmr cimport hash64

from ._hashing cimport PyUnicode_AsUTF8AndSize, atom_t


cdef struct Text:
    const char* start  # NULL for a value that is not given
    Py_ssize_t size


cdef inline Text text_of(object string) except *:
    cdef Text text = Text(NULL, 0)
    if string is not None:
        text.start = PyUnicode_AsUTF8AndSize(string, &text.size)
    return text


cdef inline str string_of(Text text):
    return PyUnicode_DecodeUTF8(text.start, text.size, NULL) if text.start else None


cdef inline atom_t text_atom(Text text) noexcept nogil:
    """The same as string_atom()."""
    return hash64(<void*>text.start, text.size, 1) if text.start else 0


cdef inline bint is_same(Text a, Text b) noexcept nogil:
    return a.start and b.start and a.size == b.size and not memcmp(a.start, b.start, a.size)


cdef inline Text up_to(Text text, char separator) noexcept nogil:
    cdef Py_ssize_t size = 0
    while size < text.size and text.start[size] != separator:
        size += 1
    return Text(text.start, size)


cdef inline Text skip(Text text, Py_ssize_t size) noexcept nogil:
    return Text(text.start + size, text.size - size)


cdef inline bint has_space(Text text) noexcept nogil:
    return up_to(text, b" ").size < text.size


cdef inline bint is_ascii(Text text) noexcept nogil:
    cdef Py_ssize_t i
    cdef char bits = 0
    for i in range(text.size):
        bits |= text.start[i]
    return not bits & 0x80


cdef inline Py_UCS4 take_first(Text* text) noexcept nogil:
    """Remove the first character of a text that has one, and return it."""
    cdef unsigned code = <unsigned char>text.start[0]
    cdef int i, size = 1 + (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0)
    code &= 0x7f >> size if size > 1 else 0x7f
    for i in range(1, size):
        code = code << 6 | text.start[i] & 0x3f
    text[0] = skip(text[0], size)
    return code


cdef inline Py_UCS4 take_last(Text* text) noexcept nogil:
    text.size -= 1
    while text.start[text.size] & 0xc0 == 0x80:
        text.size -= 1
    cdef Text last = Text(text.start + text.size, 4)
    return take_first(&last)


cdef inline Py_ssize_t count_characters(Text text) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    for i in range(text.size):
        count += text.start[i] & 0xc0 != 0x80  # which would continue one
    return count
