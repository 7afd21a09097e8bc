"""What every engine offers: an encoded sentence and a budget in, ranked orders out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

from .._bag import Bag
from .._weights import Learner, Weights
from ..budget import Budget
from ..model import Part


class Result(NamedTuple):
    score: float
    order: list[int]  # indices into the input
    tags: list[int]  # in surface order, like the heads
    heads: list[int]  # from 1; 0 is the root
    fallback: bool = False


class Setting(NamedTuple):
    """How much of a gold tree a training example shows."""

    tags: float
    heads: float
    labels: bool = False


class Gold(NamedTuple):
    """The analysis of a training example, whose input order is the right one."""

    tags: list[int]
    heads: list[int]


class Engine(ABC):
    name: ClassVar[str]
    templates: ClassVar[str]  # names the feature set; a model trained with another cannot be used
    table_bits: ClassVar[int]  # the most weights worth having, as a power of two
    epochs: ClassVar[int]
    settings: ClassVar[Sequence[Setting]]  # the mix to train on

    def __init__(self, weights: Weights, options: dict[str, Any]) -> None:
        self.weights, self.options = weights, options

    @abstractmethod
    def search(self, bag: Bag, budget: Budget, count: int) -> list[Result]:
        """Up to `count` orders with distinct texts, best first; at least one."""

    @abstractmethod
    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        """Train on one example."""

    def pack(self) -> Part:
        return Part({"templates": self.templates, "options": self.options}, self.weights.pack())

    @classmethod
    def unpack(cls, part: Part) -> Self:
        if part.settings["templates"] != cls.templates:
            raise ValueError(f"{cls.name} has unknown feature templates {part.settings['templates']!r}")
        return cls(Weights(**part.arrays), dict(part.settings["options"]))
