"""The job of `correct`: it makes the best move of a few words, again and again, while that gains enough."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from linearize.core._windows import meets_constraints
from linearize.core.budget import Steps
from linearize.core.errors import InputError
from linearize.core.sentence import Id, Sentence, Word, error_at, reordered
from linearize.model.model import Model
from linearize.model.parts import BEAM
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item
from .window import Swap, TextWindow, swapped

MARGIN = 1.0  # nats
MAX_MOVES = 4  # in a window
WINDOW, STRIDE = 40, 20  # A longer sentence is taken in overlapping windows, so time grows with its length alone.
CONTEXT = 3  # words that stay in place where a window is cut off


@dataclass(frozen=True, kw_only=True)
class Move:
    """The first of the `words` goes from the place `source` to `target`, and the others follow it.

    Places count from 1, in the sentence as the earlier moves left it. A `margin` of `gain` would have stopped the move.
    """

    words: tuple[str, ...]
    source: int
    target: int
    gain: float


@dataclass(frozen=True, kw_only=True)
class Correction:
    """Without `moves`, `text` is the sentence as it came. The `words` are in their new order, with all that was given.

    `error` says why a sentence was skipped, and then there are no words, and `text` is any line that was given.
    """

    text: str
    moves: tuple[Move, ...]
    words: tuple[Word, ...]
    id: Id
    error: str | None = None
    given: Sentence = field(repr=False, compare=False)


class CorrectJob(Job[Correction]):
    def __init__(self, model: Model, margin: float | None = None) -> None:
        if margin is not None and not (isinstance(margin, int | float) and margin >= 0):
            raise ValueError(f"margin must be a number from 0 up, not {margin!r}")
        super().__init__(model, {"engine": BEAM.name})
        self.margin = MARGIN if margin is None else margin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.margin)

    def skipped(self, error: InputError, given: Sentence) -> Correction:
        return Correction(text=given.markup.line or "", moves=(), words=(), id=given.id, error=str(error), given=given)

    def answer(self, item: Item) -> Steps[Correction]:
        sentence, given = item.sentence, item.typed_words or item.sentence.words
        order, moves = list(range(len(given))), list[Move]()
        if not meets_constraints(sentence.rows, order):
            cause = "the words are not in an order that meets their constraints, and `correct` moves only a few"
            raise error_at(sentence, 0, f"{cause}; use `order`, or remove the constraints")
        for start in () if item.is_foreign else list_windows(len(order)):
            for swap, gain in (yield from self.improve(item, order, start)):
                moves.append(as_move([given[index].form for index in order], swap, gain))
                order = swapped(order, swap)
        moved = zip(reordered(given, order), order, strict=True)
        words = tuple(replace(word, input_id=index + 1) for word, index in moved)
        return Correction(text=self.text(item, order), moves=tuple(moves), words=words, id=sentence.id, given=sentence)

    def improve(self, item: Item, order: list[int], start: int) -> Steps[list[tuple[Swap, float]]]:
        """The moves for the window that begins at `start`, each with its gain."""
        indices, words = order[start : start + WINDOW], item.sentence.words
        window, size = TextWindow(self.model, [words[index] for index in indices], item.budget), len(indices)
        first, last = CONTEXT if start else 0, size - CONTEXT if start + size < len(order) else size
        chances = math.log(len(order) / size)  # The longer the sentence, the more moves look good by chance.
        visited, made = [list(range(size))], list[tuple[Swap, float]]()

        def is_allowed(local: list[int]) -> bool:
            whole = order[:start] + [indices[place] for place in local] + order[start + size :]
            return local not in visited and meets_constraints(words, whole)

        while len(made) < MAX_MOVES:
            cost, now = chances + self.model.tuning.correction_further_cost * bool(made), visited[-1]
            offers = yield from window.moves(now, first, last)
            offers = [(odds - cost, swap) for odds, swap in offers]
            good = [(gain, swap) for gain, swap in offers if gain > self.margin and is_allowed(swapped(now, swap))]
            if not good:
                break
            gain, (a, b, c) = max(good)
            visited.append(swapped(now, (a, b, c)))
            made.append(((start + a, start + b, start + c), gain))
        return made

    def text(self, item: Item, order: list[int]) -> str:
        """In the input's order, it is the line as it came."""
        line = item.split.line if item.split else item.sentence.markup.line
        if line is not None and order == sorted(order):
            return line
        if item.split:
            return self.model.splitter.respace(item.split, order)
        has_phrases = "\t" in (line or "").strip()
        return ("\t" if has_phrases else " ").join(item.sentence.words[index].form for index in order)


def list_windows(length: int) -> list[int]:
    """Where each begins."""
    last = max(length - WINDOW, 0)
    return [*range(0, last, STRIDE), last] if length > 1 else []


def as_move(forms: list[str], swap: Swap, gain: float) -> Move:
    """Of two runs that change places, the shorter is said to move."""
    a, b, c = swap
    start, end, target = (a, b, a + c - b) if b - a <= c - b else (b, c, a)
    return Move(words=tuple(forms[start:end]), source=start + 1, target=target + 1, gain=gain)
