"""Drawing orders by their probability."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from random import Random
from typing import ClassVar

from linearize.core.budget import OutOfTime, Steps
from linearize.core.lazy import clock
from linearize.core.sentence import Word
from linearize.core.steps import immediately
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.scoring.network._draws import Draws
from linearize.scoring.network.scorer import NetworkScorer
from .base import Refusal, refuse_constraints

BATCH, TIMED_BATCH = 64, 4  # the network's draws per batch, without and with a timeout


class Sampler(ABC):
    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None: ...

    @abstractmethod
    def sample(self, task: Task, count: int) -> Steps[list[Result]]:
        """`count` independent draws, scored by their log probability; or those that there is time for."""


class StepwiseSampler(Sampler):
    """A sampler that draws in Python and checks the clock between draws."""

    @abstractmethod
    def draws(self, task: Task, count: int, random: Random) -> Iterator[Result | None]:
        """Yield at least `count` independent draws with log probabilities. None lets the caller check the clock."""

    def sample(self, task: Task, count: int) -> Steps[list[Result]]:
        results: list[Result] = []
        for draw in self.draws(task, count, chance_for(task)):
            results += [draw] if draw else []
            if task.budget.stop.is_set():
                raise CancelledError
            if len(results) >= count or (results and clock() > task.budget.deadline):
                break
            if task.budget.is_overdue():
                raise OutOfTime
        return (yield from immediately(results))  # As a generator, it raises where the job expects a search to.


def chance_for(task: Task) -> Random:
    """A generator seeded by the seed and the bag alone, not by the input's order or by earlier sentences."""
    return Random(repr((task.options.get("seed", 0), [(head, form) for head, _, _, form, *_ in task.bag.outline()])))


class NetworkSampler(Sampler):
    """Samples from the network alone, which defines a distribution over the orders of a bag."""

    name = NetworkScorer.name

    def __init__(self, network: NetworkScorer) -> None:
        self.network = network

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        if bag.fragments == bag.length:
            return refuse_constraints(cls.name, words)
        index = min(source for source, (head, *_) in zip(bag.sources, bag.outline(), strict=True) if head >= 0)
        return index, "has a head; give a bag without heads, or a full tree without choices or optional words"

    def sample(self, task: Task, count: int) -> Steps[list[Result]]:
        bag, forms, batch = task.bag, task.bag.forms(), BATCH if task.budget.timeout is None else TIMED_BATCH
        random, results = chance_for(task), list[Result]()
        for done in range(0, count, batch):
            chances = [[random.random() for _ in range(bag.length + 1)] for _ in range(min(batch, count - done))]
            draws = Draws(self.network.incremental_scorer(task, 1), bag, chances)
            if not (yield from (task.budget if results else task.budget.with_grace()).spend(draws)):
                break
            for logprob, path in draws.results():
                results.append(Result(logprob, [forms[form][0] for form in path], [forms[form][1] for form in path]))
        if not results:
            raise OutOfTime
        return results
