"""A word's tags and features, and the same as a set of tag features such as `upos VERB` and `Tense=Past`."""

from collections.abc import Iterable
from functools import lru_cache

from linearize.core.casing import dotted_lower
from linearize.core.sentence import Word
from linearize.core.writing import composed

Tags = tuple[str | None, str | None, str | None]  # UPOS, XPOS and features
TagFeatures = frozenset[str]
TYPO = "Typo=Yes"
CACHED = 1 << 15  # The size of the caches whose keys come from the input, and so must be bounded.


@lru_cache(CACHED)
def tag_features(tags: Tags) -> TagFeatures:
    upos, xpos, feats = tags
    return frozenset(filter(None, [upos and f"upos {upos}", xpos and f"xpos {xpos}", *(feats or "").split("|")]))


@lru_cache(CACHED)
def features(tags: Tags) -> dict[str, str]:
    return {name: value for name, _, value in (each.partition("=") for each in (tags[2] or "").split("|")) if name}


def with_features(tags: Tags, feats: Iterable[str]) -> Tags:
    """The tags with just these features, in the one order that tables use."""
    return tags[0], tags[1], "|".join(sorted(set(filter(None, feats)))) or None


def listed(tags: Tags) -> list[str]:
    return tags[2].split("|") if tags[2] else []


def conflicts(first: Tags, second: Tags) -> int:
    """How many features the two give different values."""
    theirs = features(second)
    return sum(theirs.get(name, value) != value for name, value in features(first).items())


def tags_of(word: Word) -> Tags:
    return word.upos, word.xpos, word.feats


def as_key(text: str, dotted: bool) -> str:
    """Normalise a lemma or form for look-up in the tables."""
    return dotted_lower(composed(text)) if dotted else composed(text).lower()
