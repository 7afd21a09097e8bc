"""Completing an order's analysis: the tags, heads, labels and features that neither the input nor the engine gave."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from linearize.core._table import is_parsed
from linearize.core._word import Word, placed, with_tags
from linearize.encoding._bag import ROOT_LABEL, Bag
from linearize.encoding.task import Result
from linearize.engines.base import Curriculum, Trainable
from linearize.language._language import Language
from linearize.scoring._weights import Learner
from linearize.storage.model_file import Part
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold, Tree, subtree_extents
from ._classifier import MAX_BUNDLES, MAX_LABELS, ParserClassifier

WORK_PER_ARC, SPANS_PER_WORK = 60, 5


def label_list(labels: Sequence[str]) -> list[str]:
    if len(labels) > MAX_LABELS:
        raise ValueError("there are too many labels")
    return [label.encode().decode() for label in labels]  # refuses what is not valid Unicode


def bundle_lists(bundles: Sequence[Sequence[str]]) -> list[list[str]]:
    if any(len(each) > MAX_BUNDLES for each in bundles):
        raise ValueError("a tag has too many sets of features")
    return [[feats.encode().decode() for feats in each] for each in bundles]


class Parser(Trainable):
    """Its options are `labels`, the ones that it may predict, and `parses`, whether it learns to find heads.

    `bundles` lists, for each tag, the sets of morphological features that it may predict.
    """

    name = "analyser"
    title = "parser"
    templates, version = "tags+arcs+labels/1", 2
    curriculum = Curriculum(6, (*[Setting(0, 0)] * 8, Setting(0.5, 0.25, 0.5)), dropout=0.15)
    option_types: ClassVar = {"labels": label_list, "parses": bool, "bundles": bundle_lists}

    @staticmethod
    def options_for(trees: Sequence[Tree], language: Language) -> dict[str, Any]:
        words, bundles = [word for tree in trees for word in tree], defaultdict[int, Counter[str]](Counter)
        for (upos, xpos, feats), count in Counter((word.upos, word.xpos, word.feats) for word in words).items():
            bundles[language.lexicon.tag_index(upos, xpos)][feats or ""] += count
        tags = range(len(language.lexicon.tags))
        return {
            "labels": [
                label for label, _ in Counter(word.label for word in words if word.label).most_common(MAX_LABELS)
            ],
            "bundles": [[feats for feats, _ in bundles[tag].most_common(MAX_BUNDLES)] for tag in tags],
        }

    @classmethod
    def unpack(cls, part: Part) -> Self:
        options = {"bundles": [], **part.settings["options"]}  # The first version knew no features.
        return super().unpack(Part({**part.settings, "options": options}, part.arrays))

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        classifier, labels = ParserClassifier(bag, learner), self.options["labels"]
        tags = classifier.tag(gold.tags)
        if self.options["parses"]:
            classifier.parse(gold.heads)
        classifier.label(tags, gold.heads, labels, gold.label_indices(labels))
        for index, (tag, feats) in enumerate(zip(tags, gold.feats, strict=True)):
            if (feats or "") in (bundles := self.options["bundles"][tag]):
                classifier.bundle(index, len(bundles), bundles.index(feats or ""))

    def with_features(self, word: Word, index: int, tag: int, classifier: ParserClassifier) -> Word:
        """A word that came with a tag and without features may have none, so it gets none."""
        bundles = self.options["bundles"][tag : tag + 1]
        if word.upos or word.xpos or word.feats or not any(bundles):
            return word
        return with_tags(word, None, None, bundles[0][classifier.bundle(index, len(bundles[0]))] or None)

    def tagged(self, words: Sequence[Word], language: Language) -> list[Word]:
        tags, names = ParserClassifier(Bag(words, language), self.weights).tag(), language.lexicon.tags
        return [placed(word, word.head, word.input_id, *names[tag]) for word, tag in zip(words, tags, strict=True)]

    def parse(self, classifier: ParserClassifier, bag: Bag, work: float) -> list[int]:
        """Find the heads. If the parser is untrained or would exceed `work`, all fragments hang from one root."""
        if self.options["parses"] and bag.length**2 * (WORK_PER_ARC + bag.length / SPANS_PER_WORK) <= work:
            return classifier.parse()
        _, _, root = min((head, -size, at) for (head, _, size, *_), at in zip(bag.outline(), bag.sources, strict=True))
        return [0 if index == root else root + 1 for index in range(bag.length)]

    def attach(self, words: Sequence[Word], language: Language, work: float) -> list[int]:
        """Attach the fragments when given arcs cross. The parser is projective, so it sees only their roots."""
        roots = [index for index, word in enumerate(words) if not word.head]
        bag, heads = Bag([words[index] for index in roots], language), [0] * len(words)
        classifier = ParserClassifier(bag, self.weights)
        classifier.tag()
        for index, head in zip(roots, self.parse(classifier, bag, work), strict=True):
            heads[index] = head and roots[head - 1] + 1
        return heads

    def annotate(
        self, words: Sequence[Word], language: Language, result: Result, work: float = math.inf, features: bool = False
    ) -> Sequence[Word]:
        """The words in the result's order, as a complete tree; on request, with morphological features."""
        given, words = words, result.chosen(words)
        if is_parsed(words):
            return words
        labelled_roots = sum(word.head is None and word.label == ROOT_LABEL for word in given)
        rooted = with_one_root(list(words), labelled_roots == 1)
        bag = Bag(rooted, language)
        classifier = ParserClassifier(bag, self.weights)
        tags = result.tags or classifier.tag()
        is_whole = bag.fragments == 1 or all(word.head is not None for word in words)
        found = [0] * len(words) if is_whole else result.heads
        found = found or (self.parse(classifier, bag, work) if bag.is_nested() else self.attach(rooted, language, work))
        heads = [head if word.head is None else word.head for word, head in zip(words, found, strict=True)]
        names, tag_names = [*self.options["labels"], None], language.lexicon.tags
        labels = classifier.label(tags, heads, self.options["labels"])
        if features:
            words = [self.with_features(word, at, tags[at], classifier) for at, word in enumerate(words)]
        built = result.labels or [None] * len(words)
        return tuple(
            placed(word, head, word.input_id, *tag_names[tag], (built_label if head else None) or names[label])
            for word, tag, head, built_label, label in zip(words, tags, heads, built, labels, strict=True)
        )


def with_one_root(words: list[Word], obey_label: bool) -> list[Word]:
    """Keep one root for the parser: the widest, which lies inside no other. The rest become unattached.

    A root label is obeyed only if the engine obeyed it, since the engine also saw the dropped words.
    """
    roots = [index for index, word in enumerate(words) if word.head == 0]
    if len(roots) > 1:
        extents = subtree_extents(words)
        roots.remove(max(roots, key=lambda root: extents[root][1] - extents[root][0]))
        words = [replace(word, head=None) if index in roots else word for index, word in enumerate(words)]
    if obey_label:
        return words
    return [replace(word, label=None) if word.head is None and word.label == ROOT_LABEL else word for word in words]
