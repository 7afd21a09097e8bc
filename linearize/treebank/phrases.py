"""Base noun phrases as single units, as in the experiments of Zhang (2013)."""

from collections.abc import Sequence
from dataclasses import replace

from linearize.core._word import split_phrase
from linearize.core.sentence import Sentence, Span, Word, unconstrained
from .trees import subtree_extents

NOUNS = ("NOUN", "PROPN")
MODIFIERS = ("det", "amod", "nummod", "compound", "nmod:poss", "nmod:desc", "flat", "name")
# Words that belong to a modifier and make no phrase of their own: "very", "'s", a hyphen.
MINOR = (*MODIFIERS, "advmod", "case", "punct", "fixed", "goeswith")


def with_phrases(sentence: Sentence) -> Sentence:
    """The sentence with each base noun phrase as one word, which has the tags and the arc of the phrase's head."""
    words, spans = sentence.words, sentence.markup.noun_phrases
    ends = dict(noun_phrases(words) if spans is None else spans)
    units: list[Word] = []
    new_id: dict[int | None, int | None] = {None: None, 0: 0}
    start = 0
    while start < len(words):
        end = ends.get(start, start + 1)
        units.append(merge(words, start, end))
        new_id |= dict.fromkeys(range(start + 1, end + 1), len(units))
        start = end
    return Sentence([replace(unconstrained(unit), head=new_id[unit.head]) for unit in units], id=sentence.id)


def merge(words: Sequence[Word], start: int, end: int) -> Word:
    if end == start + 1:
        return words[start]
    head = next(index for index in range(start, end) if not start < (words[index].head or 0) <= end)
    before = sum(len(split_phrase(word.form)) for word in words[start : head + 1])
    return replace(words[head], form=" ".join(word.form for word in words[start:end]), phrase_head=before)


def noun_phrases(words: Sequence[Word]) -> list[Span]:
    """Each noun with the unbroken run of simple modifiers around it. Longer runs from one start come later."""
    simple = [True] * len(words)
    for word in words:
        head = None if has_label(word, MINOR) else word.head
        while head:
            simple[head - 1], head = False, words[head - 1].head
    # Maps a head and the near boundary of its modifier to the far boundary.
    modifiers: dict[tuple[int | None, int], int] = {}
    for word, (start, end, size), is_simple in zip(words, subtree_extents(words), simple, strict=True):
        if word.head and is_simple and end - start == size and has_label(word, MODIFIERS):
            near, far = (end, start) if end < word.head else (start, end)
            modifiers[word.head, near] = far
    spans = []
    for index, word in enumerate(words):
        if word.upos in NOUNS:
            start, end = index, index + 1
            while (index + 1, start) in modifiers:
                start = modifiers[index + 1, start]
            while (index + 1, end) in modifiers:
                end = modifiers[index + 1, end]
            spans.append((start, end))
    return sorted(spans)


def has_label(word: Word, labels: Sequence[str]) -> bool:
    return word.label is not None and (word.label in labels or word.label.partition(":")[0] in labels)
