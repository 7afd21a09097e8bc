"""The rules for a clause: its form, the word that introduces it, and its verbs with their places."""

from linearize.completion.trees.vocabulary import CLAUSE_TYPES
from linearize.core.casing import cased_like
from linearize.english.forms import FEATURES, verb_features
from linearize.english.grammar import lexicon, verbs
from linearize.english.grammar.agreement import Agreement, subject_of, verb_agreement
from linearize.english.grammar.nodes import SUBJECTS, VERBS
from linearize.english.grammar.verbs import (
    FINITE,
    GERUND,
    IMPERATIVE,
    INFINITIVE,
    PARTICIPLE,
    PAST,
    PRESENT,
    Frame,
    Link,
)
from . import slots
from .fronting import front_question_word, front_relative_word
from .slots import at
from .tree import Phrase, Tree

CLAUSE_FEATURES = frozenset(["Tense", "Mood", "Aspect", "VerbForm"])
CLAUSE_PARTS = frozenset([*SUBJECTS, *verbs.AUXILIARIES, "expl"])
MAIN_CLAUSES = ("root", "parataxis")
FINAL_MARKS = {"Dec": ".", "Int": "?", "Exc": "!"}


def is_clause(node: Phrase) -> bool:
    if node.relation in verbs.AUXILIARIES or (node.upos in VERBS and node.relation in ("case", "mark", "fixed")):
        return False
    if node.upos in VERBS or any(child.relation in CLAUSE_PARTS for child in node.children):
        return True
    shares_copula = node.relation == "conj" and node.head and node.head.upos not in VERBS
    is_asked = node.feats.get("ClauseType") == "Int" and node.relation == "ccomp"
    return not shares_copula and (is_asked or not CLAUSE_FEATURES.isdisjoint(node.feats))


def is_edited(clause: Phrase) -> bool:
    """Whether a clause of parsed text has a feature that its words do not express."""
    feats, frame = clause.feats, verbs.frame_of(clause)
    given = {verbs.auxiliary_lemma(each) for each in clause.dependents(*verbs.AUXILIARIES)}
    is_finite = frame.form in FINITE
    lacking = (
        frame.modal and frame.modal not in given,
        frame.perfect and "have" not in given,
        frame.progressive and "be" not in given,
        frame.passive and feats.get("VerbForm") != "Part" and "Voice" in feats,
        frame.negated and not any(child.is_negator for child in clause.children) and is_finite,
        "Tense" in feats and (feats.get("VerbForm") == "Inf" or clause.upos not in VERBS),
        feats.get("ClauseType") == "Int",
    )
    return any(lacking)


def clause_type(clause: Phrase) -> str:
    """A conjunct has that of the first, unless it has its own."""
    marks = (CLAUSE_TYPES.get(child.lemma) for child in clause.children if not child.children)
    own = clause.feats.get("ClauseType") or next(filter(None, marks), "")
    return own or (clause.first_conjunct().feats.get("ClauseType", "") if clause.relation == "conj" else "")


def complete_clause(tree: Tree, clause: Phrase) -> None:
    head, role = clause.head, clause.first_conjunct().relation
    frame = clause.frame = settled_frame(tree, clause)
    if head and head.frame and shares_auxiliaries(clause, head):
        clause.main_form = head.main_form
        inflect(tree, clause, head.main_form or PRESENT, verb_agreement(clause))
        return
    is_question = clause_type(clause) == "Int" and frame.form in (PRESENT, PAST)
    if role == "acl" and frame.form in FINITE:
        asking = front_relative_word(tree, clause)
    elif is_question or role in ("ccomp", "xcomp", "csubj", "advcl", "acl"):
        asking = front_question_word(clause, looks_below=is_question)
    else:
        asking = None
    subject = clause.first("expl") or clause.first(*SUBJECTS)
    clause.is_inverted = is_question and role in MAIN_CLAUSES and subject is not None and asking is not subject
    if head and clause.relation != "conj" and not tree.is_parsed:
        add_marker(tree, clause, head, has_opener=bool(asking))
    if tree.is_parsed and (frame.negated or clause.is_inverted):
        frame = frame._replace(emphatic=False)
    chain = add_chain(tree, clause, frame)
    place_verbs(clause, chain, add_negation(tree, clause), slots.PAST_PREDICATE * (asking is clause))


