"""A word, and other words made from it. Compiled, as that would otherwise outlast ordering.

    choose(Word(choices=["a", "an"], upos="DET"), 1)  # Word("an", upos="DET")
"""

cimport cython

from functools import partial

MAX_WORDS = WORD_LIMIT


@cython.no_gc  # words hold no cycles
@cython.dataclasses.dataclass(frozen=True, init=False, repr=False)
cdef class Word:
    """A word and whatever is known of it; None means "not given".

    `head` counts the sentence's words from 1, and 0 is the root. `feats` and `misc` are written as in CoNLL-U.
    In an ordering, `input_id` says where the word stood in the input, from 1.
    A form with spaces is a phrase, headed by its last word or by word `phrase_head`; 0 makes it one word.
    Exactly one of `choices` comes out in the form's place, and an `optional` word may be left out.
    `lin` = k, or -k, makes it the k-th word so marked on the right, or the left, of its head.
    `position` is its place in the output, from 1, or from the end if negative.
    It comes somewhere `before` the words with those numbers, which count as `head` does.
    In place of heads, a word may list its dependents as `children`; those with one label then keep that order.
    """

    def __init__(self, form="", *, upos=None, xpos=None, head=None, label=None, lemma=None, feats=None, misc=None,
                 input_id=None, phrase_head=None, choices=None, optional=None, lin=None, position=None, before=None,
                 children=None):
        if isinstance(choices, (list, tuple)):
            choices = tuple([Word(choice) if isinstance(choice, str) else choice for choice in choices])
            if form == "" and choices and isinstance(choices[0], Word):
                form = choices[0].form
        if form == "" and lemma is not None:
            form = lemma
        self.form, self.upos, self.xpos, self.head, self.label = exact(form), upos, xpos, head, label
        self.lemma, self.feats, self.misc, self.input_id = exact(lemma), feats, misc, input_id
        self.phrase_head, self.choices, self.lin = phrase_head, choices, lin
        self.optional = None if optional is False else optional
        self.position, self.before = position, tuple(before) or None if isinstance(before, (list, tuple)) else before
        if isinstance(children, (list, tuple)):
            children = tuple([Word(child) if isinstance(child, str) else child for child in children])
        self.children = children

    def __repr__(self):
        return f"Word({', '.join([repr(self.form), *[f'{name}={value!r}' for name, value in given(self).items()]])})"

    def __reduce__(self):
        return partial(Word, self.form, **given(self)), ()


FIELDS = tuple(Word.__dataclass_fields__)
cdef tuple OTHER_FIELDS = FIELDS[1:]


cdef inline object exact(value):
    """Compiled code takes no subclass of str, such as NumPy's."""
    return str.__str__(value) if type(value) is not str and isinstance(value, str) else value


cdef dict given(Word word):
    """The fields that have a value, apart from the form."""
    return {name: value for name in OTHER_FIELDS if (value := getattr(word, name)) is not None}


cpdef Word choose(Word word, int index):
    """One of the word's choices, with the word's values wherever it has none of its own."""
    cdef Word choice = word.choices[index]
    return Word(
        choice.form, upos=choice.upos or word.upos, xpos=choice.xpos or word.xpos, lemma=choice.lemma or word.lemma,
        feats=choice.feats or word.feats, misc=choice.misc or word.misc, phrase_head=choice.phrase_head,
        head=word.head, label=word.label, optional=word.optional, lin=word.lin, position=word.position,
        before=word.before,
    )


def picked(words, list order not None, list choices):
    """The words at those indices, each as that choice, or else as its first."""
    cdef list found = [words[index] for index in order]
    for at in range(len(found)):
        if (<Word?>found[at]).choices is not None:
            found[at] = choose(found[at], 0 if choices is None else choices[at])
    return found


def placed(Word word not None, head, input_id, upos=None, xpos=None, label=None):
    """The word as it stands in an ordering: without what only steers the search, and with any tags that it lacked."""
    cdef Word other = copied(word)
    other.upos, other.xpos, other.label = word.upos or upos, word.xpos or xpos, word.label or label
    other.head, other.input_id = head, input_id
    other.choices = other.optional = other.lin = other.position = other.before = None
    return other


def arranged(words, list order not None, list choices):
    """The words that `picked` gives, placed, with their heads renumbered."""
    cdef Py_ssize_t at
    cdef dict new_id = {order[at] + 1: at + 1 for at in range(len(order))}
    cdef list found = picked(words, order, choices)
    for at in range(len(found)):
        head = (<Word>found[at]).head
        found[at] = placed(found[at], head and new_id[head], order[at] + 1)
    return found


cdef Word copied(Word word):
    """Many times faster than `dataclasses.replace`."""
    cdef Word other = Word.__new__(Word)
    other.form, other.upos, other.xpos, other.head, other.label = word.form, word.upos, word.xpos, word.head, word.label
    other.lemma, other.feats, other.misc, other.input_id = word.lemma, word.feats, word.misc, word.input_id
    other.phrase_head, other.choices, other.optional = word.phrase_head, word.choices, word.optional
    other.lin, other.position, other.before = word.lin, word.position, word.before
    return other


def as_dependent(Word word not None, label, lin=None, children=None):
    """A nested word in a role, with its own children or with those."""
    cdef Word other = copied(word)
    other.label, other.lin, other.children = label, lin, children or word.children or ()
    return other


def with_form(Word word not None, form):
    cdef Word other = copied(word)
    other.form = form
    return other


def changed(Word word not None, **values):
    """Like `dataclasses.replace`, in a fifth of the time."""
    return Word(**{"form": word.form, **given(word), **values})


def with_tags(Word word not None, upos, xpos, feats):
    cdef Word other = copied(word)
    other.upos, other.xpos, other.feats = upos, xpos, feats
    return other


def with_misc(Word word not None, misc):
    cdef Word other = copied(word)
    other.misc = misc
    return other


def sharing(Word word not None, dict strings not None):
    """An equal word, whose values are those of `strings`; new ones are put there."""
    cdef Word other = copied(word)
    share = strings.setdefault
    other.form, other.lemma = share(word.form, word.form), share(word.lemma, word.lemma)
    other.upos, other.xpos = share(word.upos, word.upos), share(word.xpos, word.xpos)
    other.feats, other.label = share(word.feats, word.feats), share(word.label, word.label)
    other.misc = share(word.misc, word.misc)
    return other


def renumbered(Word word not None, new_id):
    cdef Word other = copied(word)
    other.head, other.before = new_id[word.head], word.before and tuple([new_id[number] for number in word.before])
    return other


def split_phrase(form):
    return [part for part in form.split(" ") if part]
