"""The Draft: one proposed completion of the given words, which an engine then orders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from linearize.core.sentence import Spaced, Word

ADDED = "Added=Yes"  # the MISC of an added word
GUESSED = "Guessed=Yes"  # It stands in for that while the network may still choose another word, or none.


class Draft(NamedTuple):
    """One way to complete a sentence. The given words come first, in their places, and then the added ones.

    Any of them may be optional, or have choices, tags, a head or constraints. One with a lemma is inflected.
    """

    words: Sequence[Word]
    # Takes the ordered words, adds any further ones, and marks all that were added.
    postprocess: Callable[[Sequence[Word]], Sequence[Word]]
    score: float = 0  # added to the score of its best order
    fallback: bool = False  # whether the time ran out
    warnings: Sequence[tuple[int, str]] = ()  # each with the index of its word
    order: list[int] | None = None  # the indices of all the words, if the proposer has ordered them too
    confidence: float | None = None  # in that order
    is_inflected: bool = False  # whether its forms are final
    space: Callable[[Sequence[str]], Sequence[Spaced] | None] = lambda _: None  # None asks the detokenizer.
    is_unchanged: bool = False  # whether it is the given sentence, which lacks nothing


def marked(word: Word, given: int) -> Word:
    return word if word.input_id and word.input_id <= given else replace(word, input_id=None, misc=ADDED)