def settled_frame(tree: Tree, clause: Phrase) -> Frame:
    """The frame, with its form decided and with only what English can say in that form."""
    frame, head, feats = verbs.frame_of(clause), clause.head, clause.feats
    is_main = clause.first_conjunct().relation in MAIN_CLAUSES or clause.label in ("ccomp", "acl:relcl")
    if frame.form in (GERUND, PARTICIPLE) and is_main and clause.first(*SUBJECTS) and not clause.first("mark"):
        # A participle that lost its auxiliaries with the other function words shows what they were.
        is_perfect = frame.form == PARTICIPLE and not frame.passive
        frame = frame._replace(form=PRESENT, progressive=frame.form == GERUND, perfect=frame.perfect or is_perfect)
    if frame.form is None and head and head.frame and clause.relation == "conj" and frame == Frame():
        frame = head.frame._replace(negated=False, passive=head.frame.passive * (not clause.first("obj", *SUBJECTS)))
    if frame.form is None:
        frame = frame._replace(form=usual_form(tree, clause))
    if frame.modal and frame.form not in (PRESENT, PAST):
        tree.lose(clause, "Tense", *(["Mood"] if feats.get("Mood") in verbs.MOODS else []))
        frame = frame._replace(modal="")
    elif frame.modal and frame.form == PAST:
        is_past = frame.modal in lexicon.PAST_MODALS or frame.modal == "could"
        frame = frame._replace(
            modal=lexicon.PAST_MODALS.get(frame.modal, frame.modal), perfect=frame.perfect or not is_past
        )
    elif (feats.get("Tense"), frame.form) == ("Past", IMPERATIVE) or (
        feats.get("Tense") == "Fut" and frame.modal not in ("will", "shall")
    ):
        tree.lose(clause, "Tense")
    return frame


def usual_form(tree: Tree, clause: Phrase) -> str:
    """The form of a clause whose features give none: by its own spelling, the word that introduces it, or its role."""
    head, markers, relation = clause.head, {each.lemma for each in clause.dependents("mark")}, clause.relation
    if clause.upos == "VERB" and clause.word.lemma and clause.form.lower() != clause.lemma:
        for xpos in "VBD", "VBZ", "VBG", "VBN":
            if tree.forms.inflected(clause.lemma, xpos) == clause.form.lower():
                return PRESENT if xpos == "VBZ" else xpos
    if "to" in markers:
        return INFINITIVE
    if clause.first("expl", *SUBJECTS) or not head or relation in ("conj", "parataxis") or clause.label == "acl:relcl":
        return PAST if head and head.frame and head.frame.form == PAST else PRESENT
    if markers & lexicon.PREPOSITIONAL_MARKERS or (relation == "xcomp" and head.lemma in lexicon.TAKE_GERUND):
        return GERUND
    if verbs.frame_of(clause).passive and relation in ("acl", "advcl", "amod"):
        return PARTICIPLE
    return GERUND if relation in ("csubj", "nsubj", "amod", "compound") else INFINITIVE


def shares_auxiliaries(clause: Phrase, head: Phrase) -> bool:
    """Whether a conjunct needs none of its own, as in `is singing and dancing`."""
    is_alike = clause.relation == "conj" and clause.frame == head.frame and clause.upos in VERBS and head.upos in VERBS
    is_bare = not any(child.relation in CLAUSE_PARTS or child.relation == "mark" for child in clause.children)
    return is_alike and is_bare and not (head.frame and head.frame.negated)


