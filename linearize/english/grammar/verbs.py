"""A clause's frame, which is what its verbs express, and the chain of auxiliaries that expresses it."""

from typing import NamedTuple

from . import lexicon
from .nodes import SUBJECTS, VERBS, Constituent

# The form of a chain's first verb, by its Penn tag. An imperative looks like an infinitive, but takes `do`.
PRESENT, PAST, IMPERATIVE, INFINITIVE, GERUND, PARTICIPLE = "VBP", "VBD", "imperative", "VB", "VBG", "VBN"
FINITE = PRESENT, PAST, IMPERATIVE
MOODS = {"Pot": "can", "Cnd": "would", "Nec": "should"}
AUXILIARIES = ("aux", "cop")


class Frame(NamedTuple):
    form: str | None = None  # None while it is unknown
    modal: str = ""
    perfect: bool = False
    progressive: bool = False
    passive: str = ""  # the auxiliary: be or get
    negated: bool = False
    emphatic: bool = False  # whether it has `do` although nothing calls for that


class Link(NamedTuple):
    """A verb of a chain. The last is the main verb, which has no lemma or label here."""

    lemma: str
    label: str
    form: str


def chain(frame: Frame, is_copula: bool, is_inverted: bool = False) -> list[Link]:
    """Each auxiliary takes the form that is due, and sets that of the next verb."""
    form, auxiliaries = frame.form or PRESENT, [Link(frame.modal, "aux", INFINITIVE)] if frame.modal else []
    auxiliaries += [Link("have", "aux", PARTICIPLE)] * frame.perfect + [Link("be", "aux", GERUND)] * frame.progressive
    if frame.passive and (auxiliaries or form != PARTICIPLE):
        auxiliaries.append(Link(frame.passive, "aux:pass", PARTICIPLE))
    # Only an auxiliary or `be` can take `not` or open a question, and in an imperative only `do` can.
    has_operator = auxiliaries[0].lemma != "get" if auxiliaries else is_copula
    needs_operator = frame.negated or is_inverted or frame.emphatic
    if form in FINITE and needs_operator and (not has_operator or form == IMPERATIVE):
        auxiliaries.insert(0, Link("do", "aux", INFINITIVE))
    links = []
    for lemma, label, following in auxiliaries:
        links.append(Link(lemma, label, form))
        form = following
    return [*links, Link("", "", form)]


def is_copula(clause: Constituent) -> bool:
    """Whether its main verb is `be`, be that the head or a dependent of the predicate."""
    return clause.lemma == "be" if clause.upos in VERBS else True


def auxiliary_lemma(auxiliary: Constituent) -> str:
    """The form tells, whatever lemma a scheme gives it. Only a clitic or `get` needs its lemma."""
    form = auxiliary.form.lower().replace("’", "'")
    if form in ("'s", "'d") and auxiliary.lemma in ("be", "have", "do", "would"):
        return auxiliary.lemma
    return lexicon.AUXILIARY_FORMS.get(form, (auxiliary.lemma,))[0]


def auxiliary_form(auxiliary: Constituent) -> str | None:
    """The form that a given auxiliary shows, if it is more than a bare lemma."""
    feats, form = auxiliary.feats, auxiliary.form.lower().replace("’", "'")
    if feats.get("VerbForm", "Fin") == "Fin" and feats.get("Mood") != "Imp" and "Tense" in feats:
        return PAST if feats["Tense"] == "Past" else PRESENT
    if feats.get("Mood") == "Imp" or auxiliary.xpos == "VB":
        return IMPERATIVE if feats.get("Mood") == "Imp" else INFINITIVE
    if auxiliary.word.lemma == auxiliary.word.form and not auxiliary.xpos:
        return None
    tag = lexicon.AUXILIARY_FORMS.get(form, ("", auxiliary.xpos))[1]
    return {"VBZ": PRESENT, "MD": PRESENT}.get(tag or "", tag)


def own_form(feats: dict[str, str]) -> str | None:
    verb_form, tense = feats.get("VerbForm"), feats.get("Tense")
    if feats.get("Mood") == "Imp":
        return IMPERATIVE
    if verb_form in ("Part", "Ger"):
        return GERUND if verb_form == "Ger" or tense == "Pres" else PARTICIPLE
    if verb_form == "Inf" and not tense:
        return INFINITIVE
    return PAST if tense == "Past" else PRESENT if tense or feats.get("Mood") in MOODS else None


def frame_of(clause: Constituent) -> Frame:
    """What the head's features ask for, together with what its given auxiliaries and negation express."""
    feats, auxiliaries = clause.feats, clause.dependents(*AUXILIARIES)
    form, aspect = own_form(feats), feats.get("Aspect", "")
    if form in (GERUND, PARTICIPLE) and (auxiliaries or feats.get("VerbForm") == "Part"):
        aspect = aspect.replace("Prog" if form == GERUND else "Perf", "")  # spaCy says this of every participle.
    labels = {child.label for child in clause.children}
    is_passive = feats.get("Voice") == "Pass" or not labels.isdisjoint(
        ["nsubj:pass", "csubj:pass", "obl:agent", "agent"]
    )
    frame = Frame(
        form,
        "will" if feats.get("Tense") == "Fut" else MOODS.get(feats.get("Mood", ""), ""),
        "Perf" in aspect,
        "Prog" in aspect,
        "be" * (is_passive and clause.upos == "VERB"),
        any(child.is_negator for child in clause.children)
        or (feats.get("Polarity") == "Neg" and not any(child.lemma == "never" for child in clause.children)),
    )
    return with_auxiliaries(frame, clause, auxiliaries) if auxiliaries else frame


def with_auxiliaries(frame: Frame, clause: Constituent, auxiliaries: list[Constituent]) -> Frame:
    """The head's own tense wins over theirs, unless it is only that of a participle."""
    shown, has_passive = set[str | None](), any(each.label == "aux:pass" for each in auxiliaries)
    for auxiliary in auxiliaries:
        lemma = auxiliary_lemma(auxiliary)
        shown.add(auxiliary_form(auxiliary))
        if lemma in lexicon.MODALS:
            frame = frame._replace(modal=lemma)
            shown.add(PRESENT)
        elif lemma == "have":
            frame = frame._replace(perfect=True)
        elif lemma == "do":
            frame = frame._replace(emphatic=True)
        elif auxiliary.label == "aux:pass" or lemma == "get":
            frame = frame._replace(passive=lemma)
        elif auxiliary.relation == "aux" and (has_passive or not (frame.passive or frame.form == PARTICIPLE)):
            frame = frame._replace(progressive=True)
        elif auxiliary.relation == "aux":
            frame, has_passive = frame._replace(passive=lemma), True
    if frame.form in FINITE:
        return frame
    first = (form for form in (PAST, PRESENT, IMPERATIVE, INFINITIVE, GERUND) if form in shown)
    return frame._replace(form=next(first, None if clause.first(*SUBJECTS) else frame.form))
