"""A tree's words while they are being completed, and what may be decided for each."""

from functools import lru_cache
from typing import NamedTuple, Self

from linearize.core.sentence import Word
from linearize.core.tree import Node, relation_of
from linearize.finishing.forms.tags import CACHED

Features = frozenset[str]  # such as "Tense=Past"
NO_FEATURES: Features = frozenset()
SYNONYMS = {"Aspect=PerfProg": ("Aspect=Perf", "Aspect=Prog")}
REALISED = ("Definite", "Tense", "Aspect", "Polarity", "Voice", "Mood", "ClauseType")
UNMARKED = frozenset(["VerbForm=Fin", "Mood=Ind", "Voice=Act", "Polarity=Pos"])
SUBJECTS = ("expl", "nsubj", "csubj")  # The first of these relations that a clause has marks its subject.
AUXILIARIES = ("aux", "cop")


class FunctionWord(NamedTuple):
    """A function word to add. Its head is the word that it serves or, if it is `fixed`, the one added before it."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    label: str

    @property
    def relation(self) -> str:
        return relation_of(self.label)


class Outcome(NamedTuple):
    value: str = ""  # a tag, a label, or features of the word itself
    function_words: tuple[FunctionWord, ...] = ()
    # A clause's order lists the indices of function words, "head", "subject", "negation" and "question".
    order: tuple[str, ...] = ()


NOTHING = Outcome()


class DraftNode(Node):
    """A given word. Its tag, label and features start as given, and decisions fill them in."""

    size = 1  # The number of words in its subtree.
    frame, chain = NO_FEATURES, NOTHING  # For the head of a clause: the clause's features, and its auxiliaries.
    lost = NO_FEATURES  # the given features that cannot be realised

    def __init__(self, word: Word, index: int) -> None:
        super().__init__(word, index)
        self.lemma, self.upos, self.feats = (word.lemma or word.form).lower(), word.upos, as_features(word.feats)
        self.function_words: list[FunctionWord] = []

    @property
    def asked(self) -> Features:
        """The given features that function words may have to realise."""
        return only(as_features(self.word.feats), *REALISED) - UNMARKED

    def value(self, name: str) -> str:
        return values(self.feats).get(name, "")

    @property
    def subject(self) -> Self | None:
        return min(self.dependents(*SUBJECTS), key=lambda child: SUBJECTS.index(child.relation), default=None)


@lru_cache(CACHED)
def as_features(feats: str | None) -> Features:
    """Parse a FEATS string. `Aspect=Perf,Prog` counts as two features."""
    found: set[str] = set()
    for feature in (feats or "").replace(" ", "").split("|"):
        name, _, listed = feature.partition("=")
        parts = [f"{name}={value}" for value in listed.split(",")] if name == "Aspect" else [feature]
        found.update(SYNONYMS.get(feature, parts))
    return frozenset(found - {"", "_"})


@lru_cache(CACHED)
def values(features: Features) -> dict[str, str]:
    return dict(feature.partition("=")[::2] for feature in sorted(features))


@lru_cache(CACHED)
def written(features: Features) -> str:
    return "|".join(sorted(features))


@lru_cache(CACHED)
def only(features: Features, *names: str) -> Features:
    return frozenset(feature for feature in features if feature.partition("=")[0] in names)