def add_marker(tree: Tree, clause: Phrase, head: Phrase, has_opener: bool) -> None:
    """Add `to`, `for`, `that` or `whether` where the clause needs it."""
    markers, form = {each.lemma for each in clause.dependents("mark")}, clause.frame.form if clause.frame else None
    if clause.word.optional or clause.word.position == 1:
        return
    if not has_opener and not markers - {"to"} and (opener := opening_word(tree, clause, head, form)):
        tree.add(opener, "SCONJ", "IN", "mark", clause)
    is_bare = head.lemma in lexicon.TAKE_BARE_INFINITIVE and not (head.frame and head.frame.passive)
    is_bare = is_bare and (head.lemma != "have" or bool(head.first("obj"))) and clause.relation in ("xcomp", "ccomp")
    if form == INFINITIVE and "to" not in markers and not is_bare:
        tree.add("to", "PART", "TO", "mark", clause)


def opening_word(tree: Tree, clause: Phrase, head: Phrase, form: str | None) -> str | None:
    if clause.feats.get("ClauseType") == "Int" and clause.relation not in MAIN_CLAUSES:
        return "whether"
    if form not in (PRESENT, PAST):
        return "for" if form == INFINITIVE and clause.first(*SUBJECTS) and clause.relation != "ccomp" else None
    if clause.label in ("csubj", "acl") or (clause.label == "ccomp" and needs_that(clause, head)):
        return "that"
    guessed = tree.guessed_words(clause, "mark") if clause.relation == "advcl" else []
    return guessed[0].lemma if guessed else None


def needs_that(clause: Phrase, head: Phrase) -> bool:
    """After the commonest verbs of saying and thinking it is left out, and it must be if the subject has moved."""
    is_quoted = any(child.upos == "PUNCT" for child in clause.children)
    return head.lemma not in lexicon.BRIDGE_VERBS and bool(clause.first("expl", *SUBJECTS)) and not is_quoted


def add_chain(tree: Tree, clause: Phrase, frame: Frame) -> list[Phrase]:
    """The clause's verbs in their order, with their forms. A given auxiliary takes the place of the one that it is."""
    *links, main = verbs.chain(frame, verbs.is_copula(clause), clause.is_inverted)
    links += [main._replace(lemma="be", label="cop")] if clause.upos not in VERBS else []
    given, agreement, chain = clause.dependents(*verbs.AUXILIARIES), asked_agreement(clause), list[Phrase]()
    for link in links:
        auxiliary = min(
            (each for each in given if is_link(each, link)), key=lambda each: each.label != link.label, default=None
        )
        if auxiliary:
            given.remove(auxiliary)
        chain.append(auxiliary or tree.add(link.lemma, "AUX", "VB", link.label, clause))
        if link.lemma not in lexicon.MODALS:
            inflect(tree, chain[-1], link.form, agreement)
        elif chain[-1].xpos != "MD":
            chain[-1].xpos, chain[-1].realised = "MD", FEATURES["MD"]
            chain[-1].form = link.lemma if chain[-1].is_open else chain[-1].form
    for spare in given:
        spare.slot = slots.FIRST_VERB, slots.LATER_VERBS + len(links)
    clause.main_form = main.form
    if clause.upos in VERBS:
        inflect(tree, clause, main.form, agreement)
        chain.append(clause)
    return chain


def is_link(auxiliary: Phrase, link: Link) -> bool:
    lemma = verbs.auxiliary_lemma(auxiliary)
    return link.lemma in (lemma, lexicon.PAST_MODALS.get(lemma)) or auxiliary.label == link.label == "cop"


def asked_agreement(clause: Phrase) -> Agreement:
    """A verb's own person and number win over its subject's. Without a subject, it agrees with the noun it modifies."""
    person, plural = verb_agreement(clause)
    feats = clause.feats if clause.upos in VERBS and not (clause.word.xpos and subject_of(clause)) else {}
    own_person = int(feats["Person"]) if feats.get("Person") in ("1", "2", "3") else person
    return own_person, feats["Number"] == "Plur" if "Number" in feats else plural


