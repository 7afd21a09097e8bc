"""Building English sentences from phrases, with no head numbers, tags or labels.

    clause("chase", the("dog", plural=True), an("owl"), tense="past", negated=True, question=True).text

A string stands for a pronoun, or else for a name or other text that comes out as it is. A number stands for itself.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeVar

from linearize.core._word import Word, as_dependent
from linearize.english.grammar import lexicon
from linearize.english.words import QUESTION_WORDS
from linearize.jobs.completing import CompleteJob
from linearize.jobs.ordering import OrderJob
from linearize.linearizer import load
from linearize.pipeline.run import run_one

__all__ = [
    "Phrase",
    "adjective",
    "adverb",
    "all_of",
    "an",
    "any_of",
    "clause",
    "count",
    "fixed",
    "ing",
    "joined",
    "name",
    "noun",
    "pp",
    "relative",
    "subordinate",
    "the",
    "to",
]

T = TypeVar("T")
Degree = Literal["comparative", "superlative"]

NOUN, ADJECTIVE, ADVERB, PP, TEXT = "noun phrase", "adjective", "adverb", "prepositional phrase", "fixed text"
CLAUSE, SUBORDINATE, RELATIVE, NON_FINITE = "clause", "subordinate clause", "relative clause", "`to` or `ing` phrase"
TENSES = {"present": "Tense=Pres", "past": "Tense=Past", "future": "Tense=Fut"}
ASPECTS = {
    "simple": "",
    "perfect": "Aspect=Perf",
    "progressive": "Aspect=Prog",
    "perfect progressive": "Aspect=Perf,Prog",
}
CARRIERS = ("det", "advmod", "amod", "nmod:poss")  # A question word with such a label takes its head along.
DEGREES = {None: None, "comparative": "Degree=Cmp", "superlative": "Degree=Sup"}
# The label that each kind of phrase has after a verb, after a noun, and at the start of a clause.
AFTER_VERB = {
    PP: "obl",
    ADVERB: "advmod",
    SUBORDINATE: "advcl",
    TEXT: "obl:unmarked",
    NON_FINITE: "xcomp",
    CLAUSE: "ccomp",
}
AFTER_NOUN = {
    PP: "nmod",
    RELATIVE: "acl:relcl",
    NON_FINITE: "acl",
    NOUN: "appos",
    TEXT: "nmod:unmarked",
    SUBORDINATE: "acl",
}
OPENING = {PP: "obl", ADVERB: "obl:unmarked", SUBORDINATE: "advcl", TEXT: "obl:unmarked", NON_FINITE: "advcl"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """`word` is its head, with the rest as `children`: input for `order` and `nbest` under `complete=True`."""

    word: Word
    kind: str

    @property
    def text(self) -> str:
        """As the bundled model realises it."""
        return run_one(realising(), [as_dependent(self.word, "root")])[0].text

    def __str__(self) -> str:
        return self.text


Part = Phrase | str | float


@cache
def realising() -> CompleteJob:
    return CompleteJob(load().model, {"complete": True, "detokenize": True}, 1, OrderJob)


def clause(
    verb: str,
    subject: Part | None = None,
    *parts: Part,
    object: Part | None = None,
    modifiers: Sequence[Part] = (),
    opening: Part | None = None,
    adverb: str | None = None,
    tense: Literal["present", "past", "future"] = "present",
    aspect: Literal["simple", "perfect", "progressive", "perfect progressive"] = "simple",
    modal: str | None = None,
    negated: bool = False,
    passive: bool = False,
    question: bool = False,
    imperative: bool = False,
) -> Phrase:
    """The `parts` follow the verb in their order: up to two objects or an adjective, and then any modifiers.

    `object` and `modifiers` name the same parts. `opening` starts the clause, and `adverb` goes where it reads best.
    Under `passive`, `subject` is still the one who acts, and may be left out.
    """
    feats = [
        chosen("tense", tense, TENSES),
        chosen("aspect", aspect, ASPECTS),
        "Polarity=Neg" * flag("negated", negated),
    ]
    feats += ["Voice=Pass" * flag("passive", passive), "ClauseType=Int" * flag("question", question)]
    if flag("imperative", imperative):
        if subject is not None or modal or question or tense != "present":
            raise ValueError("an imperative has no subject, modal or tense, and is no question")
        feats[0] = "Mood=Imp"
    if isinstance(modifiers, str | Phrase):
        raise TypeError(f"modifiers must be a list, such as [{modifiers!r}]")
    children = arguments(
        subject, [*([] if object is None else [object]), *parts, *map(as_modifier, modifiers)], passive
    )
    if modal is not None:
        if modal not in lexicon.MODALS - {"ought", "need"} or tense == "future":
            raise ValueError(f"modal must be a verb such as can, may or must, and has no future; {modal!r} won't do")
        children.append(Word(lemma=modal, upos="AUX", label="aux"))
    if adverb is not None:
        children.append(Word(lemma=text_of("adverb", adverb), upos="ADV", label="advmod", phrase_head=0))
    if opening is not None:
        first = as_modifier(opening)
        children.insert(0, as_dependent(first.word, label_for(first, OPENING, "open a clause"), -1))
    return Phrase(head("verb", verb, "VERB", feats, children), CLAUSE)


def arguments(subject: Part | None, parts: Sequence[Part], passive: bool) -> list[Word]:
    phrases, children, later = [as_phrase(part) for part in parts], list[Word](), list[Word]()
    objects = [each.word for each in phrases if each.kind == NOUN]
    if len(objects) > 2 or [each.kind for each in phrases[: len(objects)]] != [NOUN] * len(objects):
        raise ValueError("a verb has two objects at most, and they come first; wrap other text in fixed() or pp()")
    doer = None if subject is None else nominal("a subject", subject, NON_FINITE)
    if passive:
        if not objects:
            raise ValueError("a passive clause needs an object, which becomes its subject")
        children.append(as_dependent(objects.pop(0), "nsubj:pass"))
        later += [as_dependent(doer.word, "obl:agent")] if doer else []
    elif doer and doer.word.form == "there" and objects:
        children += [as_dependent(doer.word, "expl"), as_dependent(objects.pop(0), "nsubj")]
    elif doer:
        children.append(as_dependent(doer.word, "nsubj" if doer.kind == NOUN else "csubj"))
    children += map(as_dependent, objects, ["iobj", "obj"][-len(objects) :])
    for each in phrases:
        if each.kind == ADJECTIVE:
            children.append(as_dependent(each.word, "xcomp"))
        elif each.kind != NOUN:
            later.append(as_dependent(each.word, label_for(each, AFTER_VERB, "follow a verb")))
    return children + in_turn(later)


def to(verb: str, *parts: Part, negated: bool = False, passive: bool = False) -> Phrase:
    """An infinitive: `to("cut", noun("cost", plural=True))`."""
    return non_finite("VerbForm=Inf", verb, parts, negated, passive)


def ing(verb: str, *parts: Part, negated: bool = False, passive: bool = False, perfect: bool = False) -> Phrase:
    """A gerund or a participle: `pp("after", ing("win", the("cup")))`."""
    return non_finite("VerbForm=Ger" + "|Aspect=Perf" * flag("perfect", perfect), verb, parts, negated, passive)


def non_finite(form: str, verb: str, parts: Sequence[Part], negated: bool, passive: bool) -> Phrase:
    feats = [form, "Polarity=Neg" * flag("negated", negated), "Voice=Pass" * flag("passive", passive)]
    return Phrase(head("verb", verb, "VERB", feats, arguments(None, parts, False)), NON_FINITE)


def subordinate(conjunction: str, content: Phrase) -> Phrase:
    """A clause after a word such as `because`, `if` or `that`."""
    marker = Word(text_of("conjunction", conjunction), upos="SCONJ", label="mark", phrase_head=0)
    return Phrase(with_children(required("subordinate() takes", content, CLAUSE).word, marker), SUBORDINATE)


def relative(content: Phrase, *, commas: bool | None = None) -> Phrase:
    """A clause about a noun. It lacks the noun's role, or has `who` or `which` in it. A name gets `commas` unasked."""
    word = required("relative() takes", content, CLAUSE).word
    feats = word.feats if commas is None else f"{word.feats}|Restrictive={'No' if flag('commas', commas) else 'Yes'}"
    return Phrase(Word(lemma=word.lemma, upos=word.upos, feats=feats, children=word.children, phrase_head=0), RELATIVE)


