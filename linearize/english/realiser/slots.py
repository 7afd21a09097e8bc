"""The places that English grammar gives to a head's dependents. The head's own is 0.

A slot is a range. One dependent comes before another if its range ends before the other's begins; where ranges
overlap, usage decides, and the engine orders them.
"""

Slot = tuple[float, float]


def at(place: float) -> Slot:
    return place, place


CONJUNCTION, OPENING_MARK, CORRELATIVE, FRONTED, MARKER, QUESTION_WORD = -102, -101, -100, -95, -90, -85
INVERTED_VERB, SUBJECT, NOT_TO, TO, FIRST_VERB, NOT, MID_ADVERB, LATER_VERBS = -70, -60, -56, -55, -50, -45, -44, -40
PREPOSITION, PREDETERMINER, DETERMINER, SEQUENCING, NUMERAL, INTENSIFIER, ADJECTIVE, COMPOUND = range(-20, -12)
HEAD, NAME, AFTER_BE, PARTICLE, INDIRECT_OBJECT, OBJECT, LATE_PARTICLE, COMPLEMENT, MODIFIER = (
    0,
    1,
    2,
    5,
    6,
    7,
    8,
    9,
    10,
)
PINNED, CLAUSE, CONJUNCT, LAST_CONJUNCT, POSSESSIVE_MARK, PARATAXIS, FINAL_MARK = 20, 40, 50, 51, 55, 500, 1000
PAST_PREDICATE = 130  # This is added to the places in a clause whose predicate is fronted, as in "How old is he?"

ANYWHERE, AFTER_SUBJECT, AFTER_OBJECT = (FRONTED, 46), (SUBJECT + 1, 46), (MODIFIER + 1, 46)
BY_LABEL: dict[str | None, Slot] = {
    "cc": at(CONJUNCTION),
    "cc:preconj": at(CORRELATIVE),
    "mark": at(MARKER),
    "nsubj": at(SUBJECT),
    "csubj": at(SUBJECT),
    "expl": at(SUBJECT),
    "case": at(PREPOSITION),
    "det:predet": at(PREDETERMINER),
    "det": at(DETERMINER),
    "nmod:poss": at(DETERMINER),
    "nummod": at(NUMERAL),
    "amod": at(ADJECTIVE),
    "nmod:desc": at(COMPOUND),
    "compound": at(COMPOUND),
    "flat": at(NAME),
    "fixed": at(NAME),
    "compound:prt": at(PARTICLE),
    "iobj": at(INDIRECT_OBJECT),
    "obj": at(OBJECT),
    "nmod": at(MODIFIER),
    "appos": (MODIFIER, MODIFIER + 1),
    "acl": (MODIFIER + 1, PINNED),
    "acl:relcl": at(PINNED + 1),
    "obl": AFTER_OBJECT,
    "xcomp": AFTER_OBJECT,
    "ccomp": at(CLAUSE),
    "conj": at(CONJUNCT),
    "parataxis": (FRONTED, PARATAXIS),
    "discourse": ANYWHERE,
    "vocative": (FRONTED, PARATAXIS),
}
