"""The likeliest moves in a short sentence, and how much likelier each makes it."""

import math
from collections.abc import Sequence
from typing import TypeVar

from linearize.core.budget import Budget, Steps
from linearize.core.sentence import Word
from linearize.encoding._bag import Bag
from linearize.encoding.task import Result, Task
from linearize.engines.beam._neighbours import Neighbours
from linearize.model.model import Model
from linearize.model.parts import BEAM
from linearize.pipeline.scorers import network_for
from linearize.scoring.scorer import rescored

T = TypeVar("T")
Swap = tuple[int, int, int]  # (a, b, c): the runs [a:b] and [b:c] change places

TRIES = 40  # moves that the engine scores in full
SHORTLIST = 10  # of those, the most that the network scores
MIN_GAIN = -8  # a gain, by the engine alone
THRESHOLD = 16  # behind the engine's best move


def swapped(items: list[T], swap: Swap) -> list[T]:
    a, b, c = swap
    return items[:a] + items[b:c] + items[a:b] + items[c:]


class TextWindow:
    """A few dozen words at most, known by their forms alone: tags and arcs from a faulty sentence would mislead."""

    def __init__(self, model: Model, words: Sequence[Word], budget: Budget) -> None:
        words = [Word(word.form, phrase_head=word.phrase_head) for word in words]
        bag = Bag(words, model.language)
        task = Task(words, bag, budget, {}, model.tuning)
        self.task = task._replace(scorers=network_for(model, BEAM.name, task))
        self.neighbours = Neighbours(bag, model[BEAM].weights)

    def moves(self, order: list[int], first: int, last: int) -> Steps[list[tuple[float, Swap]]]:
        """The best moves within order[first:last], with the log odds of each against staying."""
        task, tuning = self.task, self.task.tuning
        self.neighbours.aim(order, first, last, TRIES)
        yield from task.budget.spend(self.neighbours)
        if not (shortlist := self.shortlist(order)):
            return []
        staying, *moved = yield from rescored(task, [Result(self.neighbours.staying, order), *shortlist.values()])
        # The engine and the network tell much the same, so their scores are averaged.
        nats = tuning.correction_nats / (1 + sum(each.weight for each in task.scorers) / tuning.correction_equal_say)
        cost, run_cost = tuning.correction_move_cost + 2 * math.log(len(order)), tuning.correction_run_cost
        return [
            (nats * (result.score - staying.score) - cost - run_cost * (min(b - a, c - b) > 1), (a, b, c))
            for result, (a, b, c) in zip(moved, shortlist, strict=True)
        ]

    def shortlist(self, order: list[int]) -> dict[Swap, Result]:
        """The engine's best moves, each to a text of its own."""
        found = sorted(self.neighbours.moves_found(), reverse=True)
        forms = [self.task.words[index].form for index in order]
        texts, kept = [forms], dict[Swap, Result]()
        for gain, swap, score in found:
            if gain < max(MIN_GAIN, found[0][0] - THRESHOLD) or len(kept) == SHORTLIST:
                break
            if (text := swapped(forms, swap)) not in texts:
                texts.append(text)
                kept[swap] = Result(score, swapped(order, swap))
        return kept
