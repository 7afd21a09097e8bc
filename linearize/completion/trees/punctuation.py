"""Punctuation inside a sentence, which is decided once the words are in order.

A gap lies between two siblings, or a head and a dependent, and its mark is attached to the one further from the head.
Quotation marks and brackets are never added.
"""

from collections.abc import Callable, Sequence
from functools import partial

from linearize.core.sentence import Word
from linearize.language._language import Language
from ._features import FeatureTable
from .choices import Key
from .nodes import FunctionWord
from .templates import GAP_COLUMNS, GAP_TEMPLATES, SIZES, Fact

GAP = "gap"  # the slot

# A Decide takes the index of the word after a gap, the gap's key and its features.
Decide = Callable[[int, Key, Callable[[], bytes]], FunctionWord | None]


def inner_marks(words: Sequence[Word], language: Language, decide: Decide) -> dict[int, tuple[FunctionWord, int]]:
    """Each mark to insert and the index of its head, keyed by the index of the word that follows the mark."""
    heads, last = [(word.head or 0) - 1 for word in words], len(words) - 1
    starts, ends = extents(heads)
    forms = [word.form.lower() for word in words]
    links = [f"{word.label} {head > index}" for index, (word, head) in enumerate(zip(words, heads, strict=True))]
    rows: list[tuple[Fact, ...]] = []
    for at, (word, start, end) in enumerate(zip(words, starts, ends, strict=True)):
        places = SIZES[end - start + 1], forms[start], links[at], None, SIZES[at], SIZES[last - at]
        rows.append((forms[at], word.upos, word.label, *places))
    sheet, marks = FeatureTable(rows, language), {}
    for left, right in enumerate(range(1, len(words))):
        if words[left].upos == "PUNCT" or words[right].upos == "PUNCT":
            continue
        closing, opening = phrases_at(left, ends, heads), phrases_at(right, starts, heads)
        first, second = closing[-1], opening[-1]
        owner = first if heads[first] >= right > ends[first] else second
        around = left, right, first, second, heads[owner], left - 1, right + 1 if right < last else -1
        if mark := decide(right, (links[owner],), partial(sheet.features, GAP_TEMPLATES, around, closing)):
            marks[right] = mark, owner
            for index in opening:
                sheet.set(index, GAP_COLUMNS["marked"], mark.lemma)
    return marks


def phrases_at(index: int, edges: Sequence[int], heads: Sequence[int]) -> list[int]:
    """The word, and those of its ancestors whose phrases start or end at it, according to `edges`."""
    found = [index]
    while (head := heads[found[-1]]) >= 0 and edges[head] == index:
        found.append(head)
    return found


def extents(heads: Sequence[int]) -> tuple[list[int], list[int]]:
    """The first and the last word of each subtree."""
    starts, ends = [-1] * len(heads), [-1] * len(heads)
    for edges, order in (starts, range(len(heads))), (ends, reversed(range(len(heads)))):
        for index in order:
            above = index
            while above >= 0 and edges[above] < 0:
                edges[above], above = index, heads[above]
    return starts, ends
