"""The spelling of contractions: as seen in the treebank, or else composed of a stem and affixes.

From `dando le` → `dándole` and `ver lo` → `verlo`, it follows that `hablando lo` is `hablándolo`.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self, TypeVar

from linearize.core._table import word_at
from linearize.core.sentence import Word

K = TypeVar("K")
V = TypeVar("V")
Forms = tuple[str, ...]

BOUND = "_"  # at the edge of a form, it marks where a word was cut from others, as in Hebrew treebanks
NUMBER = re.compile(r"(?:^|\|)Number=(\w+)")
MAX_ENDING = 4
MIN_STEM = 2
MIN_HOSTS = 2  # An affix that was seen on this many stems may attach to new ones.
# Letters with another shape at the end of a word.
FINAL_LETTERS = {
    letter: unicodedata.lookup(name.replace(" FINAL", ""))
    for letter in map(chr, range(ord("α"), ord("ת")))
    if " LETTER FINAL " in (name := unicodedata.name(letter, ""))
}


class Contraction(NamedTuple):
    words: Sequence[str]  # lower-cased, as the form is
    form: str
    numbers: Sequence[str] = ()  # each word's grammatical number, which may show only in the contraction
    tag: str | None = None  # of the last word
    times: int = 1

    @classmethod
    def count_all(cls, seen: Iterable[tuple[Sequence[Word], str]]) -> list[Self]:
        counts = Counter((lowered(words), form.lower(), list_numbers(words), words[-1].upos) for words, form in seen)
        return [cls(*facts, times) for facts, times in counts.items()]


class Contractions:
    def __init__(self, seen: Sequence[Contraction]) -> None:
        wholes: dict[Forms, Counter[str]] = defaultdict(Counter)
        numbered: dict[tuple[Forms, Forms], Counter[str]] = defaultdict(Counter)
        for each in seen:
            wholes[tuple(each.words)][each.form] += each.times
            numbered[tuple(each.words), tuple(each.numbers)][each.form] += each.times
        self.wholes, self.numbered = commonest(wholes), commonest(numbered)
        self.irregular = {words: form for words, form in self.wholes.items() if form != "".join(words)}
        self.tags: dict[Forms, set[str | None]] = defaultdict(set)
        for each in seen:
            self.tags[tuple(each.words)].add(each.tag)
        self.spread = Counter(word for words in wholes for word in words)
        plain = {word for words in wholes if len(words) > 2 or words not in self.irregular for word in words}
        self.fusing = self.spread.keys() - plain  # These words occur only in irregular two-word contractions.
        self.marks_cuts = any(word.startswith(BOUND) and unbound(word) for word in self.spread)
        self.learn_affixes([each for each in seen if each.numbers])

    def learn_affixes(self, seen: Iterable[Contraction]) -> None:
        prefixes: dict[Forms, Counter[str]] = defaultdict(Counter)
        suffixes: dict[Forms, Counter[str]] = defaultdict(Counter)
        hosts, self.tails = defaultdict(set), list[tuple[str, str, Forms, str]]()
        for words, form, numbers, *_ in seen:
            at = self.find_stem(words)
            before, stem, after = tuple(words[:at]), unbound(words[at]), tuple(words[at + 1 :])
            start = form.rfind(stem) if not after else form.find(stem[:MIN_STEM], len(before) > 0)
            if start < 0 or len(stem) < MIN_STEM or (start and not before):
                continue
            for affix in (*before, *after):
                hosts[affix].add(stem)
            prefixes[before][form[:start]] += 1
            if after:
                stem, tail = medial(stem), form[start:]
                self.tails.append((stem, numbers[at], after, tail))
                if tail.startswith(stem) and numbers[at] != "Plur":
                    suffixes[after][tail[len(stem) :]] += 1
        self.productive = {affix for affix, stems in hosts.items() if len(stems) >= MIN_HOSTS}
        self.prefixes, self.suffixes = commonest(prefixes), commonest(suffixes)

    @cached_property
    def changes(self) -> dict[Hashable, tuple[str, str]]:
        """What the end of a stem becomes before a suffix."""
        changes: dict[Hashable, Counter[tuple[str, str]]] = defaultdict(Counter)
        for stem, number, after, tail in self.tails:
            if tail.endswith(suffix := self.suffix(after)):
                changed = tail.removesuffix(suffix)
                kept = max(size for size in range(len(stem) + 1) if changed.startswith(stem[:size]))
                for key in list_keys(stem, number, after):
                    if len(key[0]) >= len(stem) - kept:
                        changes[key][stem[kept:], changed[kept:]] += 1
        return commonest(changes)

    def find_stem(self, words: Sequence[str]) -> int:
        """The index of the stem: the word least like an affix, as affixes are short and occur in many contractions."""
        ranks = [(word.startswith(BOUND), self.spread[word], -len(word)) for word in words]
        return ranks.index(min(ranks))

    def suffix(self, after: Forms) -> str:
        return self.suffixes.get(after, "".join(map(unbound, after)))

    def barred(self, words: Sequence[Word], forms: Sequence[str]) -> set[int]:
        """The indices of the words that may not contract with the next."""
        small = [*map(str.lower, forms)]
        if self.fusing.isdisjoint(small) and self.irregular.keys().isdisjoint(pairwise(small)):
            return set()
        return {index for index, pair in enumerate(pairwise(small)) if not self.allows(pair, words, index + 1)}

    def allows(self, pair: Forms, words: Sequence[Word], second: int) -> bool:
        """Whether a pair of lower-cased forms may contract. `second` is the index of its second word.

        French `à` does with the article `le`, but not with the pronoun, nor with `l'`.
        """
        if pair in self.irregular:
            upos = word_at(words, second).upos
            return upos is None or not self.tags[pair].isdisjoint({upos, None})
        return self.fusing.isdisjoint(pair) or not self.productive.isdisjoint(pair)

    def spell(self, words: Sequence[Word]) -> str:
        """The contraction of the words, in lower case."""
        forms, numbers = lowered(words), list_numbers(words)
        if forms in self.wholes:
            return self.numbered.get((forms, numbers), self.wholes[forms])
        at = self.find_stem(forms)
        before, stem, after = forms[:at], unbound(forms[at]), forms[at + 1 :]
        if after:
            stem = medial(stem)
            keys = list_keys(stem, numbers[at], after)
            old, new = next((self.changes[key] for key in keys if key in self.changes), ("", ""))
            stem = stem.removesuffix(old) + new
        return self.prefix(before) + stem + self.suffix(after)

    def prefix(self, before: Forms) -> str:
        """Spell the longest final run of prefixes that was seen as it was then, and the others unchanged."""
        start = next(start for start in range(len(before) + 1) if before[start:] in self.prefixes or not before[start:])
        return "".join(map(unbound, before[:start])) + self.prefixes.get(before[start:], "")


def lowered(words: Sequence[Word]) -> Forms:
    return tuple([word.form.lower() for word in words])


def list_numbers(words: Sequence[Word]) -> Forms:
    return tuple(number[1] if (number := NUMBER.search(word.feats or "")) else "" for word in words)


def list_keys(stem: str, number: str, after: Forms) -> Iterator[tuple[str, bool, Forms | int]]:
    """The keys under which a change of the stem is looked up, from the most specific to the most general."""
    for size in range(min(MAX_ENDING, len(stem)), -1, -1):
        ending, is_plural = stem[len(stem) - size :], number == "Plur"
        yield ending, is_plural, after
        yield ending, is_plural, len(after)


def unbound(form: str) -> str:
    return form.strip(BOUND)


def medial(stem: str) -> str:
    return stem[:-1] + FINAL_LETTERS.get(stem[-1:], stem[-1:])


def commonest(counts: Mapping[K, Counter[V]]) -> dict[K, V]:
    return {key: max(each, key=each.__getitem__) for key, each in counts.items()}
