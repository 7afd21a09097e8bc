"""Completing an order's analysis: the tags, heads and labels that neither the input nor the engine gave."""

from collections.abc import Sequence

from ._analysis import Analysis
from ._bag import ROOT_LABEL, Bag
from ._language import Language
from ._weights import Learner
from .engines.base import Result, Weighted
from .scrambling import Setting
from .sentence import Word
from .treebank import Gold


class Analyser(Weighted):
    """Its options are `labels`, the ones that it may predict, and `parses`, whether it learns to find heads."""

    name = "analyser"
    templates = "tags+arcs+labels/1"
    table_bits = 22
    epochs = 4
    settings = (*[Setting(0, 0)] * 4, Setting(0.5, 0.25, 0.5))

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        analysis = Analysis(bag, range(bag.length), learner)
        tags = analysis.tag(gold.tags)
        if self.options["parses"]:
            analysis.parse(gold.heads)
        indices = {label: index for index, label in enumerate(self.options["labels"])}
        analysis.label(tags, gold.heads, len(indices), [indices.get(label, -1) for label in gold.labels])

    def complete(self, words: Sequence[Word], language: Language, result: Result) -> tuple[Word, ...]:
        """The words in the result's order, as a complete tree."""
        bag, ordered = Bag(words, language), [words[index] for index in result.order]
        analysis = Analysis(bag, result.order, self.weights)
        tags = result.tags or analysis.tag()
        if bag.fragments == 1:
            new_id = {None: 0, 0: 0} | {index + 1: number for number, index in enumerate(result.order, 1)}
            heads = [new_id[word.head] for word in ordered]
        else:
            found = result.heads or analysis.parse()
            heads = [0 if word.head == 0 else head for word, head in zip(ordered, found, strict=True)]
        names, tag_names = [*self.options["labels"], None], language.lexicon.tags
        labels = analysis.label(
            tags, heads, len(names) - 1, root_label=names.index(ROOT_LABEL) if ROOT_LABEL in names else -1
        )
        return tuple(
            Word(
                word.form,
                upos=word.upos or tag_names[tag][0],
                xpos=word.xpos or tag_names[tag][1],
                head=head,
                label=word.label or names[label],
                lemma=word.lemma,
                feats=word.feats,
                misc=word.misc,
                input_id=index + 1,
            )
            for word, index, tag, head, label in zip(ordered, result.order, tags, heads, labels, strict=True)
        )
