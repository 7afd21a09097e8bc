"""A sentence's words as rows of C data, which is how kernels read them.

A reader fills a table with rows that point into its lines. To Python that is a sequence of words, which are made when
one is first asked for. So a tree goes from one file to another without a Word:

    table = as_table(words)  # at no cost, if they are a table already
    picked_forms(table, [1, 0], None)  # ["The", "dog"]
"""

from libc.stdlib cimport free

from ._inflected cimport may_change
from ._memory cimport NONE, resize
from ._text cimport string_of, text_of
from ._word cimport choose

from linearize.core._word import with_form


cdef class Table:
    def __dealloc__(self):
        free(self.rows)

    cpdef tuple words(self):
        if self.made is None:
            self.made = tuple([word_of(&self.rows[index]) for index in range(self.length)])
        return self.made

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        return (<object>self.words())[index]

    def __iter__(self):
        return iter(self.words())

    def __reduce__(self):
        return tuple, (self.words(),)


cdef Table empty_table(Py_ssize_t capacity, object keeper):
    cdef Table table = Table.__new__(Table)
    resize(&table.rows, capacity, sizeof(Row))
    table.keeper = keeper
    return table


cdef Table as_table(object words):
    if isinstance(words, Table):
        return words
    cdef tuple made = tuple(words)
    cdef Table table = empty_table(len(made), made)
    for word in made:
        table.rows[table.length] = row_of(<Word?>word)
        table.length += 1
    table.made = made
    return table


cdef Row row_of(Word word) except *:
    return Row(
        form=text_of(word.form), lemma=text_of(word.lemma), upos=text_of(word.upos), xpos=text_of(word.xpos),
        feats=text_of(word.feats), label=text_of(word.label), misc=text_of(word.misc),
        head=NONE if word.head is None else word.head,
        phrase_head=NONE if word.phrase_head is None else word.phrase_head,
        lin=word.lin or 0, input_id=word.input_id or 0, optional=word.optional is not None,
        has_choices=word.choices is not None, constrained=word.position is not None or word.before is not None,
    )


cdef Word word_of(const Row* row):
    """For a row of a table that Python sees, which has nothing but texts, a head and perhaps an input id."""
    cdef Word word = Word.__new__(Word)
    word.form, word.lemma, word.feats = string_of(row.form), string_of(row.lemma), string_of(row.feats)
    word.upos, word.xpos, word.label = string_of(row.upos), string_of(row.xpos), string_of(row.label)
    word.misc, word.head = string_of(row.misc), None if row.head == NONE else row.head
    word.input_id = row.input_id or None
    return word


def bare_table(list forms not None):
    """Words that have nothing but those forms, none of which is blank."""
    cdef Table table = empty_table(len(forms), tuple(forms))
    cdef Row row = row_of(Word(None))
    for form in forms:
        row.form = text_of(form)
        table.rows[table.length], table.length = row, table.length + 1
    return table


def word_at(words, Py_ssize_t index):
    """Unlike indexing a table, this makes no other word."""
    if not isinstance(words, Table) or not 0 <= index < (<Table>words).length:
        return words[index]
    return word_of(&(<Table>words).rows[index])


def forms_of(words):
    if not isinstance(words, Table):
        return [(<Word?>word).form for word in words]
    return [string_of((<Table>words).rows[index].form) for index in range((<Table>words).length)]


def with_forms(words, list forms not None):
    """The same words with other forms. A table stays a table."""
    if len(forms) != len(words):
        raise ValueError("each word needs a form")
    if not isinstance(words, Table):
        return [word if form == (<Word?>word).form else with_form(word, form) for word, form in zip(words, forms)]
    cdef Table other = empty_table(len(forms), (words, *forms))
    for form in forms:
        other.rows[other.length] = (<Table>words).rows[other.length]
        other.rows[other.length].form, other.length = text_of(form), other.length + 1
    return other


def picked_forms(words, list order not None, list choices):
    """The forms of the words at those indices, each of that choice, or else of its first."""
    cdef Table table = as_table(words)
    cdef int index
    cdef list forms = []
    for index in order:
        if not 0 <= index < table.length:
            raise IndexError("there is no such word")
        if table.rows[index].has_choices:
            forms.append(choose(table.made[index], 0 if choices is None else choices[len(forms)]).form)
        else:
            forms.append(string_of(table.rows[index].form))
    return forms


def rearranged(Table table not None, list order not None):
    """What `arranged` gives, for a table and an order of all its rows."""
    cdef Table other = empty_table(len(order), table)
    cdef list new_ids = [None] * table.length
    cdef int at, index
    cdef Row* row
    for at, index in enumerate(order):
        (<object>new_ids)[index] = at + 1
    for index in order:
        row = &other.rows[other.length]
        row[0], other.length = table.rows[index], other.length + 1
        row.head, row.input_id = new_ids[row.head - 1] if row.head > 0 else row.head, index + 1
    return other


def is_parsed(words):
    """Whether every word has both tags, a head and a label."""
    cdef Table table = as_table(words)
    cdef Row row
    for row in table.rows[:table.length]:
        if not (row.upos.size and row.xpos.size and row.label.size) or row.head == NONE:
            return False
    return True


def is_inflected(Word word not None):
    """Whether the inflector may change the word."""
    cdef Row row = row_of(word)
    return may_change(&row)


def has_misc(words):
    cdef Table table = as_table(words)
    return any([table.rows[index].misc.size for index in range(table.length)])


def has_options(words):
    """Whether a word has choices, is optional, or has a lin mark."""
    cdef Table table = as_table(words)
    cdef Row row
    return any([row.has_choices or row.optional or row.lin for row in table.rows[:table.length]])


def count_roots(words):
    cdef Table table = as_table(words)
    cdef int index, count = 0
    for index in range(table.length):
        count += table.rows[index].head == 0
    return count


def count_missing(words):
    """How many words have no head, and how many no label."""
    cdef Table table = as_table(words)
    cdef int index, heads = 0, labels = 0
    for index in range(table.length):
        heads += table.rows[index].head == NONE
        labels += table.rows[index].label.start == NULL
    return heads, labels
