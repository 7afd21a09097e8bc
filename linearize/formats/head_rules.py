"""Heads, labels and universal tags for Penn Treebank constituents.

The heads follow Yamada and Matsumoto (2003), and the labels are Penn2Malt's set, which Zhang (2013) used.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Constituent(NamedTuple):
    category: str
    functions: Sequence[str]
    start: int  # indices of words
    head: int


NOMINAL = "POS|NN|NNP|NNPS|NNS NX JJR CD JJ JJS RB QP NP NML"
# The categories to look for among the children, in turn; those joined by | are equally good.
FROM_LEFT = {
    "ADVP": "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "CC RB IN",
    "FRAG": "",
    "LST": "LS :",
    "PP": "IN TO VBG VBN RP FW",
    "PRT": "RP",
    "RRC": "VP NP ADVP ADJP PP",
    "UCP": "",
    "VP": "VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADVP": "CC WRB",
    "WHPP": "IN TO FW",
}
FROM_RIGHT = {
    "ADJP": "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "NAC": "NN|NNS|NNP|NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW",
    "NML": NOMINAL,
    "NP": NOMINAL,
    "NX": NOMINAL,
    "QP": "$ IN NNS NN JJ RB DT CD QP JJR JJS",
    "S": "TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "SQ S SINV SBARQ FRAG",
    "SINV": "VBZ VBD VBP VB MD VP S SINV ADJP NP",
    "SQ": "VBZ VBD VBP VB MD VP SQ",
    "WHADJP": "CC WRB JJ ADJP",
    "WHNP": "WDT WP WP$ WHADJP WHPP WHNP",
}
UNIVERSAL = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ", . : `` '' -LRB- -RRB- HYPH",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS",
}
UNIVERSAL_TAGS = {tag: universal for universal, tags in UNIVERSAL.items() for tag in tags.split()}
ADVERBIAL = frozenset(["ADV", "VOC", "BNF", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP"])
MODIFIER_LABELS = {
    "NMOD": "NP NX NAC NML WHNP",
    "VMOD": "VP S SQ SINV SBARQ",
    "AMOD": "ADJP ADVP WHADJP WHADVP QP",
    "PMOD": "PP WHPP",
    "SBAR": "SBAR",
}
MODIFIERS = {category: label for label, categories in MODIFIER_LABELS.items() for category in categories.split()}


def universal_tag(tag: str) -> str | None:
    return UNIVERSAL_TAGS.get(tag)


def find_head(category: str, children: Sequence[Constituent]) -> Constituent:
    ranked = children if category in FROM_LEFT else children[::-1]
    for wanted in (FROM_LEFT.get(category) or FROM_RIGHT.get(category, "")).split():
        for child in ranked:
            if child.category in wanted.split("|"):
                return child
    return next((child for child in ranked if universal_tag(child.category) != "PUNCT"), ranked[0])


def label_arc(category: str, head: Constituent, child: Constituent) -> str:
    if universal_tag(child.category) == "PUNCT":
        return "P"
    if "SBJ" in child.functions:
        return "SUB"
    if "PRD" in child.functions:
        return "PRD"
    if category == "VP" and child.category == "NP" and not ADVERBIAL.intersection(child.functions):
        return "OBJ"
    if category in ("VP", "SQ", "SINV") and child.category == "VP" and head.category != "VP":
        return "VC"
    return MODIFIERS.get(category, "DEP")
