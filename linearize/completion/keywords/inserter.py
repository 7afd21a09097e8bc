"""The part of a model that completes keywords: the inventory, and weights for the beam engine's search through it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from random import Random
from typing import Any, ClassVar

from linearize.core.casing import cased_like
from linearize.core.lazy import Lazy
from linearize.core.sentence import Word
from linearize.encoding._bag import Bag
from linearize.engines.base import Curriculum, Trainable
from linearize.engines.beam.engine import BeamEngine
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from linearize.scoring._weights import Learner, Weights
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold, Tree
from .inventory import Inventory, spellings
from .lemmas import Lemmas, usual_cells

MAX_LENGTH = 25  # Longer sentences are not trained on.
GIVEN = 0.04  # This share of the function words are given with the keywords in training.
ADDED_LABELS = frozenset(["aux", "auxpass", "cop", "det", "case", "mark", "cc", "punct"])
MIX = (
    *[Setting(0, 0)] * 2,
    *[Setting(0, 0, lemma_cased=True)] * 2,
    *[Setting(0, 0, lemma_cased=True, choices=1)] * 2,
    *[Setting(1, 0, lemma_cased=True), Setting(0.5, 0.3, 0.2, lemma_cased=True)],
)


class Inserter(Trainable):
    """Has its own weights for the beam engine, as the usual ones expect half of the optional words to be needed."""

    name = "filler"
    title = "insertion"
    templates, version = BeamEngine.templates, BeamEngine.version
    curriculum = Curriculum(3, MIX, table_bits=18)
    option_types: ClassVar = {"stock": list, "kinds": dict, "openings": dict, "cells": list}

    def __init__(self, weights: Weights, options: dict[str, Any]) -> None:
        super().__init__(weights, options)
        self.inventory, self.beam = (
            Inventory(options["stock"], options["kinds"], options["openings"]),
            BeamEngine(weights, {}),
        )
        cells = [(upos, xpos, feats) for upos, xpos, feats in options["cells"]]
        self.lemmas = Lazy[tuple[Inflector, Language], Lemmas](lambda parts: Lemmas(cells, *parts))

    @staticmethod
    def options_for(trees: Sequence[Tree]) -> dict[str, Any]:
        inventory = Inventory.learn(trees)
        return {
            "stock": inventory.forms,
            "kinds": inventory.kinds,
            "openings": inventory.openings,
            "cells": usual_cells(trees),
        }

    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        self.beam.learn(learner, bag, gold)

    def learn_example(self, learner: Learner, words: Sequence[Word], bag: Bag, gold: Gold) -> None:
        """Train on the sentence with its function words optional, and the rest of the inventory as distractors."""
        random, heads = Random(learner.time), {word.head for word in words}
        spare = [
            (label or "").partition(":")[0] in ADDED_LABELS and number not in heads and random.random() > GIVEN
            for number, label in enumerate(gold.labels, 1)
        ]
        if len(words) > MAX_LENGTH or all(spare):
            return
        words = [with_cased_choices(word) for word in words]
        left = self.inventory.offer([word for word, is_spare in zip(words, spare, strict=True) if not is_spare])
        for index in compress(range(len(words)), spare):
            if (added := Word(words[index].form.lower(), optional=True)) in left:
                words[index] = added
                left.remove(added)
        self.learn(learner, bag.alike([*words, *left]), gold)


def with_cased_choices(word: Word) -> Word:
    """The word with its choices capitalised like its form, which may have lost a capital."""
    choices = [cased_like(form.lower(), word.form) for form in spellings(word)]
    return replace(word, choices=choices) if word.choices else word
