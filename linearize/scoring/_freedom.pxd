# Features that say, whatever the order, whether a form should be chosen or an optional word kept.
#
# They pair the form with the bag's other words, so "are" can win over "is" wherever the bag has "they".

from linearize.core._hashing cimport atom_t
from linearize.encoding._bag cimport Token
from ._weights cimport Accumulator, T, add1, add2, add3, bucket

cdef enum:
    MAX_COMPANIONS = 60


cdef inline int freedom(const Token* form) noexcept nogil:
    """Flags: 1 if the word is optional, plus 2 if it has alternatives. It is 0 for a fixed word."""
    return form.optional + 2 * (form.form_count > 1)


cdef inline void add_freedom(Accumulator* acc, const Token* form, atom_t tag, const Token* tokens,
                             int length) noexcept nogil:
    cdef int i, kind = freedom(form)
    add2(acc, T("free tag"), kind, tag)
    add2(acc, T("free word"), kind, form.word)
    add2(acc, T("free class"), kind, form.word_class)
    add3(acc, T("free capital tag"), kind, form.capital, tag)
    if form.form_count > 1:
        add2(acc, T("choice among"), form.spelling.lower, form.choice.alternatives)
        add1(acc, T("choice form"), form.spelling.form)
        add1(acc, T("choice share"), bucket(form.choice.log_share, 2, 30))
        add2(acc, T("choice seen tag"), form.choice.sightings, tag)
        add1(acc, T("choice seen"), form.choice.sightings)
    for i in range(min(length, MAX_COMPANIONS)):
        if tokens[i].source != form.source and tokens[i].duplicate == i:
            add3(acc, T("free tag with word"), kind, form.xpos, tokens[i].word)
            add3(acc, T("free word with xpos"), tokens[i].optional + 2 * kind, form.word, tokens[i].xpos)
            add3(acc, T("free word with class"), kind, form.word, tokens[i].word_class)
