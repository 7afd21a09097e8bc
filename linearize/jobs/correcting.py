"""The job of `correct`: it makes the best move of a few words, again and again, while that gains enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from linearize.core._windows import meets_constraints
from linearize.core.budget import Steps
from linearize.core.errors import InputError
from linearize.core.sentence import Id, Sentence, Word, error_at, reordered
from linearize.core.writing import STOPS
from linearize.correction.capitals import move_capital, without_opening_capital
from linearize.correction.corrector import Swap
from linearize.correction.window import TextWindow, swapped
from linearize.model.model import Model
from linearize.model.parts import BEAM
from linearize.pipeline.job import Job
from linearize.pipeline.prepare import Item

if TYPE_CHECKING:
    from linearize.finishing.splitter import Split

MARGIN = 1.0  # nats
MAX_MOVES = 4  # in a window
WINDOW, STRIDE = 40, 20  # A longer sentence is taken in overlapping windows, so time grows with its length alone.
CONTEXT = 3  # words that stay in place where a window is cut off


@dataclass(frozen=True, kw_only=True)
class Move:
    """The first of the `words` goes from the place `source` to `target`, and the others follow it.

    Places count from 1, in the sentence as the earlier moves left it. A `margin` of `gain` would have stopped the move.
    `confidence` is the probability that this move is the right one, against all others and against none.
    """

    words: tuple[str, ...]
    source: int
    target: int
    gain: float
    confidence: float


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
        sentences = item.split.sentences() if item.split else [range(len(order))]
        words = [
            word
            for each in sentences
            for word in without_opening_capital(sentence.words[each.start : each.stop], self.model)
        ]
        for each in () if item.is_foreign else sentences:
            for window in list_windows(each):
                for swap, gain, confidence in (yield from self.improve(item, words, order, each, window)):
                    moves.append(as_move([given[index].form for index in order], swap, gain, confidence))
                    order = swapped(order, swap)
        forms = [word.form for word in given]
        for start in (each.start for each in sentences if each and words[each.start] != sentence.words[each.start]):
            move_capital(forms, start, order[start])
        moved = zip(reordered(given, order), order, strict=True)
        final = tuple(replace(word, form=forms[index], input_id=index + 1) for word, index in moved)
        return Correction(
            text=self.text(item, order, forms), moves=tuple(moves), words=final, id=sentence.id, given=sentence
        )

    def improve(
        self, item: Item, words: Sequence[Word], order: list[int], sentence: range, places: range
    ) -> Steps[list[tuple[Swap, float, float]]]:
        """The moves for the window of the sentence that has those places, each with its gain and its confidence."""
        start, size, indices = places.start, len(places), order[places.start : places.stop]
        window = TextWindow(self.model, [words[index] for index in indices], item.budget)
        first, last = CONTEXT * (start > sentence.start), size - CONTEXT * (places.stop < sentence.stop)
        chances = math.log(len(sentence) / size)  # The longer the sentence, the more moves look good by chance.
        visited, made = [list(range(size))], list[tuple[Swap, float, float]]()

        def is_allowed(local: list[int]) -> bool:
            whole = order[:start] + [indices[place] for place in local] + order[start + size :]
            return local not in visited and meets_constraints(words, whole) and keeps_joints(item.split, whole)

        while len(made) < MAX_MOVES:
            cost, now = chances + self.model.tuning.correction_further_cost * bool(made), visited[-1]
            offers = yield from window.moves(now, first, last)
            offers = [(odds - cost, swap) for odds, swap in offers]
            good = [(gain, swap) for gain, swap in offers if gain > self.margin and is_allowed(swapped(now, swap))]
            if not good:
                break
            gain, (a, b, c) = max(good)
            visited.append(swapped(now, (a, b, c)))
            rivals = math.exp(-gain) + sum(math.exp(min(odds - gain, 0)) for odds, _ in offers)
            made.append(((start + a, start + b, start + c), gain, 1 / rivals))
        return made

    def text(self, item: Item, order: list[int], forms: Sequence[str]) -> str:
        """In the input's order, it is the line as it came."""
        line = item.split.line if item.split else item.sentence.markup.line
        if line is not None and order == sorted(order):
            return line
        if item.split:
            return self.model.splitter.respace(item.split, order, forms)
        has_phrases = "\t" in (line or "").strip()
        return ("\t" if has_phrases else " ").join(forms[index] for index in order)


def keeps_joints(split: "Split | None", order: list[int]) -> bool:
    """Whether each bracket, quotation mark and symbol of typed text stays with the word that it touches."""
    if not split:
        return True
    spans, forms, following = split.spans, split.forms, dict(pairwise(order))
    touching = (index for index in range(len(spans) - 1) if spans[index][1] == spans[index + 1][0])
    return all(following.get(index) == index + 1 for index in touching if forms[index + 1][0] not in STOPS)


def list_windows(sentence: range) -> list[range]:
    last = max(len(sentence) - WINDOW, 0)
    return [sentence[start : start + WINDOW] for start in (*range(0, last, STRIDE), last) if len(sentence) > 1]


def as_move(forms: list[str], swap: Swap, gain: float, confidence: float) -> Move:
    """Of two runs that change places, the shorter is said to move."""
    a, b, c = swap
    start, end, target = (a, b, a + c - b) if b - a <= c - b else (b, c, a)
    return Move(words=tuple(forms[start:end]), source=start + 1, target=target + 1, gain=gain, confidence=confidence)
