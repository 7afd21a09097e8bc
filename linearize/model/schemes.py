"""The part of a model that knows of a second annotation scheme, and tells its trees from those of the first."""

from collections.abc import Mapping, Sequence
from typing import Self

from linearize.core._table import count_missing
from linearize.core.sentence import Word
from linearize.scoring._weights import Weights
from linearize.scoring.linear import Linear
from linearize.storage.model_file import Part
from ._evidence import Evidence

# The log odds up to which the first scheme is assumed. Without labels, long trees gather chance evidence.
DOUBT, DOUBT_PER_BARE_WORD = 1, 0.15


class Schemes(Linear):
    name = "schemes"
    templates = "evidence/1"

    def __init__(self, weights: Weights, known: Mapping[str, list[str]]) -> None:
        """`known` has the second scheme's tags and labels, as a Language has the first's."""
        self.weights, self.known = weights, known

    def is_second(self, words: Sequence[Word]) -> bool:
        headless, unlabelled = count_missing(words)
        if headless == unlabelled == len(words) > 1:  # A bag says nothing of a scheme.
            return False
        return Evidence(words, self.weights).log_odds() - DOUBT > DOUBT_PER_BARE_WORD * unlabelled

    def pack(self) -> Part:
        return self.pack_with({"known": self.known}, {})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        known = {field: [*map(str, part.settings["known"][field])] for field in ("upos", "xpos", "label")}
        return cls(cls.unpack_weights(part), known)
