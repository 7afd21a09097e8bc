"""Words that lose a vowel to an apostrophe before some others, as French `le` and Catalan `el` do in `l'arbre`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from linearize.core.casing import cased_like
from linearize.core.sentence import Sentence, Word
from linearize.scoring._classifier import classify, hash_features
from linearize.scoring._weights import Weights
from .base import Example

OUTCOMES = FULL, ELIDED = "full", "elided"
APOSTROPHES = "'’"
VOWELS = "aeiouœæαεηιουω"
SILENT = "hy"  # may or may not sound as a consonant
MIN_COUNT = 2
MIN_SHARE = 0.05  # An elided form with a smaller share of a word's uses, such as `th'`, is ignored.
MIN_HABIT = 5  # A short form seen this often, always before the same letter, is used only before that letter: `s'il`.
# A full form with a larger share of its uses before a vowel does not elide, if a related form can account for the short
# one.
MAX_HIATUS = 0.2


class Elision(NamedTuple):
    short: str
    initials: str  # The first letters of the words that the short form may precede.


def find_elisions(sentences: Sequence[Sentence]) -> dict[str, Elision]:
    """Map each full form to its elided form. The two have the same lemma and tag, and differ in a vowel at one end."""
    kin: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)
    hiatus = Counter[tuple[str, str | None]]()
    initials = defaultdict(set)
    for sentence in sentences:
        for word, following in pairwise(sentence):
            form = word.form.lower()
            hiatus[form, word.upos] += plain(following)[0] in VOWELS
            initials[form, word.upos].add(plain(following)[0])
            for stem in list_stems(form):
                kin[stem, word.lemma and word.lemma.lower(), word.upos][form] += 1
    elisions: dict[str, Elision] = {}
    for (_, _, upos), forms in kin.items():
        short = max(forms, key=lambda form: (form[-1] in APOSTROPHES, forms[form]))
        if short[-1] in APOSTROPHES and forms[short] >= max(MIN_COUNT, MIN_SHARE * forms.total()):
            full = [form for form in forms if form[-1] not in APOSTROPHES]
            shy = [form for form in full if hiatus[form, upos] <= MAX_HIATUS * forms[form]]
            seen = "".join(initials[short, upos])
            has_habit = len(seen) == 1 and forms[short] >= MIN_HABIT
            for form in shy or full:  # The same form may already allow more initials under another tag.
                known = elisions[form].initials if form in elisions else ""
                elisions[form] = Elision(short, max(known, seen if has_habit else VOWELS + SILENT, key=len))
    return elisions


def list_stems(form: str) -> list[str]:
    stems = [form[:-1]] * (form[-1] in VOWELS + APOSTROPHES) + [form[1:]] * (form[0] in VOWELS)
    return [stem for stem in stems if stem.isalpha()]


def list_examples(sentences: Sequence[Sentence], elisions: Mapping[str, Elision]) -> Iterator[Example]:
    stems = {each.short[:-1] for each in elisions.values()}
    for sentence in sentences:
        for index, word in enumerate(sentence.words[:-1]):
            if (form := word.form.lower()) in elisions:
                yield Example(describe(elisions[form].short[:-1], sentence.words, index), OUTCOMES, FULL)
            elif form[:-1] in stems and form[-1] in APOSTROPHES:
                yield Example(describe(form[:-1], sentence.words, index), OUTCOMES, ELIDED)


def elide(words: Sequence[Word], elisions: Mapping[str, Elision], weights: Weights) -> list[Word]:
    elided = list(words)
    for index, (word, following) in enumerate(pairwise(words)):
        short, initials = elisions.get(word.form.lower(), ("", ""))
        if (
            plain(following)[0] in initials
            and classify(weights, describe(short[:-1], words, index), OUTCOMES) == ELIDED
        ):
            elided[index] = replace(word, form=cased_like(short, word.form))
    return elided


def plain(word: Word) -> str:
    """The form in lower case, without an accent on its first letter."""
    return normalize("NFD", word.form[0].lower())[0] + word.form[1:].lower()


def describe(stem: str, words: Sequence[Word], index: int) -> bytes:
    word, following = words[index : index + 2]
    start, is_name = plain(following), following.form[0].isupper()
    is_vowel, follows_head = start[0] in VOWELS, 0 < (word.head or 0) <= index
    return hash_features(
        [
            ("elision", is_vowel),
            (stem, is_vowel),
            (stem, word.upos, is_vowel),
            (stem, word.feats, start[0]),
            (start[0], is_name),
            (start[:3], is_name),
            (following.lemma or start,),
            (stem, word.upos, start),
            (stem, following.upos, is_name, is_vowel),
            (word.upos, follows_head),
            (word.upos, follows_head, words[index - 1].upos if index else None),
        ]
    )
