"""The forms that a treebank has, and how its sets of tags resemble each other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import sqrt
from typing import Any

from .edits import Analogies
from .tags import CACHED, TYPO, Tags, tag_features

# One set of tags may replace another if the two give the same form for this share of their common lemmas.
AGREEMENT = 0.8
# An analogy needs this probability to beat a seen form of the lemma, and half of it to beat the lemma itself.
MIN_PROBABILITY = 0.3
MIN_LEMMAS = 3  # A set of tags needs this many lemmas to be a source of analogies.


class FormTable:
    """For each set of tags, each lemma's forms, commonest first. All are lower-cased."""

    def __init__(self, rows: Any) -> None:
        self.forms: dict[Tags, dict[str, list[str]]] = {
            (upos, xpos, feats): {lemma: [str(first), *map(str, rest)] for lemma, (first, *rest) in lemmas.items()}
            for upos, xpos, feats, lemmas in rows
        }
        self.tag_features = {tags: tag_features(tags) for tags in self.forms}
        self.tags_of: dict[str, list[Tags]] = defaultdict(list)
        for tags, lemmas in self.forms.items():
            for lemma in lemmas:
                self.tags_of[lemma].append(tags)
        self.nearest, self.agreement = lru_cache(CACHED)(self.find_nearest), cache(self.find_agreement)
        self.analogies = cache(lambda tags: self.pooled([tags]))

    def pooled(self, sets: Sequence[Tags]) -> Analogies:
        """The analogies of several sets of tags together. If more than one has a lemma, the last one's form is used."""
        return Analogies({lemma: forms[0] for tags in sets for lemma, forms in self.forms[tags].items()})

    def seen(self, lemma: str, tags: Tags) -> list[str] | None:
        return self.forms[tags].get(lemma) if tags in self.forms else None

    def guess(self, lemma: str, tags: Tags, analogies: Callable[[Tags], Analogies]) -> list[str]:
        """The lemma's forms under tags that nearly always give the same ones, or else a form made by analogy."""
        closest, pattern = self.nearest(tags)
        if forms := self.forms[closest].get(lemma):
            return forms
        stand_ins = [(self.agreement(closest, other), other) for other in self.tags_of.get(lemma, ())]
        share, other = max(stand_ins, key=lambda pair: pair[0], default=(0, tags))
        probability, guess = analogies(pattern).inflect(lemma)
        if share >= AGREEMENT or (stand_ins and probability < MIN_PROBABILITY):
            return self.forms[other][lemma]
        return [guess if probability >= MIN_PROBABILITY / 2 else lemma]

    def first_version(self, lemma: str, tags: Tags) -> list[str]:
        """The forms that a model of version 1 gives, which has this table alone."""
        if forms := self.seen(lemma, tags):
            return forms
        wanted = tag_features(tags)
        if fuller := [other for other in self.tags_of.get(lemma, ()) if wanted <= self.tag_features[other]]:
            plain = [other for other in fuller if self.forms[other][lemma][0] == lemma and tags[1:] == (other[1], None)]
            usual = [other for other in plain if TYPO not in self.tag_features[other]] or fuller
            return self.forms[max(usual, key=lambda each: len(self.forms[each]) / (1 << len(self.tag_features[each])))][
                lemma
            ]
        return self.guess(lemma, tags, self.analogies)

    def find_nearest(self, tags: Tags) -> tuple[Tags, Tags]:
        """The seen tags that are most like these, and the nearest with enough lemmas for analogies."""
        wanted = tag_features(tags)

        def likeness(other: Tags) -> tuple[float, int]:
            theirs = self.tag_features[other]
            # If no features are given, a candidate's extra features are not penalised.
            surplus = len(theirs - wanted) / 4 if tags[2] else 0
            return len(wanted & theirs) - surplus + 2 * (tags[0] == other[0]), len(self.forms[other])

        ranked = sorted(self.forms, key=likeness, reverse=True)
        rich = (other for other in ranked if len(self.forms[other]) >= MIN_LEMMAS and other[0] == ranked[0][0])
        return ranked[0], next(rich, ranked[0])

    def find_agreement(self, first: Tags, second: Tags) -> float:
        """How often the two sets of tags give the same form, with their similarity as the prior."""
        ours, theirs = self.forms[first], self.forms[second]
        same = [ours[lemma][0] == theirs[lemma][0] for lemma in ours.keys() & theirs.keys()]
        prior = len(self.tag_features[first] & self.tag_features[second]) / max(
            1, len(self.tag_features[first] | self.tag_features[second])
        )
        return (sum(same) + sqrt(prior)) / (len(same) + 1)
