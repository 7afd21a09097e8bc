"""What the network sees of a word: the keys of the embeddings that are summed for it.

`Cats` has six features: the word `cats`, the cased form `Cats`, the endings `ats` and `ts`, the initial `c` and the
shape `Xx`. The keys are part of the model format.
"""

from linearize.core._hashing cimport fold
from linearize.language._spelling cimport SMALL, spell

import numpy as np


cdef void list_features(const Spelling* spelling, atom_t* keys) noexcept nogil:
    keys[0] = spelling.lower
    keys[1] = spelling.form if spelling.case != SMALL else 0
    keys[2] = spelling.suffixes[2]
    keys[3] = spelling.suffixes[1]
    keys[4] = spelling.initial
    keys[5] = spelling.shape
    cdef int feature
    for feature in range(FEATURES):
        keys[feature] = fold(keys[feature], feature)


def feature_keys(list forms not None):
    """An array of keys, [form, feature]."""
    keys = np.empty((len(forms), FEATURES), np.uint64)
    cdef atom_t[:, ::1] view = keys
    cdef Spelling spelling
    cdef Py_ssize_t index
    for index in range(len(forms)):
        spell(forms[index], &spelling)
        list_features(&spelling, &view[index, 0])
    return keys
