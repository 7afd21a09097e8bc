"""Forms that depend on the sound with which the next word starts, such as `a` and `an`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from linearize.english.words import as_read
from .backoff import answers, checked, learn_rules
from .tags import CACHED, Tags

MAX_START = 20  # letters that may bear on the first sound
MIN_SHARE, MIN_CASES = 0.9, 3  # A sound decides a form if the form has this share of its cases, and this many.


class Sounds:
    """`onsets` are rules from a word's first letters to its first sound; `forms` give the form before each sound."""

    def __init__(self, onsets: Any, forms: Any) -> None:
        self.onsets = checked(onsets)
        self.forms = {(upos, form): checked(by_onset) for upos, by_onset in forms for form in by_onset.values()}
        self.onset = lru_cache(CACHED)(self.find_onset)

    def find_onset(self, text: str) -> str | None:
        """The first sound of the text, or None for punctuation."""
        start = as_read(text)
        return next(answers(self.onsets, beginnings(start)), None) if start else None


def beginnings(word: str) -> list[str]:
    return [f"{word} "[:size] for size in range(min(len(word) + 1, MAX_START) + 1)]


def learn_onsets(onsets: Mapping[str, str]) -> dict[str, str]:
    return learn_rules((beginnings(word), onset) for word, onset in onsets.items())


def learn_sound_forms(sightings: Iterable[tuple[Tags, str, str, str]]) -> list[Any]:
    """Learn from each word's tags, lemma, form and following sound. Forms that differ in a feature never compete."""
    seen: dict[tuple[Tags, str], dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for tags, lemma, form, onset in sightings:
        seen[tags, lemma][onset][form] += 1
    rows = []
    for ((upos, _, _), _), by_onset in seen.items():
        best = {onset: forms.most_common(1)[0] for onset, forms in by_onset.items()}
        is_sure = all(
            count >= max(MIN_CASES, MIN_SHARE * by_onset[onset].total()) for onset, (_, count) in best.items()
        )
        if is_sure and len({form for form, _ in best.values()}) > 1:
            rows.append([upos, {onset: form for onset, (form, _) in best.items()}])
    return rows
