"""Reading CoNLL-U."""

from ._word cimport Word

import re
from itertools import chain

from .errors import InputError, input_error
from .sentence import located_sentence

COLUMNS = 10
SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a range or an empty node


cdef inline str given(str column):
    return None if column == "_" else column


cdef inline int read_number(str column):
    """-1 for anything but a modest whole number."""
    cdef int number = 0
    cdef Py_UCS4 digit
    for digit in column:
        if not "0" <= digit <= "9" or number > 10_000_000:
            return -1
        number = 10 * number + (<int>digit - ord("0"))
    return number


cdef Word parse_row(str line, int expected_id):
    """The row's word; None if it is a range or an empty node."""
    cdef list columns = line.rstrip().split("\t")
    cdef str column
    if len(columns) != COLUMNS:
        raise InputError(f"the row has {len(columns)} columns; give {COLUMNS}, separated by tabs, with _ for no value")
    for column in columns:
        if not column:
            raise InputError(f"column {columns.index('') + 1} is empty; write _ for no value")
    word_id, form, lemma, upos, xpos, feats, head, label, _, misc = columns
    if read_number(word_id) != expected_id:
        if NOT_A_WORD.fullmatch(word_id):
            return None
        raise InputError(f"the ID is {word_id!r}, not {expected_id}; number the words from 1, with a blank line after")
    cdef Word word = Word.__new__(Word)
    if given(head) is not None:
        word.head = read_number(head)
        if word.head < 0:
            raise InputError(f"the HEAD is {head!r}; give a word's ID, 0 for the root, or _")
    word.form, word.upos, word.xpos, word.label = form, given(upos), given(xpos), given(label)
    word.lemma, word.feats, word.misc = given(lemma), given(feats), given(misc)
    return word


def parse(lines, source):
    cdef list words = [], numbers = []
    cdef str line
    cdef long long number = 0
    sent_id = None
    for line in chain(lines, [""]):
        number += 1
        if not line or line.isspace():
            if words:
                yield located_sentence(words, sent_id, source, numbers)
            words, numbers, sent_id = [], [], None
        elif line[0] == "#":
            match = SENT_ID.match(line)
            sent_id = match[1] if match else sent_id
        else:
            try:
                word = parse_row(line, len(words) + 1)
            except InputError as error:
                raise input_error(source, number, str(error)) from None
            if word is not None:
                words.append(word)
                numbers.append(number)
