"""An English tree as the rules see it: with UD's labels whatever its scheme, and with the tags that those imply."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Self

from linearize.core._table import is_inflected
from linearize.core.sentence import Word
from linearize.core.tree import Node
from . import lexicon

# spaCy's labels and those of older versions of UD. spaCy's `prep`, `agent`, `pobj` and `pcomp` have no equivalent.
UD_LABELS = {
    **{"ROOT": "root", "dobj": "obj", "dative": "iobj", "neg": "advmod", "poss": "nmod:poss", "relcl": "acl:relcl"},
    **{"nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "auxpass": "aux:pass", "prt": "compound:prt"},
    **{"predet": "det:predet", "preconj": "cc:preconj", "quantmod": "advmod", "intj": "discourse"},
    **dict.fromkeys(["attr", "acomp", "oprd"], "xcomp"),
    **dict.fromkeys(["npadvmod", "obl:tmod", "obl:npmod"], "obl:unmarked"),
}
SPACY_LABELS = {"nsubj:pass": "nsubjpass", "aux:pass": "auxpass", "obj": "dobj", "cop": "aux", "compound:prt": "prt"}
IMPLIED_TAGS = {
    **{"det": "DET", "case": "ADP", "prep": "ADP", "agent": "ADP", "cc": "CCONJ", "mark": "SCONJ", "punct": "PUNCT"},
    **{"nummod": "NUM", "amod": "ADJ", "advmod": "ADV", "aux": "AUX", "cop": "AUX", "discourse": "INTJ"},
}
NOMINAL_RELATIONS = frozenset(["nsubj", "obj", "iobj", "obl", "nmod", "appos", "compound", "flat", "vocative", "pobj"])
NOUNS, VERBS = ("NOUN", "PROPN"), ("VERB", "AUX")
SUBJECTS = ("nsubj", "csubj")
XPOS_FEATURES = {
    **{"NNS": "Number=Plur", "NNPS": "Number=Plur", "NN": "Number=Sing", "NNP": "Number=Sing", "PRP$": "Poss=Yes"},
    **{"JJR": "Degree=Cmp", "RBR": "Degree=Cmp", "JJS": "Degree=Sup", "RBS": "Degree=Sup"},
    **{"VBD": "Tense=Past", "VBZ": "Tense=Pres", "VBP": "Tense=Pres", "VBG": "VerbForm=Ger"},
    "VBN": "Tense=Past|VerbForm=Part",
}
XPOS_STARTS = {
    "NN": "NOUN",
    "VB": "VERB",
    "JJ": "ADJ",
    "RB": "ADV",
    "CD": "NUM",
    "MD": "AUX",
    "PR": "PRON",
    "DT": "DET",
}


@lru_cache(1 << 12)
def as_dict(feats: str | None) -> dict[str, str]:
    pairs = (feature.partition("=") for feature in (feats or "").replace(" ", "").split("|"))
    return {name: value for name, _, value in pairs if value}


class Constituent(Node):
    """A word and its phrase. Its form, tags and features start as given, and rules fill them in."""

    def __init__(self, word: Word, index: int) -> None:
        super().__init__(word, index)
        self.form, self.lemma, self.upos, self.xpos = word.form, (word.lemma or word.form).lower(), word.upos, word.xpos
        self.feats = dict(as_dict(word.feats or XPOS_FEATURES.get(word.xpos or ""))) if word.feats or word.xpos else {}
        self.is_open = is_inflected(word)  # whether its form may be changed
        if word.label in UD_LABELS:
            self.relabel(UD_LABELS[word.label])
        elif self.lemma == "to" and word.label == "aux":
            self.relabel("mark")

    def first(self, *relations: str) -> Self | None:
        for child in self.children:
            if child.relation in relations:
                return child
        return None

    def labelled(self, label: str) -> Self | None:
        for child in self.children:
            if child.label == label:
                return child
        return None

    def attach(self, head: Self) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head = head
        head.children.append(self)

    def subtree(self) -> list[Self]:
        """Heads come before their dependents."""
        found = [self]
        for node in found:
            found += node.children
        return found

    def first_conjunct(self) -> Self:
        """The word whose role this one shares, which is itself outside a coordination."""
        node = self
        while node.relation == "conj" and node.head:
            node = node.head
        return node

    def conjuncts(self) -> Iterator[Self]:
        """The later members of the coordination that it heads, which spaCy's scheme chains."""
        members = self.dependents("conj")
        for member in members:
            members += member.dependents("conj")
        return iter(members)

    @property
    def is_personal(self) -> bool:
        return self.upos == "PRON" and self.lemma in lexicon.PRONOUN_OF

    @property
    def is_negator(self) -> bool:
        return self.lemma in lexicon.NEGATORS and self.relation == "advmod"


def implied_tag(node: Constituent) -> str | None:
    """The UPOS that the word's label, lemma and other tags leave no doubt of."""
    relation, lemma, feats = node.first_conjunct().relation, node.lemma, node.feats
    if lemma in lexicon.PRONOUN_OF and relation != "det" and node.form != "US":
        return "PRON"
    if lemma in lexicon.NEGATORS or (relation, lemma) in (("mark", "to"), ("case", "'s")):
        return "PART"
    if relation in IMPLIED_TAGS:
        return IMPLIED_TAGS[relation]
    if node.xpos and node.xpos[:2] in XPOS_STARTS:
        return "PROPN" if node.xpos.startswith("NNP") else XPOS_STARTS[node.xpos[:2]]
    if lemma in lexicon.OTHER_PRONOUNS:
        return "PRON"
    if lemma[0].isdigit() or lemma in lexicon.NUMBER_WORDS:
        return "NUM"
    if relation in NOMINAL_RELATIONS or "Definite" in feats or node.first("det", "nummod", "amod"):
        return "PROPN" if (node.word.lemma or "")[:1].isupper() else "NOUN"
    if node.first("cop"):
        return None
    if node.first("obj", "iobj") or "VerbForm" in feats or "Voice" in feats or feats.get("Mood") == "Imp":
        return "VERB"
    return "ADJ" if "Degree" in feats else None
