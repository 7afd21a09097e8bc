from ._text cimport Text
from ._word cimport Word


# What kernels need of a word. The fields are as in Word.
cdef struct Row:
    Text form, lemma, upos, xpos, feats, label, misc
    int head, phrase_head  # NONE if not given
    int lin, input_id      # 0 if not given
    bint optional, has_choices
    bint constrained       # by `position` or `before`


cdef class Table:
    cdef Row* rows
    cdef int length
    cdef object keeper  # of the rows' texts
    cdef tuple made     # the words, once there are any
    cpdef tuple words(self)


cdef Table empty_table(Py_ssize_t capacity, object keeper)
cdef Table as_table(object words)
cdef Row row_of(Word word) except *
cdef Word word_of(const Row* row)
