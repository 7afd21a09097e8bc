"""Agglutinative inflection, as in Turkish: ev with plural, "our" and ablative is ev-ler-imiz-den.

Letters that alternate between the suffixes of the same tags form a class (a and e; the high vowels; d and t).
A classifier writes the suffixes class by class from the single features, so it can stack those that it never saw
together; it is told which features are not yet expressed. Rules then choose each class's letter by the sounds nearby,
which is vowel harmony.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, takewhile
from statistics import fmean
from typing import Any, NamedTuple
from unicodedata import normalize

from linearize.scoring._classifier import classify, hash_features
from linearize.scoring._weights import Weights
from ..base import Example
from .backoff import answers, checked, learn_rules
from .tags import CACHED, Tags, listed

VOWELS = frozenset("aeiouâîûıöüäåáéíóőúűаеёиоуыэюяәөұүі")
END = ""
MAX_CUT = 2  # letters that a stem may lose
NEAR_STEM = 3  # Beyond this many letters of suffixes, only the features and the last letters count.
MAX_SUFFIXES = 30  # letters
# A language counts as agglutinative if its suffixes have this mean length in letters, over at least this many words.
MIN_LENGTH, MIN_WORDS = 3.5, 200
MIN_ALTERNATION = 0.2  # Two letters share a class if they alternate in this share of comparable suffixes.
MIN_FACED = 4  # They must also alternate at least this many times.
MAX_MARK = 3  # letters
MIN_MARKED = 0.4  # A string marks a feature if its probability is this much higher with the feature than without.
COMPARED = 12  # This many of the commonest suffixes with the same tags and length are compared.


class Segmentation(NamedTuple):
    """A form split against its lemma: kitaba, from kitap, has the stem kita, the cut p and the suffixes ba."""

    stem: str
    cut: str
    suffixes: str
    tags: Tags


class Suffixes:
    """Composes suffixes.

    `classes` has each letter's class, `sequels` the classes that may follow each class, and `marks` the string of
    classes that expresses each feature.
    """

    def __init__(self, table: Any) -> None:
        self.classes, self.sequels, self.letters = (checked(table[key]) for key in ("classes", "sequels", "letters"))
        self.marks = checked(table["marks"])

    def compose(self, weights: Weights, lemma: str, tags: Tags) -> str:
        kept = len(lemma) - int(classify(weights, describe_stem(lemma, tags), cuts(lemma)))
        stem, cut, written = lemma[:kept], lemma[kept:], ""
        while len(written) < MAX_SUFFIXES:
            if (step := classify(weights, self.describe(stem, cut, written, tags), self.steps(written))) == END:
                break
            written += step
        for at, step in enumerate(written):
            stem += next(answers(self.letters, surroundings(stem, written, at)), step)
        return stem

    def describe(self, stem: str, cut: str, written: str, tags: Tags) -> bytes:
        return self.describe_owed(written, tags) + describe_step(stem, cut, written, tags)

    def describe_owed(self, written: str, tags: Tags) -> bytes:
        owed = [each for each in listed(tags) if self.marks.get(each, "") not in written]
        ends = "any", written[-1:], f"-{written[-2:]}"
        facts = [("owes", each, end) for each in (*owed, " ".join(owed)) for end in ends]
        return unordered([*facts, *(("ends", bool(owed), end) for end in ends)])

    def steps(self, written: str) -> list[str]:
        return [END, *self.sequels.get(written[-1:], "")]

    def examples(self, splits: Sequence[Segmentation]) -> Iterator[Example]:
        for stem, cut, suffixes, tags in splits:
            yield Example(describe_stem(stem + cut, tags), cuts(stem + cut), str(len(cut)))
            written = in_classes(self.classes, suffixes)
            for at, step in enumerate([*written, END]):
                yield Example(self.describe(stem, cut, written[:at], tags), self.steps(written[:at]), step)
                # Also train on the unexpressed features alone, or the features of the whole tags would get all the
                # weight.
                yield Example(self.describe_owed(written[:at], tags), self.steps(written[:at]), step)


def split(lemma: str, form: str, tags: Tags) -> Segmentation | None:
    stem = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(lemma, form, strict=False)))
    is_regular = stem and len(lemma) - len(stem) <= MAX_CUT and len(form) - len(stem) <= MAX_SUFFIXES
    return Segmentation(stem, lemma[len(stem) :], form[len(stem) :], tags) if is_regular else None


def learn_suffixes(splits: Sequence[Segmentation]) -> dict[str, Any] | None:
    """The table of Suffixes, or None if the language is not agglutinative."""
    lengths = [len(each.suffixes) for each in splits if each.suffixes]
    if len(lengths) < MIN_WORDS or fmean(lengths) < MIN_LENGTH:
        return None
    classes, sequels, cases = find_classes(splits), defaultdict(set), []
    for stem, _, suffixes, _ in splits:
        written = in_classes(classes, suffixes)
        for at, letter in enumerate(suffixes):
            sequels[written[at - 1 : at]].add(written[at])
            cases.append((surroundings(stem + suffixes[:at], written, at), letter))
    following = {step: "".join(sorted(others)) for step, others in sequels.items()}
    return {
        "classes": classes,
        "sequels": following,
        "letters": learn_rules(cases),
        "marks": find_marks(splits, classes),
    }


def find_marks(splits: Sequence[Segmentation], classes: dict[str, str]) -> dict[str, str]:
    """For each feature, the string of classes (if any) that best shows that it is expressed: lar for the plural."""
    anywhere, words = Counter[str](), Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for _, _, suffixes, tags in splits:
        written = in_classes(classes, suffixes)
        runs = sorted({written[at : at + size] for size in range(1, MAX_MARK + 1) for at in range(len(written))})
        anywhere.update(runs)
        words.update(listed(tags))
        for each in listed(tags):
            together[each].update(runs)
    marks = {}
    for each, counts in together.items():
        others = max(1, len(splits) - words[each])
        gains = ((n / words[each] - (anywhere[run] - n) / others, len(run), run) for run, n in counts.items())
        gain, _, run = max(gains, default=(0, 0, ""))
        if gain >= MIN_MARKED:
            marks[each] = run
    return marks


def find_classes(splits: Sequence[Segmentation]) -> dict[str, str]:
    alike: dict[tuple[Tags, int], Counter[str]] = defaultdict(Counter)
    for _, cut, suffixes, tags in splits:
        if not cut:
            alike[tags, len(suffixes)][suffixes] += 1
    faced, totals = Counter[tuple[str, str]](), Counter[str]()
    for seen in alike.values():
        for (first, _), (second, _) in combinations(seen.most_common(COMPARED), 2):
            pairs = list(zip(first, second, strict=True))
            if sum(a != b and not {a, b} <= VOWELS for a, b in pairs) <= 1:
                totals.update(first + second)
                faced.update((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    classes = {letter: letter for letter in totals}
    for (a, b), count in faced.items():
        if count >= max(MIN_FACED, MIN_ALTERNATION * min(totals[a], totals[b])):
            classes = {letter: classes[a] if name == classes[b] else name for letter, name in classes.items()}
    return classes


def in_classes(classes: dict[str, str], suffixes: str) -> str:
    return "".join(classes.get(letter, letter) for letter in suffixes)


def cuts(lemma: str) -> list[str]:
    return [str(size) for size in range(min(MAX_CUT + 1, max(1, len(lemma))))]


@lru_cache(CACHED)
def starts_with_vowel(text: str) -> bool:
    return normalize("NFD", text[:1])[:1] in VOWELS


@lru_cache(CACHED)
def last_vowel(text: str) -> str:
    return next((letter for letter in reversed(text) if letter in VOWELS), "-")


def surroundings(before: str, written: str, at: int) -> list[str]:
    """Ever more specific contexts for choosing a class's letter.

    Those near the stem include it, for irregular lemmas.
    """
    nearest = [last_vowel(before), before[-1:]] if written[at] in VOWELS else [before[-1:], last_vowel(before)]
    facts = [written[at], nearest[0], written[at + 1 : at + 2], nearest[1], written[at + 2 : at + 3]]
    facts += [before[-3:], before] if VOWELS.isdisjoint(written[:at]) else [written[max(0, at - 3) : at]]
    return [" ".join(facts[: size + 1]) for size in range(len(facts))]


def describe_stem(lemma: str, tags: Tags) -> bytes:
    syllables, last = min(3, sum(map(VOWELS.__contains__, lemma))), lemma[-1:]
    facts: list[tuple[Any, ...]] = [("cut", lemma), (last, *tags), (last, syllables, tags[0]), (lemma[-2:], tags[0])]
    facts += [(lemma[-3:], tags[0]), (last in VOWELS, *tags), (lemma, tags[0])]
    return hash_features(facts) + unordered([(each, end) for each in listed(tags) for end in (last, last in VOWELS)])


def describe_step(stem: str, cut: str, written: str, tags: Tags) -> bytes:
    so_far = f"{stem[-1:] in VOWELS:d}{cut}-{written}"
    syllables = min(2, sum(map(VOWELS.__contains__, stem)))
    facts: list[tuple[Any, ...]] = [(so_far, *tags), (so_far, syllables, tags[2]), (so_far[-2:], tags[0])]
    facts += [(written[-size:], *tags) for size in (1, 2, 3)]
    if len(written) < NEAR_STEM:
        facts += [(so_far, tags[1]), (so_far, stem), (so_far, stem[-2:]), (so_far, stem[-1:], syllables, tags[0])]
    ends = so_far[-2:], so_far[-3:], so_far[-5:], *([so_far] if len(written) < NEAR_STEM else [])
    return hash_features(facts) + unordered([(each, end) for each in listed(tags) for end in ends])


def unordered(facts: list[tuple[Any, ...]]) -> bytes:
    """Hash each feature without its position in the list, since their number varies."""
    return b"".join(hash_features([fact]) for fact in facts)
