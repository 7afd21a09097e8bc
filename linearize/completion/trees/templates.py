"""The feature templates of the decisions. Word 0 is the word being decided, 1 its head, and 2 the head's head."""

from linearize.core._word import MAX_WORDS
from ._features import Templates

Fact = str | int | None
SIZES = [0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6] + [7] * 2 * MAX_WORDS  # Maps a number of words to its bucket.

# `given` is the label as it came. `parts` names the given labels of the dependents, and `marker` is a preposition.
FACTS = "lemma view upos given label feats size side parts marker frame definite number type key"
COLUMNS = {name: column for column, name in enumerate(FACTS.split())}

COMMON = """0.key, 0.key 0.upos 0.label, 0.lemma, 0.view 0.lemma 0.label, 0.class 0.upos, 0.view 0.feats 0.upos,
    0.view 0.given 0.upos 1.upos, 0.view 0.parts 0.label, 0.label 1.lemma, 0.label 1.class, 0.label 0.size,
    0.view *.given *.lemma, 0.view *.given *.upos 0.upos"""
# For each slot: templates in which * is each dependent, and those in which it is each sibling.
TEXTS = {
    "upos": (f"{COMMON}, 0.ending, 0.shape, 0.given, 0.feats, 0.parts, 0.lemma 0.parts, 0.class 0.size", ""),
    "label": (
        f"""{COMMON}, 0.given 0.lemma, 0.given 1.lemma, 0.given 0.lemma 1.lemma, 0.given 0.upos 1.lemma,
        0.given 0.class 1.upos, 0.given 0.upos 1.class, 0.given 0.feats 1.upos, 0.given 0.upos 1.feats,
        0.given 0.upos 1.upos 1.parts, 0.given 1.lemma 1.parts, 0.given 0.upos 1.label 1.upos, 0.given 0.parts 0.upos,
        0.given 0.upos 1.upos 0.side, 0.given 0.upos 1.upos 0.size, 0.given 1.feats 1.parts, 0.given 0.shape 1.shape,
        0.given 0.lemma 1.upos, 0.given 0.class 1.class, 0.given 0.marker 1.upos, 0.given 1.given 1.parts 2.upos,
        0.given 0.definite 1.definite 0.upos 1.upos, 0.given 1.feats 1.lemma, 0.given *.given *.feats""",
        "0.given 0.upos *.given *.label, 0.given *.given *.upos 1.upos, 0.given 0.upos *.lemma, 0.upos *.label *.upos",
    ),
    "clause": (
        f"""{COMMON}, 0.view 0.label 1.frame, 0.view 0.label 0.marker, 0.label 0.marker 0.parts, 0.view 0.feats 0.label,
        0.feats 0.parts, 0.feats 0.lemma, 0.feats 0.label 1.frame, 0.feats 2.frame, 0.lemma 0.parts, 0.given 0.label,
        0.feats *.lemma, *.label *.feats 0.feats, *.label 0.label, 0.feats 0.type, 0.given 0.feats 0.parts""",
        "0.label *.label *.frame",
    ),
    "verb": (f"{COMMON}, 0.frame, 0.label 1.frame, 0.marker, 0.type, *.label *.lemma 0.type, *.label *.feats", ""),
    "article": (f"{COMMON}, 0.lemma 0.number, 0.lemma 0.marker, 0.number 0.marker, 0.number 0.parts, 0.ending", ""),
    "marker": (
        f"""{COMMON}, 0.lemma 1.lemma, 0.class 1.lemma, 0.lemma 1.class, 0.class 1.class, 1.lemma, 1.ending 1.upos,
        0.lemma 0.definite 0.label, 0.label 0.upos 0.definite 0.number, 0.label 1.definite 1.number 0.definite,
        0.label 1.frame, 0.label 0.frame, 0.shape 0.label, 0.upos 1.lemma 0.label, 1.lemma 1.frame, 1.lemma 1.parts,
        1.lemma 1.marker, 1.marker 0.label, 1.lemma 2.lemma, 0.lemma 2.lemma, 1.label 0.label 0.frame, 0.given 1.lemma,
        0.view 0.label 0.frame 1.lemma, 0.label 0.frame 0.parts, 0.lemma 0.parts, 0.ending 0.label, 0.label 1.type,
        *.lemma 0.lemma, *.lemma 1.lemma, *.label *.class, *.label *.upos 0.class, *.label *.feats 0.label""",
        """0.label *.label *.marker, 0.label *.label *.lemma, 1.lemma *.label *.marker, 1.lemma *.lemma,
        0.lemma *.lemma, 0.class *.class""",
    ),
    "pronoun": (
        f"""{COMMON}, 0.given 0.label 0.frame 0.parts, 0.given 0.label 1.lemma, 0.given 0.label 1.class,
        0.given 0.label 1.feats, 0.lemma 0.parts, 0.given 0.label 1.definite 1.upos, 0.lemma *.label,
        0.lemma *.label *.feats, 0.upos *.label, 0.given 0.label 0.size, 0.given 0.label 1.parts, 0.given 0.label""",
        "",
    ),
    "case": (f"{COMMON}, 0.marker, 0.marker 1.lemma, 0.label 0.marker, 0.label 1.label 1.marker, 0.label 1.frame", ""),
    "stop": (f"{COMMON}, 0.frame, 0.frame 0.size, *.lemma, 0.shape 0.size", ""),
}
SHARED = {"chain": "verb", "modal": "verb", "negation": "verb", "conjunction": "stop"}


def compiled(text: str, facts: str, slot: str) -> Templates:
    return Templates([" ".join(each.split()) for each in text.split(",") if each.strip()], facts.split(), slot)


TEMPLATES = {
    slot: (compiled(dependents, FACTS, slot), compiled(siblings, FACTS, f"{slot} siblings"))
    for slot in [*TEXTS, *SHARED]
    for dependents, siblings in [TEXTS[SHARED.get(slot, slot)]]
}

GAP_FACTS = "form upos label size first link marked before after"
GAP_COLUMNS = {name: column for column, name in enumerate(GAP_FACTS.split())}
# The words: 0 and 1 stand left and right of the gap, 2 and 3 head the members that meet there, 4 heads their family,
# and 5 and 6 stand further out. * is each word whose phrase ends at the gap. `marked` is the mark before a phrase.
GAP_TEMPLATES = compiled(
    """0.form, 1.form, 0.form 1.form, 0.upos 1.form, 0.form 1.upos, 0.class 1.class, 0.upos 1.upos, 0.shape 1.shape,
    5.upos 0.upos 1.upos 6.upos, 5.form 0.form, 1.form 6.form, 1.form 6.upos, 2.label 3.label, 2.link 3.link 4.label,
    2.label 3.label 4.upos 2.upos 3.upos, 2.label 2.size 3.label, 3.label 3.size 2.label, 3.link 3.size 1.upos,
    2.link 2.first 2.size, 3.link 1.form, 3.link 1.upos 3.upos 0.upos, 2.link 2.form, 3.link 3.form,
    2.link 2.marked 3.link, 3.label 1.form 0.before, 3.label 1.form 2.label 2.marked, 0.before 2.link 0.upos,
    1.after 3.link, 4.label 4.upos 2.link 2.upos, 0.shape 1.shape 2.link 3.link, 1.ending 2.link 4.label,
    2.link 0.before 3.label 1.upos, 4.first 4.label 3.link 4.size, 2.label 3.label 0.class, 2.label 3.label 1.class,
    2.link 4.form 3.link, *.label *.marked, *.label *.marked 3.link, *.label *.size 3.label""",
    GAP_FACTS,
    "gap",
)
