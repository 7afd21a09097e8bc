"""Projective orders of a full tree that need no training: a random one, and one with the shortest arcs."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from random import Random

from linearize.core.budget import Steps
from linearize.core.sentence import Word
from linearize.core.steps import immediately
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from .base import Orderer, Refusal, refuse_constraints, refuse_partial_trees
from .sampling import StepwiseSampler

Families = Mapping[int, Sequence[int]]  # by head token: it and its dependents, in order
DRAWS_PER_ORDER = 8  # draws per entry of an n-best list, since duplicates do not count


class Baseline(Orderer):
    """An untrained orderer, which ignores scorers."""

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        return refuse_constraints(cls.name, words) or refuse_partial_trees(cls.name, words, bag)

    def order(self, task: Task, count: int) -> Steps[list[Result]]:
        return self.search(task, count)

    def appraise(self, task: Task) -> Steps[float]:
        return self.score(task) if task.bag.is_nested() else immediately(-math.inf)


class RandomEngine(Baseline, StepwiseSampler):
    """Every order that `lin` allows is equally likely, and the score is its log probability."""

    name = "random"

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        return self.sample(task, 1 if count == 1 else DRAWS_PER_ORDER * count)

    def draws(self, task: Task, count: int, random: Random) -> Iterator[Result]:
        families, chains, sources, score = members(task.bag), marked(task.bag), task.bag.sources, log_chance(task.bag)
        while True:
            shuffled = {head: random.sample(family, len(family)) for head, family in families.items()}
            for head, chain in chains.items():
                fixed, turns = set(chain), iter(chain)
                shuffled[head] = [next(turns) if token in fixed else token for token in shuffled[head]]
            yield Result(score, [sources[token] for token in flatten(shuffled)])

    def score(self, task: Task) -> Steps[float]:
        return immediately(log_chance(task.bag))


class ShortestEngine(Baseline):
    """The score is minus the total length of the arcs.

    A subtree lengthens each arc that passes over it. So the largest goes outermost on the side that faces away from
    the head's own head, and the others follow inwards on alternate sides.
    """

    name = "shortest"

    @classmethod
    def refusal(cls, words: Sequence[Word], bag: Bag) -> Refusal | None:
        if (refusal := super().refusal(words, bag)) or not bag.pairs:
            return refusal
        index = next(index for index, word in enumerate(words) if word.lin and word.head)
        return index, f"is marked with lin, which the {cls.name} engine does not obey; remove it"

    def search(self, task: Task, count: int) -> Steps[list[Result]]:
        sizes, sources = [size for _, _, size, *_ in task.bag.outline()], task.bag.sources
        families, before_head = {}, set[int]()
        for head, (_, *dependents) in members(task.bag).items():
            roots = [token for token in dependents if task.words[sources[token]].head == 0]  # which no arc reaches
            ranked = sorted(set(dependents).difference(roots), key=lambda token: (-sizes[token], token))
            away, facing = ranked[::2], ranked[1::2]
            left, right = (away, facing) if head in before_head else (facing, away)
            families[head] = [*left, head, *reversed(right), *roots]
            before_head.update(left)
        order = [sources[token] for token in flatten(families)]
        return immediately([Result(float(-total_length(task.words, order)), order)])

    def score(self, task: Task) -> Steps[float]:
        return immediately(float(-total_length(task.words, range(len(task.words)))))


def log_chance(bag: Bag) -> float:
    fixed, all_orders = (
        math.fsum(math.lgamma(len(family) + 1) for family in families.values())
        for families in (marked(bag), members(bag))
    )
    return fixed - all_orders


def members(bag: Bag) -> dict[int, list[int]]:
    """Each head, followed by its dependents. Heads come before their dependents' families."""
    families: dict[int, list[int]] = {}
    for token, (head, *_) in enumerate(bag.outline()):
        if head >= 0:
            families.setdefault(head, [head]).append(token)
    return families


def marked(bag: Bag) -> dict[int, list[int]]:
    """For each head with `lin` marks, list it and its marked dependents in the order that the marks fix."""
    sorters: dict[int, TopologicalSorter[int]] = defaultdict(TopologicalSorter)
    for head, first, second in bag.pairs:
        sorters[head].add(second, first)
    return {head: list(sorter.static_order()) for head, sorter in sorters.items()}


def flatten(families: Families) -> Iterator[int]:
    unopened, stack = dict(families), [0]
    while stack:
        if (token := stack.pop()) in unopened:
            stack += reversed(unopened.pop(token))
        else:
            yield token


def total_length(words: Sequence[Word], order: Sequence[int]) -> int:
    places = {index: place for place, index in enumerate(order)}
    return sum(abs(places[index] - places[word.head - 1]) for index, word in enumerate(words) if word.head)
