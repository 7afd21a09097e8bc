from ._lexicon cimport TagDictionary
from ._ngram cimport Ngram
from ._spelling cimport KeyIndex


cdef class Language:
    cdef readonly TagDictionary lexicon
    cdef readonly bint delexicalized
    cdef readonly object part   # The Part that it was made from, or None after `unpack`.
    cdef readonly object known  # the treebank's values of "upos", "xpos" and "label"
    cdef KeyIndex known_upos, known_xpos, known_labels
    cdef KeyIndex word_ids  # in the word model
    cdef KeyIndex capitals  # how often a word is capitalised inside a sentence, from 1 (never) to 5
    cdef KeyIndex classes   # ids in the class model
    cdef readonly Ngram word_model, class_model