def noun(
    word: str, *modifiers: Part, plural: bool = False, owner: Part | None = None, determiner: str | None = None
) -> Phrase:
    """With no article. Strings and adjectives stand before it in their order, and other `modifiers` after it."""
    before = [Word(lemma=text_of("determiner", determiner), upos="DET", label="det")] if determiner is not None else []
    before += [as_dependent(nominal("an owner", owner).word, "nmod:poss")] if owner is not None else []
    return noun_phrase(word, modifiers, "Definite=Zero", plural, before)


def the(word: str, *modifiers: Part, plural: bool = False) -> Phrase:
    return noun_phrase(word, modifiers, "Definite=Def", plural, [])


def an(word: str, *modifiers: Part, plural: bool = False) -> Phrase:
    """With `a` or `an`, or with nothing if it is plural or cannot be counted."""
    return noun_phrase(word, modifiers, "Definite=Ind", plural, [])


def count(
    number: float | str, word: str, *modifiers: Part, definite: bool = False, owner: Part | None = None
) -> Phrase:
    """`count(1, "goal")` is `1 goal`, and `count("two", "goal")` is `two goals`."""
    before = [Word(numeral(number), upos="NUM", label="nummod", phrase_head=0)]
    before += [as_dependent(nominal("an owner", owner).word, "nmod:poss")] if owner is not None else []
    return noun_phrase(word, modifiers, f"Definite={'Def' if flag('definite', definite) else 'Zero'}", False, before)


