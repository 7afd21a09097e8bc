"""The likeliest moves in a short sentence, and how much likelier each makes it."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from linearize.core.budget import Budget, Steps
from linearize.core.sentence import Word
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.beam._neighbours import Neighbours
from linearize.model.model import Model
from linearize.model.parts import BEAM, CORRECTOR, PARSER
from linearize.pipeline.scorers import network_for
from linearize.scoring._classifier import rank
from linearize.scoring._weights import Weights
from linearize.scoring.scorer import rescored
from .corrector import Kinds, Swap

T = TypeVar("T")

TRIES = 40  # moves that the engine scores in full
SHORTLIST = 8  # of those, the most that the network scores
MIN_GAIN = -14  # by the engine
MIN_ODDS, THRESHOLD = -7, 8  # nats before the network is asked: against staying, and behind the best move


class Candidate(NamedTuple):
    swap: Swap
    gain: float  # in the engine's score
    logodds: float | None = None  # by the network


def swapped(items: list[T], swap: Swap) -> list[T]:
    a, b, c = swap
    return items[:a] + items[b:c] + items[a:b] + items[c:]


class TextWindow:
    """A few dozen words at most, known by their forms alone: given tags and arcs may be those of another order."""

    def __init__(self, model: Model, words: Sequence[Word], budget: Budget) -> None:
        words = [Word(word.form, phrase_head=word.phrase_head) for word in words]
        self.model, bag = model, Bag(words, model.language)
        task = Task(words, bag, budget, {}, model.tuning)
        self.task = task._replace(scorers=network_for(model, BEAM.name, task))
        self.neighbours = Neighbours(bag, model[BEAM].weights)

    def moves(self, order: list[int], first: int, last: int) -> Steps[list[tuple[float, Swap]]]:
        """The best moves within order[first:last], with the log odds of each against staying."""
        weights = self.model[CORRECTOR].weights if CORRECTOR in self.model else None
        found, kinds = (yield from self.candidates(order, first, last)), self.kinds(order) if weights else None
        found = [each for each in found if not (kinds and kinds.undoes_inversion(each.swap))]
        odds = self.odds(found, kinds, weights)
        if self.task.scorers and (found := shortlist(found, odds)):
            found = yield from self.with_network(order, found)
            odds = self.odds(found, kinds, weights)
        return [(each, candidate.swap) for each, candidate in zip(odds, found, strict=False)]

    def kinds(self, order: list[int]) -> Kinds:
        words, language = [self.task.words[index] for index in order], self.model.language
        return Kinds(self.model[PARSER].tagged(words, language), language)

    def candidates(self, order: list[int], first: int, last: int) -> Steps[list[Candidate]]:
        """The engine's best moves, each to a text of its own."""
        self.neighbours.aim(order, first, last, TRIES)
        yield from self.task.budget.spend(self.neighbours)
        forms = [self.task.words[index].form for index in order]
        kept: dict[tuple[str, ...], Candidate | None] = {tuple(forms): None}
        for gain, swap, score in sorted(self.neighbours.moves_found(), reverse=True):
            if gain >= MIN_GAIN:
                kept.setdefault(tuple(swapped(forms, swap)), Candidate(swap, score - self.neighbours.staying))
        return [each for each in kept.values() if each]

    def with_network(self, order: list[int], found: list[Candidate]) -> Steps[list[Candidate]]:
        orders = [order, *(swapped(order, each.swap) for each in found)]
        staying, *moved = [
            each.logprob or 0 for each in (yield from rescored(self.task, [Result(0, o) for o in orders]))
        ]
        return [each._replace(logodds=logprob - staying) for each, logprob in zip(found, moved, strict=True)]

    def odds(self, found: list[Candidate], kinds: Kinds | None, weights: Weights | None) -> list[float]:
        if not (found and kinds and weights):
            return [self.lead(each) for each in found]
        staying, *moved = rank(weights, *self.choice(found, kinds))
        return [each - staying - self.task.tuning.correction_caution for each in moved]

    def choice(self, found: list[Candidate], kinds: Kinds) -> tuple[list[bytes], str, list[float]]:
        """Between staying and each move, as the corrector ranks it. It has weights for each stage."""
        stage = "engine" if found[0].logodds is None else "network"
        return [b"", *(kinds.of(*each) for each in found)], stage, [0, *map(self.lead, found)]

    def lead(self, candidate: Candidate) -> float:
        """The odds of a move of any kind. The engine and the network tell much the same, so they are averaged."""
        ((a, b, c), gain, logodds), tuning = candidate, self.task.tuning
        weight = 0 if logodds is None else self.task.scorers[0].weight
        nats = tuning.correction_nats * (gain + weight * (logodds or 0)) / (1 + weight / tuning.correction_equal_say)
        cost = tuning.correction_move_cost + 2 * math.log(self.task.bag.length)
        return nats - cost - tuning.correction_run_cost * (min(b - a, c - b) > 1)


def shortlist(found: list[Candidate], odds: list[float]) -> list[Candidate]:
    floor = max(MIN_ODDS, max(odds, default=0) - THRESHOLD)
    best = sorted(zip(odds, found, strict=True), key=lambda pair: -pair[0])[:SHORTLIST]
    return [candidate for each, candidate in best if each >= floor]
