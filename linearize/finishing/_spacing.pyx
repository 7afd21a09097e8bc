"""What the detokenizer does around its classifier: the gaps that rules decide, and the tokens that the gaps leave.

    spacing = Spacing(marks, contractions, knows_spaces=True)
    spacing.list_allowed([Word("so"), Word(","), Word("no")])  # [("space", "tight", "contracted"), ("space",)]
"""

from linearize.core._table cimport Table, as_table
from linearize.core._text cimport string_of
from ._conventions cimport first_of, has_unspaced_script, is_measure_mark, is_word, last_of, list_leanings
from ._conventions cimport usual_spaces, without_penn

from linearize.core._table import forms_of, word_at
from linearize.core._word import changed
from linearize.core.sentence import Spaced
from linearize.english.grammar.lexicon import MEASURES
from linearize.finishing._conventions import PENN_MARKS
from linearize.finishing.capitals import tree_starts
from linearize.finishing.gaps import CONTRACTED, GAPS, SPACE, TIGHT

cdef str UNSPACED_SCRIPT = "script"  # In the table of marks, this entry stands for all words in scripts without spaces.
cdef tuple SPACED = (SPACE,), UNSPACED = (TIGHT,)
cdef object new_tuple = tuple.__new__  # A named tuple's own constructor is written in Python.


cpdef str as_mark(str form):
    """The entry that the table of marks needs for learnt spacing to apply to this form; None for a plain word."""
    if not is_word(form) or form in <dict>PENN_MARKS:
        return form
    return UNSPACED_SCRIPT if has_unspaced_script(form) else None


cdef bint is_inner_hyphen(Table table, list forms, Py_ssize_t index) except -1:
    """Whether the word joins a modifier to its head, and is tagged as a hyphen: well-known."""
    if not 0 < index < table.length - 1 or table.rows[index - 1].head != index + 2:
        return False
    if string_of(table.rows[index].xpos) != "HYPH" or string_of(table.rows[index + 1].upos) == "PROPN":
        return False
    return forms[index - 1].isalnum() and forms[index + 1].isalnum()


cdef class Spacing:
    cdef set marks
    cdef object contractions
    cdef bint knows_spaces

    def __init__(self, marks, contractions, bint knows_spaces):
        """`marks` are those whose spacing the treebank shows."""
        self.marks, self.contractions, self.knows_spaces = {None, *marks}, contractions, knows_spaces

    def with_usual_marks(self, words):
        """Replace Penn Treebank spellings with those of ordinary text, which the engines know."""
        cdef list forms = forms_of(words), respelt = None
        for index, form in enumerate(forms):
            usual = without_penn(form)
            if usual == form or form in self.marks or (form == "`" and "'" not in forms):  # Only a quote closes it.
                continue
            if not (word := words[index]).choices:
                respelt = respelt or list(words)
                respelt[index] = changed(word, form=usual, lemma=word.lemma and without_penn(word.lemma))
        return respelt or words

    def list_allowed(self, words):
        """The outcomes allowed for each gap.

        The default rules decide at the start of a sentence, beside a mark that the treebank lacks, and between words
        that may not contract.
        """
        cdef Table table = as_table(words)
        cdef str left, right
        cdef Py_ssize_t index
        cdef bint may_contract
        cdef list forms = forms_of(words), allowed = []
        cdef list is_unseen = [as_mark(form) not in self.marks for form in forms]
        cdef set starts = set(tree_starts(words)), barred = self.contractions.barred(words, forms)
        for index, space in enumerate(usual_spaces(forms, list_leanings(forms))):
            left, right, may_contract = forms[index], forms[index + 1], index not in barred
            if is_inner_hyphen(table, forms, index) or is_inner_hyphen(table, forms, index + 1):
                allowed.append(UNSPACED)
            elif (
                index + 1 in starts
                or (left in ".!?" and right.istitle())
                or is_unseen[index]
                or is_unseen[index + 1]
                or (not may_contract and last_of(left).isalnum() and first_of(right).isalnum())
                or (left == "," and first_of(right).isalpha())
                or (last_of(left).isdigit() and right.lower() in MEASURES)
                or is_measure_mark(forms, index)
                or is_measure_mark(forms, index + 1)
            ):  # The first two conditions find the start of a new sentence.
                allowed.append(SPACED if space else UNSPACED)
            elif self.knows_spaces:
                allowed.append(GAPS if may_contract else SPACED + UNSPACED)
            else:
                allowed.append((SPACED if space else UNSPACED) + (CONTRACTED,) * may_contract)
        return allowed


def list_tokens(words, list gaps not None, contract, bint spells_all):
    """`contract` spells a token of several words; with `spells_all`, any token."""
    cdef list tokens = [], forms = forms_of(words)
    cdef Py_ssize_t end, start = 0
    for end, gap in enumerate([*gaps, SPACE] if forms else (), 1):
        if gap != CONTRACTED:
            is_spelt = spells_all or end > start + 1
            form = contract([word_at(words, index) for index in range(start, end)]) if is_spelt else forms[start]
            tokens.append(new_tuple(Spaced, (start, end, form, gap == SPACE)))
            start = end
    return tokens
