"""What every engine offers: an encoded sentence and a budget in, ranked orders out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from .._bag import Bag
from .._weights import Learner, Weights
from ..budget import Budget
from ..model import Part
from ..scrambling import Setting
from ..sentence import AppliedRule
from ..treebank import Gold


class Result(NamedTuple):
    score: float
    order: list[int]  # indices into the input
    tags: list[int] | None = None  # in surface order like the heads, from an engine that builds a tree
    heads: list[int] | None = None  # from 1; 0 is the root
    fallback: bool = False
    rules: Callable[[], tuple[AppliedRule, ...]] = tuple


class Component(ABC):
    """A part of the model."""

    name: ClassVar[str]

    @abstractmethod
    def pack(self) -> Part: ...

    @classmethod
    @abstractmethod
    def unpack(cls, part: Part) -> Self: ...


class Weighted(Component):
    """A component with weights that are trained in epochs."""

    templates: ClassVar[str]  # names the feature set; a model trained with another cannot be used
    table_bits: ClassVar[int]  # the most weights worth having, as a power of two
    epochs: ClassVar[int]
    settings: ClassVar[Sequence[Setting]]  # the mix to train on
    dropout: ClassVar[float] = 0  # the share of features that each example is learnt without
    pretrains: ClassVar[bool] = False  # whether it first learns from the plain text, as the analyser parses it
    lifts_arcs: ClassVar[bool] = True  # whether the heads given in training are those of the projective tree
    jackknifed: ClassVar[bool] = True  # whether it trains with a Language that has not seen the sentence

    def __init__(self, weights: Weights, options: dict[str, Any]) -> None:
        self.weights, self.options = weights, options

    @abstractmethod
    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        """Train on one example, whose input order is the right one."""

    def pack(self) -> Part:
        return Part({"templates": self.templates, "options": self.options}, self.weights.pack())

    @classmethod
    def unpack(cls, part: Part) -> Self:
        if part.settings["templates"] != cls.templates:
            raise ValueError(f"{cls.name} has unknown feature templates {part.settings['templates']!r}")
        return cls(Weights(**part.arrays), dict(part.settings["options"]))


class Engine(Component):
    needs_tree: ClassVar[bool] = False
    repeats_texts: ClassVar[bool] = False  # whether equal texts can crowd others out of its n-best search
    crosses_arcs: ClassVar[bool] = False

    @abstractmethod
    def search(self, bag: Bag, budget: Budget, count: int) -> list[Result]:
        """Up to `count` orders, best first; at least one."""

    @abstractmethod
    def score(self, bag: Bag, budget: Budget) -> float:
        """The score of the input's own order, in which given arcs cross only if the engine allows it."""
