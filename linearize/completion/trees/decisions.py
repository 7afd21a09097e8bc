"""A tree that is being completed. Training and prediction differ only in how each decision is made."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from linearize.core.sentence import Word
from linearize.encoding._bag import ROOT_LABEL, Bag
from linearize.language._language import Language
from ._features import FeatureTable
from .choices import Key
from .nodes import AUXILIARIES, DraftNode, Outcome, as_features, values, written
from .templates import COLUMNS, SIZES, TEMPLATES, Fact
from .vocabulary import Vocabulary

UD, DEEP = "UD", "deep"  # The two views, or kinds of input tree.
MARKER_TAGS = ("ADP", "SCONJ", "PART")
MAX_SIBLINGS = 9
OLDER_LABELS = {  # The labels of UD v1 and spaCy, with their UD v2 equivalents.
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "poss": "nmod:poss",
    "relcl": "acl:relcl",
}


class Decisions(ABC):
    def __init__(self, words: Sequence[Word], view: str, vocabulary: Vocabulary, language: Language) -> None:
        self.view, self.vocabulary, order = view, vocabulary, Bag(words, language).sources
        self.nodes = DraftNode.all_of(words, order)
        self.downwards = [self.nodes[index] for index in order]  # canonical, so the input's order plays no part
        for node in reversed(self.downwards):
            if view == UD:
                self.read(node)
            if node.head:
                node.head.size += node.size
            if view == DEEP or not node.head:
                node.relabel(None if node.head else ROOT_LABEL)
        self.sheet = FeatureTable([self.facts(node) for node in self.nodes], language)

    @abstractmethod
    def choose(self, slot: str, node: DraftNode, key: Key) -> Outcome | None:
        """The outcome for a slot of this word, or None if the key was never seen."""

    def read(self, node: DraftNode) -> None:
        """Normalise a given word: a function word may come as a bare form, and a label may be from another scheme."""
        vocabulary = self.vocabulary
        if not node.children and node.upos != "VERB" and (reading := vocabulary.readings.get(node.lemma)):
            if node.word.lemma is None:
                node.lemma, node.feats = reading[0], node.feats or as_features(reading[2])
            if node.head and (node.label is None or node.relation in AUXILIARIES):
                node.upos = node.upos or reading[1]
        if not node.feats <= vocabulary.known:
            node.feats, node.lost = node.feats & vocabulary.known, node.feats - vocabulary.known
        if node.label not in vocabulary.labels:
            others = OLDER_LABELS.get(node.relation), node.relation
            node.relabel(next((label for label in others if label in vocabulary.labels), None))

    def facts(self, node: DraftNode) -> tuple[Fact, ...]:
        word, known, parts, marker = node.word, values(node.feats), None, None
        if node.children:
            parts = " ".join(sorted({child.word.label or "" for child in node.children}))
            marker = next((child.lemma for child in node.children if child.upos in MARKER_TAGS), None)
        size, side = SIZES[node.size], word.lin and 1 + (word.lin > 0)
        given = node.lemma, self.view, node.upos, word.label, node.label, written(node.feats), size, side, parts, marker
        return *given, None, known.get("Definite"), known.get("Number"), known.get("ClauseType"), None

    def features(self, slot: str, node: DraftNode, key: Key) -> bytes:
        self.note(node, "key", " ".join(key))
        head, (of_dependents, of_siblings) = node.head, TEMPLATES[slot]
        words = (node.index, head.index, head.head.index if head.head else -1) if head else (node.index,)
        found = self.sheet.features(of_dependents, words, [child.index for child in node.children])
        if head and len(head.children) > 1:
            siblings = [each.index for each in head.children[:MAX_SIBLINGS] if each is not node]
            found += self.sheet.features(of_siblings, words, siblings)
        return found

    def note(self, node: DraftNode, name: str, fact: Fact) -> None:
        self.sheet.set(node.index, COLUMNS[name], fact)

    def add(self, node: DraftNode, outcome: Outcome | None) -> None:
        """Add the outcome's function words, unless the word already has a dependent like the first of them."""
        if outcome and outcome.function_words:
            first, by_tag = outcome.function_words[0], self.view == UD
            alternatives = (child for child in node.children if child.label == first.label)
            if not any(child.lemma == first.lemma or (by_tag and child.upos == first.upos) for child in alternatives):
                node.function_words += outcome.function_words
