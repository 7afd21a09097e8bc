"""The weights and widths that were tuned on held-out text. A model stores its own, in the part `tuning`."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from .budget import MAX_WIDTH
from .errors import require_count

DEFAULTS = Path(__file__).parents[1] / "data" / "tuning.json"
MAX_WEIGHT = 1000
STORED_THRESHOLD = "slack"  # This is the name in model files.


class Weighting(NamedTuple):
    """How a scorer works with one engine."""

    weight: float  # of a nat, in the engine's units
    width: int  # of the beam; for another engine, how many orders are reranked
    threshold: float = math.inf  # the beam threshold: how far behind the best a prefix or an order may fall

    @classmethod
    def checked(cls, stored: Mapping[str, Any]) -> Self:
        weighting = cls(stored["weight"], stored["width"], stored.get(STORED_THRESHOLD, math.inf))
        require_count("a scorer's width", weighting.width, MAX_WIDTH)
        if not (0 < weighting.weight < MAX_WEIGHT and weighting.threshold >= 0):
            raise ValueError("a scorer's weighting is out of range")
        return weighting

    def stored(self) -> dict[str, Any]:
        return {"weight": self.weight, "width": self.width, STORED_THRESHOLD: self.threshold}


class Tuning(NamedTuple):
    """A weight turns a nat into an engine's units, unless its comment says otherwise."""

    beam_width: int
    tree_width: int
    tree_threshold: float  # how far behind the best an order may fall, for each unit of the width
    tree_kept: int  # orders of each subtree
    best_first_steps_per_word: int
    best_first_steps_per_fragment: int  # Given arcs leave fewer hypotheses worth scoring.
    selection_weight: float
    selection_keep_above: float  # the log odds from which an optional word is kept
    grammar_reranked: int  # orders
    grammar_ngram_weight: float
    attachment_weight: float
    attachment_ngram_weight: float
    network_tree_discount: float  # divides the network's weight on a full tree, as it cannot see arcs
    network_huge_bag: int  # forms, beyond which the beam narrows in proportion
    disagreement_nats: float  # for a chosen form of an English verb that its subject rules out
    completion_weight: float
    keyword_change_cost: float  # of another form for a word that may not be meant as a lemma
    keyword_change_nats: float  # the same, in the network's own search
    keyword_add_bonus: float  # nats for each added word, as the network's likeliest sentences are too short
    keyword_add_cost: float  # for each added word, as the linear model's likeliest sentences are too long
    correction_nats: float  # for a point of the beam engine's score
    correction_move_cost: float  # nats, besides the choice among so many moves
    correction_run_cost: float  # nats more for moving several words
    correction_further_cost: float  # nats for each move after the first, as a window seldom has two mistakes
    correction_caution: float  # nats off the corrector's odds, as it learnt from text with more mistakes than is usual
    correction_equal_say: float  # the weight at which a network counts as much as the engine
    expansion_add_bonus: float  # This and the next three are nats in `expand`. This is for each added word.
    expansion_change_cost: float  # for each word in another form
    expansion_fault_cost: float  # for each broken rule
    expansion_finished_cost: float  # for changing a sentence that has its capital and its final mark
    hint_beam: float  # This and the next three are an engine's cost for a pair of words that leaves the hint's order.
    hint_tree: float
    hint_best_first: float
    hint_grammar: float
    hint_nats: float  # what such a pair costs for each unit of a scorer's weight, inside the beam
    hint_reranking_nats: float  # the same in another engine, whose list a high cost would leave without rivals
    hint_keywords: float  # nats, in the network's own search
    keyword_network: Weighting  # A network that has less weight in the beam engine has that here too.
    pretrained: Mapping[str, Weighting]  # by engine, and under "other" for the rest

    @classmethod
    def checked(cls, stored: Mapping[str, Any]) -> Self:
        """What a model does not store has its default."""
        values = default_settings() | dict(stored)
        keywords, pretrained = Weighting.checked(values.pop("keyword_network")), values.pop("pretrained")
        for name, value in values.items():
            if cls.__annotations__[name] is int:
                require_count(name, value, MAX_WIDTH)
            elif not abs(value) < MAX_WEIGHT or (value <= 0 and name.endswith(("discount", "say", "threshold"))):
                raise ValueError(f"{name} is out of range")
        weightings = {engine: Weighting.checked(pretrained[engine]) for engine in {*pretrained, "other"}}
        return cls(**values, keyword_network=keywords, pretrained=weightings)


def default_settings() -> dict[str, Any]:
    return dict(json.loads(DEFAULTS.read_bytes()))


@cache
def default_tuning() -> Tuning:
    """That of a new model, and of one that was saved without any."""
    return Tuning.checked({})
