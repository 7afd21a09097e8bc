"""The part of a model that knows what kinds of mistake people make: a learnt gain for each move, by its words' tags."""

from collections.abc import Sequence
from typing import Self

from linearize.core.sentence import Word
from linearize.english.grammar.lexicon import INVERTING, INVERTING_PHRASES
from linearize.language._language import Language
from linearize.scoring._classifier import hash_features
from linearize.scoring._weights import Weights
from linearize.scoring.linear import Linear
from linearize.storage.model_file import Part

Swap = tuple[int, int, int]  # (a, b, c): the runs [a:b] and [b:c] change places
MIN_COUNT = 25  # A word that the treebank has less often is known by its tag.
SHORT = 3  # A longer run is known by its edges.
STEPS = 16  # A score is known by one of so many steps on each side of zero.
SUBJECT_STARTS = "PRP", "PRP$", "DT", "NN", "NNS", "NNP", "JJ", "EX"
EDGE = "|"


class Corrector(Linear):
    name = "corrector"
    templates = "moves/1"

    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    def pack(self) -> Part:
        return self.pack_with({}, {})

    @classmethod
    def unpack(cls, part: Part) -> Self:
        return cls(cls.unpack_weights(part))


class Kinds:
    """The features of the moves in a tagged sentence, which may be faulty."""

    def __init__(self, tagged: Sequence[Word], language: Language) -> None:
        self.tags = [*(word.xpos or word.upos or "" for word in tagged), EDGE]
        self.classes = [*(word.upos or "" for word in tagged), EDGE]
        self.forms = forms = [word.form.lower() for word in tagged]
        pairs = zip(forms, self.tags, strict=False)
        self.words = [*(form if language.count(form) >= MIN_COUNT else tag for form, tag in pairs), EDGE]
        self.capitals = [*(word.form[0].isupper() for word in tagged), False]
        self.ending = forms[-1] if tagged[-1].upos == "PUNCT" else EDGE

    def undoes_inversion(self, swap: Swap) -> bool:
        """Whether a verb would go behind its subject, though the clause's opening calls it forward."""
        a, b, _ = swap
        if b - a > 1 or self.classes[a] not in ("AUX", "VERB") or self.tags[b] not in SUBJECT_STARTS:
            return False
        start = max((at + 1 for at in range(a - 1) if self.classes[at] in ("PUNCT", "CCONJ")), default=0)
        return start < a and (
            self.forms[start] in INVERTING_PHRASES or (start == a - 1 and self.forms[start] in INVERTING)
        )

    def of(self, swap: Swap, gain: float, logodds: float | None = None) -> bytes:
        """`gain` is the engine's, and `logodds` are the network's."""
        (a, b, c), tags, words, classes = swap, self.tags, self.words, self.classes
        left, right, left_words, right_words = (
            outline(tags, a, b),
            outline(tags, b, c),
            outline(words, a, b),
            outline(words, b, c),
        )
        sizes = min(b - a, 5), min(c - b, 5)
        ends = a == 0, c == len(tags) - 1
        engine, network = step_of(gain / 2), None if logodds is None else step_of(logodds)
        return hash_features(
            [
                sizes,
                (engine,),
                (network,),
                (engine // 2, None if network is None else network // 3),
                (len(tags) // 4, min(sizes)),
                (*ends, self.capitals[a], self.capitals[b], self.ending),
                (left, right),
                (outline(classes, a, b), outline(classes, b, c), classes[a - 1]),
                (left, tags[a - 1], tags[b]),
                (right, tags[b - 1], tags[c]),
                (left_words, sizes[1]),
                (right_words, sizes[0]),
                (left_words, tags[b]),
                (left_words, classes[a - 1], classes[b], classes[c - 1]),
                (right_words, tags[a]),
                (right_words, tags[b - 1]),
                (left_words, right_words),
                (words[a - 1], classes[a], classes[b], self.ending),
                (classes[a - 1], classes[a], classes[b - 1], classes[b], classes[c - 1], classes[c]),
                (tags[0], min(a, 3), classes[a], classes[b], self.ending),
                (words[0], min(a, 3), classes[a]),
                (words[a - 1], words[b]),
                (words[b - 1], words[c]),
                (words[c - 1], words[a]),
                (words[b - 1], words[b]),
                (words[a - 1], words[a]),
                (words[c - 1], words[c]),
            ]
        )


def step_of(value: float) -> int:
    return round(min(max(value, -STEPS), STEPS)) + STEPS


def outline(names: Sequence[str], start: int, end: int) -> str:
    return " ".join(names[start:end]) if end - start <= SHORT else f"{names[start]} ... {names[end - 1]}"
