"""The part of a model that completes trees, and its training."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from random import Random
from typing import Self

from linearize.language._language import Language
from linearize.scoring._weights import Learner, Weights
from linearize.scoring.linear import Linear
from linearize.storage.model_file import Part, as_array
from linearize.treebank.trees import MAX_SAMPLE, Tree
from ._features import learn
from .choices import Choices, ClauseRule, Key
from .deep import deep_tree
from .examples import Instance, content_tree
from .nodes import DraftNode, Outcome
from .oracle import Oracle, gap_lessons
from .punctuation import GAP
from .vocabulary import Vocabulary
from .walk import decide

EPOCHS, MAX_BITS = 4, 21


class Completer(Linear):
    name = "completer"
    templates = "slots/1"

    def __init__(self, vocabulary: Vocabulary, choices: Choices, weights: Weights) -> None:
        self.vocabulary, self.choices, self.weights = vocabulary, choices, weights

    def pack(self) -> Part:
        return self.pack_with({}, {"tables": as_array([asdict(self.vocabulary), self.choices.pack()])})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        vocabulary, choices = json.loads(part.arrays["tables"].tobytes())
        return cls(Vocabulary.unpack(vocabulary), Choices.unpack(choices), cls.unpack_weights(part))

    @classmethod
    def train(
        cls,
        trees: Sequence[Tree],
        deep: Sequence[Instance],
        vocabulary: Vocabulary,
        rules: Iterable[ClauseRule],
        language: Language,
        seed: int,
    ) -> Self:
        """Train a completer. If no `deep` examples are given, they are derived from the trees."""
        random = Random(seed)
        trees = random.sample(trees, min(len(trees), MAX_SAMPLE))
        examples = [content_tree(tree, vocabulary, random) for tree in trees]
        examples += deep or [deep_tree(tree, vocabulary) for tree in trees]
        gaps = [gap for tree in trees for gap in gap_lessons(tree, language)]
        seen = Counter((GAP, key, right) for key, _, right in gaps)

        def count(oracle: Oracle, slot: str, node: DraftNode, key: Key, right: Outcome) -> None:
            seen[slot, key, right] += 1

        for example in examples:
            decide(Oracle(example, vocabulary, language, count))
        choices = Choices.learn(seen, rules)
        cases = [(features, *case) for key, features, right in gaps if (case := choices.case(GAP, key, right))]

        def record(oracle: Oracle, slot: str, node: DraftNode, key: Key, right: Outcome) -> None:
            if case := choices.case(slot, key, right):
                cases.append((oracle.features(slot, node, key), *case))

        for example in examples:
            decide(Oracle(example, vocabulary, language, record))
        learner = Learner(min(MAX_BITS, 4 + len(cases).bit_length()))
        for _ in range(EPOCHS):
            random.shuffle(cases)
            for features, allowed, number in cases:
                learn(learner, features, allowed, number)
        return cls(vocabulary, choices, Weights.quantize(learner.averaged(), cls.version))