def noun_phrase(word: str, modifiers: Sequence[Part], article: str, plural: bool, before: list[Word]) -> Phrase:
    feats = [article, "Number=Plur" * flag("plural", plural)]
    return Phrase(head("noun", word, "NOUN", feats, before + around_noun(modifiers)), NOUN)


def around_noun(modifiers: Sequence[Part]) -> list[Word]:
    phrases = [each if isinstance(each, Phrase) else adjective(numeral(each)) for each in modifiers]
    after = (
        as_dependent(each.word, label_for(each, AFTER_NOUN, "follow a noun"))
        for each in phrases
        if each.kind != ADJECTIVE
    )
    return [as_dependent(each.word, "amod") for each in phrases if each.kind == ADJECTIVE] + in_turn(after)


def name(text: str, *modifiers: Part, plural: bool = False) -> Phrase:
    """It comes out as it is. A `plural` one takes a plural verb. A noun phrase among the `modifiers` gets commas."""
    feats = "Number=Plur" if flag("plural", plural) else None
    word = Word(text_of("name", text), upos="PROPN", feats=feats, phrase_head=0, children=around_noun(modifiers))
    return Phrase(word, NOUN)


def fixed(text: str) -> Phrase:
    """A modifier that comes out as it is, such as `3-1` or `last week`."""
    return Phrase(Word(text_of("fixed text", text), upos="X", phrase_head=0), TEXT)


def adjective(word: str, *modifiers: Part, degree: Degree | None = None, than: Part | None = None) -> Phrase:
    """Strings stand before it, as `very` does, and other `modifiers` after it. `than` makes it a comparative."""
    return Phrase(gradable("adjective", word, "ADJ", modifiers, degree, than), ADJECTIVE)


def adverb(word: str, *modifiers: Part, degree: Degree | None = None, than: Part | None = None) -> Phrase:
    """Its arguments are those of `adjective`."""
    return Phrase(gradable("adverb", word, "ADV", modifiers, degree, than), ADVERB)


def gradable(
    kind: str, word: str, upos: str, modifiers: Sequence[Part], degree: Degree | None, than: Part | None
) -> Word:
    feats = chosen("degree", degree if than is None else degree or "comparative", DEGREES)
    before = [
        Word(lemma=numeral(each), upos="ADV", label="advmod", phrase_head=0)
        for each in modifiers
        if not isinstance(each, Phrase)
    ]
    later = [each for each in modifiers if isinstance(each, Phrase)] + ([] if than is None else [pp("than", than)])
    after = (as_dependent(each.word, label_for(each, AFTER_VERB, f"follow an {kind}")) for each in later)
    return head(kind, word, upos, [feats or ""], before + in_turn(after))


def pp(preposition: str, content: Part) -> Phrase:
    """A prepositional phrase, of a noun phrase or an `ing` phrase."""
    phrase, form = nominal("what follows a preposition", content, NON_FINITE), text_of("preposition", preposition)
    marker = Word(form, upos="ADP", label="case" if phrase.kind == NOUN else "mark", phrase_head=0)
    return Phrase(with_children(phrase.word, marker), PP if phrase.kind == NOUN else SUBORDINATE)