def inflect(tree: Tree, verb: Phrase, form: str, agreement: Agreement) -> None:
    """A contracted auxiliary keeps its form if that is still the right one, and it has not moved to the front."""
    lemma = verbs.auxiliary_lemma(verb) if verb.relation in verbs.AUXILIARIES else verb.word.lemma or verb.lemma
    spelt, xpos = tree.forms.verb(lemma, form, agreement, None if verb.form[0] in "'’" else verb.form)
    is_kept = verb.form[0] in "'’" and verb.xpos == xpos and not (verb.head or verb).is_inverted
    if verb.is_open and not is_kept and spelt.lower() != verb.form.lower():
        verb.form = cased_like(spelt, verb.form) if spelt.islower() else spelt
    if verb.is_open:
        verb.xpos, verb.realised = xpos, verb_features(xpos, form, agreement)


def add_negation(tree: Tree, clause: Phrase) -> Phrase | None:
    given = next((child for child in clause.children if child.is_negator), None)
    if given or not (clause.frame and clause.frame.negated):
        return given
    added = tree.add("not", "PART", "RB", "advmod", clause)
    added.realised = "Polarity=Neg"
    return added


def place_verbs(clause: Phrase, chain: list[Phrase], negator: Phrase | None, shift: float) -> None:
    """Give the verbs, the negation and the subject their slots. All are `shift` later if the predicate is fronted."""
    first, *later = chain
    is_finite, dummy = clause.frame is not None and clause.frame.form in FINITE, clause.first("expl")
    for turn, verb in enumerate(later):
        verb.slot = verb.slot if verb is clause else at(slots.LATER_VERBS + turn + shift)
    start = slots.HEAD if first is clause else (slots.INVERTED_VERB if clause.is_inverted else slots.FIRST_VERB) + shift
    if first is not clause:
        first.slot = at(start)
    if negator and negator.form.lower() != "not":
        negator.slot = at(start + 0.5)
        if first.is_open:
            first.form = lexicon.BEFORE_NEGATIVE_CLITIC.get(first.form, first.form)
    elif negator:
        negator.slot = at(
            slots.NOT_TO if not is_finite else slots.AFTER_BE + 1 if first is clause else slots.NOT + shift
        )
    for subject in clause.dependents("expl", *SUBJECTS):
        if dummy and subject is not dummy and not subject.is_fronted:
            subject.slot = at(slots.CLAUSE if subject.relation == "csubj" else slots.OBJECT)
        elif not subject.is_fronted:
            subject.slot = at(slots.AFTER_BE if first is clause and clause.is_inverted else slots.SUBJECT + shift)
    clause.shift, clause.is_finite_be = shift, first is clause and clause.lemma == "be" and is_finite


def add_final_mark(tree: Tree, root: Phrase) -> None:
    """A finite clause ends in a full stop, and parsed text only in what its features ask for."""
    kind, marks = root.feats.get("ClauseType"), [each for each in root.subtree() if each.lemma in CLAUSE_TYPES]
    if marks or root.upos == "PUNCT" or any(word.position == -1 for word in tree.given):
        if kind and kind not in {CLAUSE_TYPES[mark.lemma] for mark in marks}:
            tree.lose(root, "ClauseType")
        for mark in marks if len(marks) == 1 and (kind or not tree.is_parsed) else ():
            mark.slot = at(slots.FINAL_MARK) if mark.head is root else None
    elif kind in FINAL_MARKS or (root.frame and root.frame.form in FINITE and not tree.is_parsed):
        tree.add(FINAL_MARKS.get(kind or "", "."), "PUNCT", ".", "punct", root, slots.FINAL_MARK)
