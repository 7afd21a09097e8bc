# Which words the inflector may change: those with a lemma that is not blank, and no choices.
# It leaves a phrase alone, as the lemma is only that of the head word, unless the lemma has spaces too.

from ._table cimport Row
from ._text cimport Text, has_space, string_of, take_first


cdef inline bint may_change(const Row* row) except -1:
    cdef Text lemma = row.lemma
    if not lemma.size or row.has_choices:
        return False
    cdef Py_UCS4 first = take_first(&lemma)  # isspace() is a macro, which would call it twice.
    if first.isspace() and string_of(row.lemma).isspace():
        return False
    return not has_space(row.form) or row.phrase_head == 0 or has_space(row.lemma)