def joined(conjunction: str, *members: Part | Iterable[Part]) -> Phrase:
    """A list of any length, of one kind of phrase. Its members may also come as one Python list or other iterable."""
    flat = list[object]()
    for member in members:
        flat += member if isinstance(member, Iterable) and not isinstance(member, str | bytes) else [member]
    if not flat:
        raise ValueError("a list needs at least one member")
    first, *others = map(as_phrase, flat)
    if strange := next((each for each in others if each.kind != first.kind), None):
        raise ValueError(f"the members of a list must be of one kind, and these are {first.kind} and {strange.kind}")
    words = [each.word for each in others]
    if words:
        words[-1] = with_children(
            words[-1], Word(text_of("conjunction", conjunction), upos="CCONJ", label="cc", phrase_head=0)
        )
    return Phrase(with_children(first.word, *(as_dependent(word, "conj") for word in words)), first.kind)


def all_of(*members: Part | Iterable[Part]) -> Phrase:
    return joined("and", *members)


def any_of(*members: Part | Iterable[Part]) -> Phrase:
    return joined("or", *members)


def head(kind: str, lemma: str, upos: str, feats: Sequence[str], children: Sequence[Word]) -> Word:
    features = "|".join(sorted(filter(None, feats))) or None
    return Word(lemma=text_of(kind, lemma), upos=upos, feats=features, children=children, phrase_head=0)


def with_children(word: Word, *children: Word) -> Word:
    return as_dependent(word, None, None, (*(word.children or ()), *children))


def in_turn(words: Iterable[Word]) -> list[Word]:
    """They follow their head in this order, but for a question word, which grammar moves."""
    return [as_dependent(word, word.label, None if asks(word) else place) for place, word in enumerate(words, 1)]


def asks(word: Word) -> bool:
    near = (child for child in word.children or () if isinstance(child, Word) and child.label in CARRIERS)
    return word.upos != "VERB" and (word.lemma in QUESTION_WORDS or any(map(asks, near)))


def as_phrase(part: object) -> Phrase:
    if isinstance(part, Phrase):
        return part
    text = numeral(part)
    text = text.lower() if len(text) > 1 and text.istitle() and text.lower() in lexicon.PRONOUN_OF else text
    if text == "I" or (text != "i" and (text in lexicon.PRONOUN_OF or text in lexicon.OTHER_PRONOUNS)):
        return Phrase(Word(lemma=text, upos="PRON"), NOUN)
    if text in QUESTION_WORDS:
        return adverb(text)
    return name(text) if isinstance(part, str) else Phrase(Word(text, upos="NUM"), NOUN)


def as_modifier(part: Part) -> Phrase:
    return fixed(part) if isinstance(part, str) and part not in QUESTION_WORDS else as_phrase(part)


def nominal(role: str, part: Part, *others: str) -> Phrase:
    return required(f"{role} must be", as_phrase(part), NOUN, *others)


def required(demand: str, phrase: object, *kinds: str) -> Phrase:
    if not isinstance(phrase, Phrase) or phrase.kind not in kinds:
        found = f"this {phrase.kind}" if isinstance(phrase, Phrase) else repr(phrase)
        raise TypeError(f"{demand} a {' or a '.join(kinds)}, not {found}")
    return phrase


def label_for(phrase: Phrase, labels: dict[str, str], place: str) -> str:
    if phrase.kind not in labels:
        raise TypeError(f"this {phrase.kind} cannot {place}; what can is: {', '.join(labels)}")
    return labels[phrase.kind]


def numeral(value: object) -> str:
    """A number as it is written, with commas from 10,000 on so that years have none; or else text."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if value - value != 0:
            raise ValueError(f"{value} is no number that can be written")
        return f"{value:,}" if abs(value) >= 10_000 else str(value)
    return text_of("part of a sentence", value)


def text_of(kind: str, value: object) -> str:
    if not isinstance(value, str):
        found = f"a {value.kind}" if isinstance(value, Phrase) else repr(value)
        raise TypeError(f"the {kind} must be a string, not {found}")
    if not (words := value.split()):
        raise ValueError(f"the {kind} is empty")
    return " ".join(words)


def flag(option: str, value: bool) -> bool:
    if value not in (True, False):
        raise TypeError(f"{option} must be True or False, not {value!r}")
    return bool(value)


def chosen(option: str, value: T, values: dict[T, str] | dict[T, str | None]) -> str:
    if not isinstance(value, str | None) or value not in values:
        raise ValueError(f"{option} must be one of {', '.join(repr(each) for each in values if each)}, not {value!r}")
    return values[value] or ""
