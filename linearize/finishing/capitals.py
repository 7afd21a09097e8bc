"""Capitalising the first word of each sentence, once the words are in order."""

import re
from collections.abc import Sequence
from itertools import pairwise

from linearize.core._table import count_roots, forms_of, word_at
from linearize.core.casing import dotted_lower, with_capital
from linearize.core.sentence import Word
from linearize.core.writing import SENTENCE_ENDS
from ._conventions import is_word

ADDRESS = re.compile(r"[/@]|\w\.\w")  # Matches a web or mail address, which takes no capital.
CLOSED_CLASSES = ("DET", "ADP", "AUX", "PRON", "CCONJ", "SCONJ")


def takes_capital(form: str) -> bool:
    return form.islower() and not ADDRESS.search(form)


def first_word(forms: Sequence[str], start: int = 0) -> int:
    """The index of the first form with a letter or digit, so that punctuation such as an opening quote is skipped."""
    for index in range(start, len(forms)):
        if is_word(forms[index]):
            return index
    return start


def with_first_capital(forms: Sequence[str], dotted: bool) -> list[str]:
    first, forms = first_word(forms), list(forms)
    if takes_capital(forms[first].partition(" ")[0]):
        forms[first] = with_capital(forms[first], dotted)
    return forms


def tree_starts(words: Sequence[Word]) -> list[int]:
    """Where each tree after the first begins, unless it stands inside another."""
    if count_roots(words) < 2:
        return []
    spanned = [0] * (len(words) + 1)  # For each gap, how many more arcs pass over it than over the one before.
    for index, word in enumerate(words):
        if word.head:
            spanned[min(index + 1, word.head)] += 1
            spanned[max(index + 1, word.head)] -= 1
    starts, depth = [], 0
    for index in range(1, len(words)):
        if not (depth := depth + spanned[index]) and None not in (words[index - 1].head, words[index].head):
            starts.append(index)
    return starts


def with_capitals(
    words: Sequence[Word], given: Sequence[Word], forms: list[str], is_open: Sequence[bool], dotted: bool
) -> list[str]:
    """Capitalise the start of each sentence, and lower-case a word that began one before the words were reordered.

    `given` has the words as they were in the input. A form may change only where `is_open` is true.
    """
    forms = list(forms)
    starts = [start for start in tree_starts(words) if any(mark in SENTENCE_ENDS for mark in last_marks(forms, start))]
    with_capital_given = find_titled(given)
    for start, end in pairwise([0, *starts, len(forms)]):
        first = first_word(forms, start)
        if is_new := first < end and is_open[first] and takes_capital(forms[first]):
            forms[first] = with_capital(forms[first], dotted)
        titled = [index for index in with_capital_given if first <= index < end and is_open[index]]
        if len(titled) == 1 and titled[0] > first and began_sentence(words, forms, titled[0], is_new, is_open[first]):
            forms[titled[0]] = dotted_lower(forms[titled[0]]) if dotted else forms[titled[0]].lower()
    return forms


def began_sentence(words: Sequence[Word], forms: Sequence[str], index: int, is_new: bool, is_known: bool) -> bool:
    """Whether a capital inside the sentence is left over from its start.

    It is if the first word has just been capitalised (`is_new`). If the first word's capital tells nothing (not
    `is_known`), only the capital of a function word outside a name counts as left over.
    """
    if not (forms[index - 1][-1].isalnum() or forms[index - 1] == ","):  # A quotation may begin here.
        return False
    is_in_name = "".join(forms[index + 1 : index + 2]).istitle()
    return is_new or (not is_known and word_at(words, index).upos in CLOSED_CLASSES and not is_in_name)


def last_marks(forms: Sequence[str], end: int) -> str:
    return "".join(forms[max(0, end - 2) : end])[-2:]


def find_titled(words: Sequence[Word]) -> list[int]:
    """The words that start with a capital that their lemmas lack."""
    titled = [(index, word_at(words, index)) for index, form in enumerate(forms_of(words)) if form.istitle()]
    return [index for index, word in titled if word.upos != "PROPN" and (word.lemma or "").islower()]
