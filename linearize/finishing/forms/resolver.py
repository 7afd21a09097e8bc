"""Giving each word of a tree the features that it lacks."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from linearize.core.sentence import Word
from ._words import WordCache
from .agreement import Agreement
from .links import as_tree, links_of, roles_of
from .tags import CACHED, Tags, features, tags_of
from .tagset import Tagset

MAX_LINKS = 2  # A feature is passed across at most this many agreement links.


class AgreementResolver:
    def __init__(self, tagset: Tagset, agreement: Agreement, key: Callable[[str], str]) -> None:
        """`key` normalises a lemma for look-up in the tables."""
        self.tagset, self.agreement = tagset, agreement
        self.whole = WordCache(lambda word: tagset.whole(key(word.lemma or word.form), tagset.cleaned(tags_of(word))))
        self.completed = lru_cache(CACHED)(
            lambda lemma, tags, roles, agreed: tagset.completed(key(lemma), tagset.cleaned(tags), roles, dict(agreed))
        )

    def tags(self, words: Sequence[Word]) -> list[Tags]:
        """Each word's whole set of tags. The words may stand in any order."""
        whole = self.whole.map(words)
        if all(whole):
            return list(filter(None, whole))
        nodes = as_tree(words)

        @cache
        def complete(index: int, passed: int) -> Tags:
            word, agreed = words[index], dict[str, str]()
            for link in links_of(nodes[index]) if passed < MAX_LINKS else ():
                if link.name in self.agreement.table:
                    source = whole[link.source] or complete(link.source, passed + 1)
                    agreed = dict(self.agreement.passed(link, words[link.source], source)) | agreed
            tags = self.completed(word.lemma or word.form, tags_of(word), roles_of(nodes[index]), tuple(agreed.items()))
            is_asked = word.xpos or word.feats or passed or agreed.keys() & features(tags).keys()
            return tags if is_asked else (tags[0], None, None)

        return [tags or complete(index, 0) for index, tags in enumerate(whole)]
