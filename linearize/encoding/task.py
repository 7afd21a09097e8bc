"""What engines and scorers are given for one sentence, and what they give back."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from linearize.core._table import Table, picked_forms, rearranged
from linearize.core._word import arranged, picked
from linearize.core.budget import Budget
from linearize.core.options import Options
from linearize.core.sentence import AppliedRule, Word
from linearize.core.tuning import Tuning, default_tuning
from ._bag import Bag


class Result(NamedTuple):
    score: float
    order: list[int]  # indices into the input
    choices: list[int] | None = None  # in surface order like the fields below; from an engine that chooses words
    tags: list[int] | None = None  # from an engine that builds a tree
    heads: list[int] | None = None  # from 1; 0 is the root
    labels: list[str | None] | None = None
    fallback: bool = False
    rules: Callable[[], tuple[AppliedRule, ...]] = tuple
    logprob: float | None = None  # what the task's scorer gave it, without the scorer's weight

    def forms(self, words: Sequence[Word]) -> list[str]:
        return picked_forms(words, self.order, self.choices)

    def chosen(self, words: Sequence[Word]) -> Sequence[Word]:
        """The words that come out, in order, with their given heads renumbered."""
        return rearranged(words, self.order) if isinstance(words, Table) else arranged(words, self.order, self.choices)


class Form(NamedTuple):
    text: str
    word: int  # its index in the input
    choice: int
    optional: bool


class Hint(NamedTuple):
    cost: float  # in the engine's units, for each pair of these words that comes out the other way round
    order: Sequence[int]  # indices into the input; any other word may stand anywhere


class Task(NamedTuple):
    words: Sequence[Word]
    bag: Bag
    budget: Budget
    options: Options
    tuning: Tuning = default_tuning()
    scorers: Sequence[Any] = ()  # each a `Weighted` scorer, whose scores the engine adds to its own
    # gives a result's words as they will be written
    spell: Callable[[Result, Sequence[Word]], list[str]] = Result.forms
    calibration: Any = None  # the `Calibration` that gives the results their confidence
    hint: Hint | None = None
    margin: float = math.inf  # Orders that are further behind the best cannot win, so an engine may leave them out.

    def forms(self) -> list[Form]:
        """Every form that may come out, in the order of a scorer's columns."""
        forms = self.bag.forms()
        words = picked(self.words, [at for at, _, _ in forms], [choice for _, choice, _ in forms])
        return [Form(word.form, *form) for word, form in zip(words, forms, strict=True)]
