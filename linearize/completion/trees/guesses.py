"""The decisions as a trained completer makes them."""

import math
from collections.abc import Sequence
from heapq import nsmallest

from linearize.core.sentence import Word
from linearize.formats.sr import is_deep
from linearize.language._language import Language
from ._features import odds
from .choices import Key
from .completer import Completer
from .decisions import DEEP, UD, Decisions
from .nodes import DraftNode, Outcome
from .walk import decide

# The drafts of an n-best list try the other outcomes of these slots.
OPEN_SLOTS = ("article", "marker", "modal", "pronoun")
BARE = 0.6  # A noun gets no article if the probability of that is at least this.

Change = tuple[int, str, int]  # a word's index, a slot, and the outcome to take


class Predictions(Decisions):
    def __init__(self, words: Sequence[Word], completer: Completer, language: Language, change: Change | None) -> None:
        super().__init__(words, DEEP if is_deep(words) else UD, completer.vocabulary, language)
        self.choices, self.weights, self.change = completer.choices, completer.weights, change
        self.doubts: list[tuple[int, str, tuple[int, ...], list[float]]] = []
        decide(self)

    def choose(self, slot: str, node: DraftNode, key: Key) -> Outcome | None:
        if (allowed := self.choices.allowed.get((slot, key))) is None:
            return None
        if len(allowed) == 1:
            return self.choices.outcomes[allowed[0]]
        if self.change and self.change[:2] == (node.index, slot) and self.change[2] in allowed:
            return self.choices.outcomes[self.change[2]]
        found = odds(self.weights, self.features(slot, node, key), allowed)
        if slot in OPEN_SLOTS:
            self.doubts.append((node.index, slot, allowed, found))
        if slot == "article" and not self.choices.outcomes[allowed[0]].function_words and found[0] < math.log(BARE):
            found[0] = min(found) - 1  # The articles split their probability, so take the best of them.
        return self.choices.outcomes[allowed[found.index(max(found))]]

    def changes(self, count: int) -> list[tuple[float, Change]]:
        """The `count` changes of one decision that lose the least log probability, with their costs in nats."""
        others = (
            (max(found) - odd, (index, slot, outcome))
            for index, slot, allowed, found in self.doubts
            for outcome, odd in zip(allowed, found, strict=True)
            if odd < max(found)
        )
        return nsmallest(count, others, key=lambda other: other[0])
