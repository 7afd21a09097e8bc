"""The interface of every engine, which takes a task and returns ranked orders."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from linearize.core._windows import first_constrained
from linearize.core.budget import MAX_WIDTH, Steps
from linearize.core.sentence import Word
from linearize.core.steps import immediately
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.scoring._weights import Learner, Weights
from linearize.scoring.linear import Linear
from linearize.scoring.scorer import rerank, rescored
from linearize.storage.model_file import Component, Part
from linearize.treebank.scrambling import Setting
from linearize.treebank.trees import Gold

Refusal = tuple[int, str]  # the index of a word that keeps an engine from ordering the sentence, and why
MAX_WIDENING = 8


class Orderer(ABC):
    name: ClassVar[str]

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        return None

    @abstractmethod
    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        """Up to `count` orders by its own scores, best first; at least one."""

    def order(self, task: Task, count: int) -> Steps[list[Result]]:
        """Like search(), with the scores of the task's scorers added. It may return more than `count` orders."""
        return rerank(self.search, task, count) if task.scorers else self.search(task, count)

    @abstractmethod
    def score(self, task: Task) -> Steps[float]:
        """Its own score of the input's order; minus infinity if it cannot produce that."""

    def appraise(self, task: Task) -> Steps[float]:
        """Like score(), with the scores of the task's scorers added."""
        given = Result((yield from self.score(task)), list(range(len(task.words))))
        return given.score if given.score == -math.inf else (yield from rescored(task, [given]))[0].score

    def shares(self, task: Task) -> Steps[list[float]]:
        """What each word of the input's order, and the end, adds to the score. The default uses the n-gram model."""
        return immediately(task.bag.ngram_shares())


class Engine(Orderer, Component):
    """An orderer that is trained, and is a part of a model."""


def refuse_partial_trees(engine: str, words: Sequence[Word], bag: Bag) -> Refusal | None:
    if bag.fragments > 1:
        index = max(index for index, word in enumerate(words) if word.head is None)
        return index, f"has no head, and the {engine} engine needs a full tree; give all heads"
    if bag.has_alternatives:
        index = next(index for index, word in enumerate(words) if word.optional or len(word.choices or ()) > 1)
        return index, f"is optional or has choices, which the {engine} engine does not take; settle it"
    return refuse_unpaired(engine, bag)


def refuse_unpaired(engine: str, bag: Bag) -> Refusal | None:
    """Refuse constraints that `bag.pairs` cannot express, for an engine that reads only those pairs."""
    if bag.unpaired is None:
        return None
    token, cause = bag.unpaired
    return bag.sources[token], f"{cause}, which the {engine} engine does not take; change that"


def refuse_constraints(engine: str, words: Sequence[Word]) -> Refusal | None:
    if (index := first_constrained(words)) is None:
        return None
    return index, f"has `position` or `before`, which the {engine} engine does not obey; remove it"


def fill_list(order: Callable[[Task, int], Steps[list[Result]]], task: Task, count: int) -> Steps[list[Result]]:
    """Fill an n-best list that duplicate texts have shortened, by asking for more while that brings new texts."""
    results, asked, found = (yield from order(task, count)), count, 0
    while count > 1 and task.budget.timeout is None:
        texts = len({tuple(task.spell(result, task.words)) for result in results})
        asked = max(asked, len(results)) * min(2 * count // texts, MAX_WIDENING)
        if not found < texts < count or asked > MAX_WIDTH:
            break
        results, found = (yield from order(task, asked)), texts
    return results


class Curriculum(NamedTuple):
    epochs: int
    settings: Sequence[Setting]  # the mix to train on
    dropout: float = 0  # the share of features that is dropped from each example
    pretrained_epochs: int = 0  # epochs of pretraining on plain text, as the parser parses it
    lifted: bool = True  # whether the heads given in training are those of the projective tree
    table_bits: int = 22  # the most bits in a weight's index; a weight takes one byte


class Trainable(Linear):
    """A component that learns from trees, in epochs."""

    title: ClassVar[str | None] = None  # This is shown to users in place of the name in model files.
    curriculum: ClassVar[Curriculum]
    option_types: ClassVar[dict[str, Callable[[Any], Any]]] = {}  # the options of `train` it keeps, with validators

    def __init__(self, weights: Weights, options: dict[str, Any]) -> None:
        self.weights, self.options = weights, options

    @property
    def jackknifed(self) -> bool:
        """Whether it trains with a Language that has not seen the sentence."""
        return True

    @abstractmethod
    def learn(self, learner: Learner, bag: Bag, gold: Gold) -> None:
        """Train on one example, whose input is the right sentence and then any distractors."""

    def learn_example(self, learner: Learner, words: Sequence[Word], bag: Bag, gold: Gold) -> None:
        """Like learn(), for a treebank sentence, which unlike parsed text may have crossing arcs."""
        self.learn(learner, bag, gold)

    def pack(self) -> Part:
        return self.pack_with({"options": self.options}, {})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        weights, options = cls.unpack_weights(part), part.settings["options"]
        return cls(weights, {name: kind(options[name]) for name, kind in cls.option_types.items()})
