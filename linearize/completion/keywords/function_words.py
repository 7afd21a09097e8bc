"""The classes of function words and marks, and which of them can be added without changing the meaning."""

from collections.abc import Sequence

from linearize.core.sentence import Word
from linearize.english.words import MEANINGFUL
from linearize.finishing.forms.tags import TYPO

# A network stores its insertable words under these names.
ARTICLE, AUXILIARY, PREPOSITION, MARKER, CONJUNCTION = "article", "auxiliary", "preposition", "marker", "conjunction"
RELATIVE, INNER_MARK, FINAL_MARK = "relative", "inner mark", "final mark"
CLASSES = {
    "DET": ARTICLE,
    "AUX": AUXILIARY,
    "ADP": PREPOSITION,
    "PART": MARKER,
    "SCONJ": MARKER,
    "CCONJ": CONJUNCTION,
    "CONJ": CONJUNCTION,  # the tag of UD v1
}
MARKS = frozenset(".,?!:;-¿¡。、，？！：；،؟।")
UNSAFE_SHARE = 0.2  # A form is never added if this share of its uses change the meaning.

MEANINGFUL_FEATURES = frozenset(
    ["Polarity=Neg", "Negative=Neg", "PronType=Neg", "PronType=Tot", "PronType=Ind", "PronType=Int", "Poss=Yes"]
)
# Modals and negative words of some other languages, which treebanks give no such feature.
MEANINGFUL_ELSEWHERE = (
    "können müssen sollen wollen dürfen mögen ohne gegen",
    "pouvoir devoir sans ni contre",
    "poder deber deure sin sense sem contra potere dovere senza",
    "ne bez ani без нет ни не",
    "değil hiçbir 不 沒 未 可 可以 能",
)
MEANINGFUL_LEMMAS = frozenset(" ".join(MEANINGFUL_ELSEWHERE).split()) | MEANINGFUL


def class_of(word: Word, is_last: bool) -> str | None:
    """None for a content word, and for the particle of a phrasal verb."""
    if word.upos == "PUNCT":
        return FINAL_MARK if is_last else INNER_MARK
    if "PronType=Rel" in (word.feats or "") and word.upos == "PRON":
        return RELATIVE
    return None if word.label == "compound:prt" else CLASSES.get(word.upos or "")


def changes_meaning(word: Word) -> bool:
    """Whether the word expresses negation, quantity or modality, or otherwise changes the meaning if added."""
    is_marked = not MEANINGFUL_FEATURES.isdisjoint((word.feats or "").split("|"))
    return is_marked or word.label == "neg" or (word.lemma or word.form).lower() in MEANINGFUL_LEMMAS


def is_safe(word: Word) -> bool:
    """Whether the word may be added.

    Paired marks, contractions, misspellings, particles of phrasal verbs and words that change the meaning may not.
    """
    if word.upos == "PUNCT":
        return word.form in MARKS
    is_plain = word.form.isalpha() or (word.upos != "AUX" and word.form.strip("'").isalpha())
    return is_plain and word.label != "compound:prt" and TYPO not in (word.feats or "") and not changes_meaning(word)


def is_mostly_safe(uses: Sequence[Word]) -> bool:
    return sum(map(changes_meaning, uses)) < UNSAFE_SHARE * len(uses) and 2 * sum(map(is_safe, uses)) > len(uses)
