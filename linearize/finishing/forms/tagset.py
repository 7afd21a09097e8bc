"""Completing the tags that a word comes with to the full set that the treebank would give it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from .table import FormTable
from .tags import CACHED, TYPO, Tags, features, listed, tag_features, with_features

NOMINALS = ("NOUN", "PROPN", "ADJ", "ADV")
OPEN_CLASSES = (*NOMINALS, "VERB")
PHI = ("Person", "Number", "Gender")
# An XPOS contradicts the given features if the two occur together in less than this share of the uses of either.
RARE = 0.02
USUAL = 0.1  # Tags are complete if this share of the words that have them has no further features.
INHERENT = ("Gender", "Animacy", "NounClass")  # a noun has them from its lemma
ROLE_PRIOR = 0.001  # An occurrence in a more general role counts this much.


class Tagset:
    """`counts` has a row for each set of tags in the FormTable: the counts of its roles and of its repeated lemmas."""

    def __init__(self, table: FormTable, counts: Any, further: Iterable[Tags]) -> None:
        """`further` are the tags of a lexicon."""
        self.table = table
        self.roles, self.repeats = {}, {}
        for tags, (roles, repeats) in zip(table.forms, counts, strict=True):
            self.roles[tags], self.repeats[tags] = as_counts(roles), as_counts(repeats)
        self.having: dict[str, list[Tags]] = defaultdict(list)
        for tags, each in table.tag_features.items():
            for tag_feature in each:
                self.having[tag_feature].append(tags)
        self.totals = {
            tags: max(1, len(table.forms[tags]) - len(repeats) + sum(repeats.values()))
            for tags, repeats in self.repeats.items()
        }
        self.known = {
            (upos, each) for tags in (*table.forms, *further) for each in listed(tags) for upos in (tags[0], None)
        }
        self.fuller, self.cleaned = lru_cache(CACHED)(self.find_fuller), lru_cache(CACHED)(self.find_cleaned)
        self.plainness = cache(self.find_plainness)

    def find_fuller(self, tags: Tags) -> list[Tags]:
        """The seen tags that have all of these."""
        wanted = tag_features(tags)
        fewest = min((self.having.get(tag_feature, []) for tag_feature in wanted), key=len, default=self.table.forms)
        return [other for other in fewest if wanted <= self.table.tag_features[other]]

    def mass(self, tags: Tags) -> int:
        return sum(self.totals[other] for other in self.fuller(tags))

    def find_cleaned(self, tags: Tags) -> Tags:
        """The tags without features that the model does not know, and without an XPOS that the features contradict."""
        upos, xpos, feats = tags = with_features(tags, (each for each in listed(tags) if (tags[0], each) in self.known))
        if xpos and feats:
            for claim in [feats] if self.mass((upos, None, feats)) else listed(tags):
                with_xpos, with_claim = self.mass((upos, xpos, None)), self.mass((upos, None, claim))
                if self.mass((upos, xpos, claim)) < RARE * min(with_xpos or with_claim, with_claim):
                    return upos, None, feats
        return tags

    def sightings(self, lemma: str, tags: Tags) -> dict[Tags, int]:
        """The lemma's count under each set of tags that includes all of these."""
        wanted = tag_features(tags)
        own = (other for other in self.table.tags_of.get(lemma, ()) if wanted <= self.table.tag_features[other])
        return {other: self.repeats[other].get(lemma, 1) for other in own}

    def whole(self, lemma: str, tags: Tags) -> Tags | None:
        """If the tags lack no feature, return them with any missing UPOS and XPOS filled in; otherwise return None."""
        if not self.fuller(tags):
            return tags
        own = self.sightings(lemma, tags)
        for counts in (own, {other: self.totals[other] for other in self.fuller(tags)})[: 1 if is_closed(own) else 2]:
            same = {other: count for other, count in counts.items() if other[2] == tags[2]}
            if same and sum(same.values()) >= USUAL * sum(counts.values()):
                return max(same, key=lambda other: (counts is own or other[0] in OPEN_CLASSES, same[other]))
        return None

    def completed(self, lemma: str, tags: Tags, roles: Sequence[str], agreed: Mapping[str, str]) -> Tags:
        """The likeliest complete tags in these roles, with the values from agreement for any features they have."""
        own = self.sightings(lemma, tags)
        if own and (usual := max(own, key=own.__getitem__))[0] in ("NOUN", "PROPN"):
            kept = (f"{name}={value}" for name, value in features(usual).items() if name in INHERENT)
            tags = with_features(tags, [*listed(tags), *kept])
        if is_closed(own):
            weights = {other: self.weight(other, roles) * own[other] / self.totals[other] for other in own}
        else:
            pool = [other for other in self.fuller(tags) if other[0] in OPEN_CLASSES] or self.fuller(tags)
            weights = {other: self.weight(other, roles) for other in pool}
            for other in pool:
                # Prefer uninflected forms, unless an XPOS is given without features.
                if other[0] in NOMINALS and (tags[2] or not tags[1]):
                    weights[other] *= self.plainness(other)

        # The values that agreement sets must not split the votes for the rest.
        kinds: dict[tuple[Any, ...], list[Tags]] = defaultdict(list)
        for other in weights:
            rest = (each for each in listed(other) if each.partition("=")[0] not in (*agreed, *PHI))
            kinds[other[0], *rest].append(other)
        kind = max(kinds.values(), key=lambda members: sum(map(weights.__getitem__, members)))
        best = max(kind, key=lambda other: (fit(other, agreed), weights[other]))
        changes = {name: agreed[name] for name in features(best) if name in agreed and name not in features(tags)}
        wanted = with_features((best[0], tags[1], None), map("=".join, (features(best) | changes).items()))
        if wanted[2] == best[2]:
            return best
        if self.cleaned(wanted) != wanted:  # Drop the contradicted XPOS, unless the word has no features.
            return self.completed(lemma, (tags[0], None, tags[2]), roles, agreed) if tags[1] and tags[2] else best
        return self.whole(lemma, wanted) or wanted

    def weight(self, tags: Tags, roles: Sequence[str]) -> float:
        seen: float = self.totals[tags]
        for role in roles:
            seen = ROLE_PRIOR * seen + self.roles[tags].get(role, 0)
        return seen * ROLE_PRIOR if TYPO in self.table.tag_features[tags] else seen

    def find_plainness(self, tags: Tags) -> float:
        lemmas = self.table.forms[tags]
        return (sum(forms[0] == lemma for lemma, forms in lemmas.items()) + ROLE_PRIOR) / (len(lemmas) + 1)


def is_closed(sightings: Mapping[Tags, int]) -> bool:
    """Whether the lemma is a function word, which may take only the tags that it was seen with."""
    return bool(sightings) and max(sightings, key=sightings.__getitem__)[0] not in OPEN_CLASSES


def fit(tags: Tags, agreed: Mapping[str, str]) -> int:
    return sum(1 if value == agreed[name] else -2 for name, value in features(tags).items() if name in agreed)


def as_counts(counts: Any) -> dict[str, int]:
    return {key: max(1, int(count)) for key, count in counts.items()}
