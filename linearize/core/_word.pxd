cdef enum:
    WORD_LIMIT = 1024  # in a sentence


cdef class Word:
    cdef readonly object form, upos, xpos, head, label, lemma, feats, misc, input_id
    cdef readonly object phrase_head, choices, optional, lin, position, before, children


cpdef Word choose(Word word, int index)
cdef Word copied(Word word)
