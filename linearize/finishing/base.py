"""The base of the inflector and the detokenizer: both have tables and a classifier that decides from context."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, Self

from linearize.scoring._classifier import classify
from linearize.scoring._weights import Learner, Weights
from linearize.scoring.linear import Linear
from linearize.storage.model_file import Part, as_array

MAX_BITS = 18
EPOCHS = 4


class Example(NamedTuple):
    features: bytes
    outcomes: Sequence[str]
    right: str


class Finisher(Linear):
    def __init__(self, tables: Any, weights: Weights) -> None:
        self.tables, self.weights = tables, weights

    def pack(self) -> Part:
        return self.pack_with({}, {"tables": as_array(self.tables)})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        return cls(json.loads(part.arrays["tables"].tobytes()), cls.unpack_weights(part))


def fit(examples: Sequence[Example], version: int) -> Weights:
    learner, random = Learner(min(MAX_BITS, 12 + len(examples).bit_length() // 2)), Random(0)
    for _ in range(EPOCHS):
        for example in random.sample(examples, len(examples)):
            classify(learner, *example)
            learner.tick()
    return Weights.quantize(learner.averaged(), version)
