# Listing features without Python objects. They hash as those of hash_features() do:
#
#     features.count = 0
#     add2(&features, string_atom("a"), first_letters(text_of("apple"), 1))  # as hash_features([("a", "a")])

from linearize.core._hashing cimport atom_t, fold
from linearize.core._text cimport Text, take_first, take_last, text_atom

cdef enum:
    MAX_FEATURES = 32


cdef struct Features:
    int count
    atom_t keys[MAX_FEATURES]


cdef inline void add1(Features* features, atom_t a) noexcept nogil:
    features.keys[features.count], features.count = fold(fold(features.count, 0), a), features.count + 1


cdef inline void extend(Features* features, atom_t a) noexcept nogil:
    features.keys[features.count - 1] = fold(features.keys[features.count - 1], a)


cdef inline void add2(Features* features, atom_t a, atom_t b) noexcept nogil:
    add1(features, a)
    extend(features, b)


cdef inline void add3(Features* features, atom_t a, atom_t b, atom_t c) noexcept nogil:
    add2(features, a, b)
    extend(features, c)


cdef inline void add4(Features* features, atom_t a, atom_t b, atom_t c, atom_t d) noexcept nogil:
    add3(features, a, b, c)
    extend(features, d)


cdef inline bytes as_bytes(const Features* features):
    return (<const char*>features.keys)[: features.count * sizeof(atom_t)]


cdef inline atom_t first_letters(Text text, int count) noexcept nogil:
    cdef Text rest = text
    for _ in range(count):
        if rest.size:
            take_first(&rest)
    return text_atom(Text(text.start, text.size - rest.size))


cdef inline atom_t last_letters(Text text, int count) noexcept nogil:
    cdef Text rest = text
    for _ in range(count):
        if rest.size:
            take_last(&rest)
    return text_atom(Text(text.start + rest.size, text.size - rest.size))
