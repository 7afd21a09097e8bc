"""The checks that every sentence's words pass.

    find_fault((Word("a", head=2), Word("b", head=1)))  # (0, "word 1 is its own ancestor; ...")
"""

from libc.string cimport memset

from ._hashing cimport PyUnicode_AsUTF8AndSize
from ._table cimport Table, as_table
from ._word cimport WORD_LIMIT, Word

from linearize.core._word import MAX_WORDS, split_phrase

MAX_FORMS = 2048  # with every choice counted
cdef int MAX_SHOWN = 60  # characters of a bad value
# A choice has these from its word alone.
SHARED_FIELDS = ("head", "label", "choices", "optional", "lin", "position", "before")


cdef str shown(object value):
    """Short and on one line, as some objects print whole pages."""
    text = " ".join(repr(value).split())
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."


cdef int check_number(object value, str name, long low, long high) except -1:
    if value is None:
        return 0
    if not isinstance(value, int) or isinstance(value, bool):
        raise ValueError(f"has the {name} {shown(value)}; give a whole number")
    if not low <= value <= high:
        raise ValueError(f"has the {name} {value}, out of range; use {low} to {high}")
    return 0


cdef int check_choices(object choices) except -1:
    if not isinstance(choices, tuple) or not choices:
        raise ValueError(f"has the choices {shown(choices)}; give a list of one or more")
    for number, choice in enumerate(choices, 1):
        try:
            shared = isinstance(choice, Word) and [name for name in SHARED_FIELDS if getattr(choice, name) is not None]
            if shared:
                raise ValueError(f"has its own {min(shared)}; give that on the word")
            check_word(choice, 0)
        except ValueError as error:
            raise ValueError(f"has a choice ({number}) that {error}") from None
    return 0


cdef int check_before(object before, Py_ssize_t length) except -1:
    if not isinstance(before, tuple):
        raise ValueError(f"has before {shown(before)}; give a list of word numbers")
    for number in before:
        if not isinstance(number, int) or isinstance(number, bool) or not 1 <= number <= length:
            raise ValueError(f"is to come before {shown(number)}; give the number of a word, from 1 to {length}")
    return 0


cdef int check_text(object value, str name) except -1:
    cdef Py_ssize_t size
    if value is None:
        return 0
    try:
        PyUnicode_AsUTF8AndSize(value, &size)
    except (TypeError, UnicodeError):
        raise ValueError(f"has the {name} {shown(value)}; give a valid Unicode string") from None
    return 0


cdef int check_word(object item, Py_ssize_t length) except -1:
    if not isinstance(item, Word):
        raise ValueError(f"is {shown(item)}; give a string, a Word or a parser's token")
    cdef Word word = <Word>item
    if word.choices is not None:
        check_choices(word.choices)
    check_text(word.form, "form")
    if not word.form or not word.form.strip(" \t\r\n"):
        raise ValueError(f"has the form {shown(word.form)}; give a string that is not blank")
    check_text(word.upos, "upos")
    check_text(word.xpos, "xpos")
    check_text(word.label, "label")
    check_text(word.lemma, "lemma")
    check_text(word.feats, "feats")
    check_text(word.misc, "misc")
    check_number(word.head, "head", 0, length)
    check_number(word.input_id, "input_id", 1, 2 ** 31 - 1)
    check_number(word.lin, "lin", -MAX_WORDS, MAX_WORDS)
    if word.lin and word.head is None:
        raise ValueError("has a lin mark but no head; give the head, or remove the mark")
    check_number(word.position, "position", -length, length)
    if word.position == 0:
        raise ValueError("has the position 0; count from 1, or from -1 at the end")
    if word.before is not None:
        check_before(word.before, length)
    if word.phrase_head is not None:
        check_number(word.phrase_head, "phrase_head", 0, len(split_phrase(word.form)))
    if word.optional is not None and word.optional is not True:
        raise ValueError(f"has optional {shown(word.optional)}; give true or false")
    return 0


cdef tuple find_bad_word(tuple words):
    cdef Py_ssize_t index, forms = 0
    cdef Word word
    places = set()
    for index in range(len(words)):
        try:
            check_word(words[index], len(words))
        except ValueError as error:
            return index, f"word {index + 1} {error}"
        word = <Word>words[index]
        forms += 1 if word.choices is None else len(word.choices)
        if word.lin and word.head:
            if (word.head, word.lin) in places:
                return index, f"word {index + 1} has lin={word.lin:+}, as a sibling has; give each its own"
            places.add((word.head, word.lin))
    if forms > MAX_FORMS:
        return 0, f"the sentence has more than {MAX_FORMS:,} forms to choose from, which is the limit; give fewer"
    return None


cdef tuple find_bad_row(Table table):
    """A reader's rows are sound, but for heads that are out of range."""
    cdef int index
    for index in range(table.length):
        if table.rows[index].head > table.length:
            return find_bad_word(table.words())
    return None


cdef tuple find_cycle(Table table):
    cdef int[WORD_LIMIT + 1] reached_from
    cdef int start, number
    memset(reached_from, 0, (table.length + 1) * sizeof(int))
    for start in range(1, table.length + 1):
        number = start
        while number > 0 and not reached_from[number]:
            reached_from[number] = start
            number = table.rows[number - 1].head
        if number > 0 and reached_from[number] == start:
            return number - 1, f"word {number} is its own ancestor; break the cycle of heads"
    return None


def find_fault(words):
    """The index of the first word that keeps a tuple or a table from being a forest, and what is wrong; or None."""
    if len(words) > MAX_WORDS:
        return MAX_WORDS, f"the sentence has more than {MAX_WORDS:,} words, which is the limit; split it"
    fault = find_bad_row(words) if isinstance(words, Table) else find_bad_word(words)
    return fault or find_cycle(as_table(words))
