"""The gaps between words: how a treebank shows them, and the features by which a classifier decides them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from linearize.core.sentence import Sentence, Word
from linearize.scoring._classifier import hash_features
from .conventions import LEFT, RIGHT, list_leanings, pair_quotations, usual_spaces

GAPS = SPACE, TIGHT, CONTRACTED = "space", "tight", "contracted"
NO_SPACE = "SpaceAfter=No"
TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
CURLED = {('"', RIGHT): "“", ('"', LEFT): "”", ("'", RIGHT): "‘", ("'", LEFT): "’"}
RUNS = re.compile(r"(.)\1+")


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


@lru_cache(1 << 14)
def shape(form: str) -> str:
    kinds = ("X" if each.isupper() else "x" if each.isalpha() else "9" if each.isdigit() else each for each in form)
    return RUNS.sub(r"\1", "".join(kinds))[:4]


def list_pairs(words: Sequence[Word]) -> Iterator[tuple[str, str, bool, bool]]:
    """Each pair of adjacent forms, with whether each is a mark seen an odd number of times, as an open quote is."""
    odd: set[str] = set()
    for left, right in pairwise(word.form for word in words):
        if not left[0].isalnum():
            odd ^= {left}
        yield left, right, left in odd, right in odd


def describe_pair(left: str, right: str, left_is_odd: bool, right_is_odd: bool) -> bytes:
    left_shape, right_shape, left, right = shape(left), shape(right), left.lower(), right.lower()
    views: list[tuple[str, str | int]] = [
        (left, right),
        (left, left_is_odd),
        (right, right_is_odd),
        (left_shape, right_shape),
    ]
    return hash_features([("pair", *view) for view in (*views, (left, right_shape), (left_shape, right))])


def with_curled_quotes(words: Sequence[Word]) -> list[Word]:
    """Replace straight quotes with curly ones, where pairing or an apostrophe's tag shows their direction."""
    forms = ["’" if word.form == "'" and word.upos == "PART" else word.form for word in words]
    for index, leaning in pair_quotations(forms).items():
        forms[index] = CURLED.get((forms[index], leaning), forms[index])
    return [word if word.form == form else replace(word, form=form) for word, form in zip(words, forms, strict=True)]


def describer(words: Sequence[Word], gaps: Sequence[str], version: int) -> Callable[[int], bytes]:
    """What gives the features of the gap after a word. They include the previous decision, so `gaps` is read lazily."""
    if version >= 2:
        words = with_curled_quotes(words)
    shapes = [*(shape(word.form) for word in words), "", ""]
    forms = [word.form for word in words]
    small, leanings = [*map(str.lower, forms), "", ""], list_leanings(forms)
    usual, pairs = usual_spaces(forms, leanings), list(list_pairs(words))

    def describe(index: int) -> bytes:
        a, b, (_, _, left_is_odd, right_is_odd) = words[index], words[index + 1], pairs[index]
        left, right = a.form.rpartition(" ")[2].lower(), b.form.partition(" ")[0].lower()
        left_shape, right_shape, previous = shapes[index], shapes[index + 1], gaps[index - 1] if index else None
        features: list[tuple[str | int | None, ...]] = [
            (left, right),
            (left, left_is_odd),
            (right, right_is_odd),
            (left_shape, right_shape),
            (left, right_shape),
            (left_shape, right),
            (a.upos, b.upos),
            (left, b.upos, a.xpos),
            (a.upos, right, b.xpos),
            (a.feats, right),
            (left, previous),
            (shapes[index - 1], left, right_shape),
            (left_shape, right, shapes[index + 2]),
            (left, a.label, (a.head or 0) > index, a.head == index + 2),
            (right, b.label, (b.head or 0) > index + 1, b.head == index + 1),
            (a.label, right),
            (left[-1:], right[:1]),
        ]
        if version >= 2:
            sides = leanings[index], leanings[index + 1]
            features += [
                (usual[index],),
                sides,
                (left, *sides),
                (right, *sides),
                (left[-1:], usual[index]),
                (left_shape, previous, right_shape),
                (left, b.upos, b.label),
                (left, right, b.upos),
                (b.lemma, b.upos),
                (b.lemma, b.label, b.head == index + 1),
                (right[:2], b.upos, a.upos),
                (right[-2:], b.upos, b.label),
                (right, small[index + 2]),
                (small[index - 1], left),
            ]
        return hash_features(features)

    return describe
