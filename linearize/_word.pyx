"""A word, and the checks that every list of words passes. Compiled, as reading would otherwise outlast ordering."""

cimport cython

from ._hashing cimport PyUnicode_AsUTF8AndSize

from functools import partial


@cython.dataclasses.dataclass(frozen=True, init=False, repr=False)
cdef class Word:
    """A word and whatever is known of it; None means "not given".

    `head` counts the sentence's words from 1, and 0 is the root. `feats` and `misc` are written as in CoNLL-U.
    In an ordering, `input_id` says where the word stood in the input, from 1.
    """

    def __init__(self, form, *, upos=None, xpos=None, head=None, label=None, lemma=None, feats=None, misc=None,
                 input_id=None):
        self.form, self.upos, self.xpos, self.head, self.label = form, upos, xpos, head, label
        self.lemma, self.feats, self.misc, self.input_id = lemma, feats, misc, input_id

    def __repr__(self):
        return f"Word({', '.join([repr(self.form), *[f'{name}={value!r}' for name, value in given(self).items()]])})"

    def __reduce__(self):
        return partial(Word, **given(self)), (self.form,)


cdef dict given(Word word):
    fields = {name: getattr(word, name) for name in word.__dataclass_fields__}
    return {name: value for name, value in fields.items() if value is not None and name != "form"}


cdef int check_text(object value, str name) except -1:
    cdef Py_ssize_t size
    if value is None:
        return 0
    try:
        PyUnicode_AsUTF8AndSize(value, &size)
    except (TypeError, UnicodeError):
        raise ValueError(f"has the {name} {value!r}; give a valid Unicode string") from None
    return 0


cdef int check_word(object item, Py_ssize_t length) except -1:
    if not isinstance(item, Word):
        raise ValueError(f"is {item!r}; give a string or a Word")
    cdef Word word = <Word>item
    check_text(word.form, "form")
    if not word.form or word.form.isspace():
        raise ValueError(f"has the form {word.form!r}; give a string that is not blank")
    check_text(word.upos, "upos")
    check_text(word.xpos, "xpos")
    check_text(word.label, "label")
    check_text(word.lemma, "lemma")
    check_text(word.feats, "feats")
    check_text(word.misc, "misc")
    if word.head is not None:
        if not isinstance(word.head, int) or isinstance(word.head, bool):
            raise ValueError(f"has the head {word.head!r}; give a whole number")
        if not 0 <= word.head <= length:
            raise ValueError(f"has the head {word.head}, out of range; use 0 to {length}")
    return 0


def find_fault(tuple words not None):
    """The index of the first word that keeps these from being a forest, and what is wrong; or None."""
    cdef Py_ssize_t start, number, length = len(words)
    for number in range(1, length + 1):
        try:
            check_word(words[number - 1], length)
        except ValueError as error:
            return number - 1, f"word {number} {error}"
    cdef list reached_from = [0] * (length + 1)
    for start in range(1, length + 1):
        number = start
        while number and not reached_from[number]:
            reached_from[number] = start
            number = (<Word>words[number - 1]).head or 0
        if number and reached_from[number] == start:
            return number - 1, f"word {number} is its own ancestor; break the cycle of heads"
    return None
