"""The gaps between words, and how a treebank shows them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from linearize.core.sentence import Sentence, Word
from ._conventions import list_leanings, usual_spaces

GAPS = SPACE, TIGHT, CONTRACTED = "space", "tight", "contracted"
NO_SPACE = "SpaceAfter=No"
TEXT = re.compile(r"#\s*text\s*=\s*(.*)")


def marks_spaces(sentence: Sentence) -> bool:
    columns = [word.misc or "" for word in sentence] + [row[9] for _, _, row in sentence.markup.ranges]
    return any(NO_SPACE in column for column in columns)


def read_gaps(sentence: Sentence, is_marked: bool) -> list[str]:
    """The gap after each word: by MISC if the treebank marks it there, else by the text, else by convention."""
    ranges = {start: (end, row) for start, end, row in sentence.markup.ranges}
    tokens, start = [], 0
    while start < len(sentence):
        word = sentence.words[start]
        end, row = ranges.get(start, (start + 1, None))
        tokens.append((end, row[1], row[9]) if row else (end, word.form, word.misc or ""))
        start = end
    forms = [form for _, form, _ in tokens]
    if is_marked:
        spaces = [NO_SPACE not in misc for _, _, misc in tokens]
    else:
        spaces = spaces_in_text(sentence, forms) or [*usual_spaces(forms, list_leanings(forms)), True]
    gaps = [CONTRACTED] * len(sentence)
    for (end, _, _), space in zip(tokens, spaces, strict=False):
        gaps[end - 1] = SPACE if space else TIGHT
    return gaps


def text_of(sentence: Sentence) -> str:
    return next((match[1] for match in map(TEXT.match, sentence.markup.comments) if match), "")


def spaces_in_text(sentence: Sentence, forms: Sequence[str]) -> list[bool] | None:
    text, spaces = text_of(sentence), []
    for form in forms:
        if not text.startswith(form):
            return None
        spaces.append(not text[len(form) : len(form) + 1].strip())
        text = text[len(form) :].lstrip()
    return spaces


def with_whole_words(sentence: Sentence, gaps: Sequence[str]) -> tuple[list[Word], list[str]]:
    """The words and gaps with each contraction as one word, which has the tags of the part that heads it."""
    words, kept = list(sentence.words), list(gaps)
    for start, end, row in sorted(sentence.markup.ranges, reverse=True):
        top = next((word for word in words[start:end] if not start < (word.head or 0) <= end), words[start])
        words[start:end] = [replace(top, form=row[1])]
        del kept[start : end - 1]
    return words, kept
