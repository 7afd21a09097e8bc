"""What a word's place in its tree decides: a noun's number, a pronoun's case, and what a verb agrees with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from linearize.core._word import with_tags
from linearize.core.sentence import Word
from . import lexicon
from .nodes import NOUNS, SUBJECTS, VERBS, Constituent, implied_tag
from .spelling import pronoun_form

C = TypeVar("C", bound=Constituent)
Agreement = tuple[int, bool]  # a person, and whether it is plural
FIRST_SINGULAR, THIRD_SINGULAR, THIRD_PLURAL = (1, False), (3, False), (3, True)
MAX_STEPS = 20  # Agreement is followed through at most this many relative pronouns and partitives.


def is_many(numeral: Constituent) -> bool:
    """Whether a numeral asks for a plural, as all but one do."""
    return numeral.lemma not in lexicon.ONE or any(child.upos == "NUM" for child in numeral.children)


def is_mass(noun: Constituent) -> bool:
    return noun.lemma in lexicon.UNCOUNTABLE or (noun.lemma in lexicon.USUALLY_MASS and not noun.first("nummod"))


def is_invariable(noun: Constituent) -> bool:
    """Whether it keeps its form when it is counted: 3 km, 5 %, two million, a 3 point lead."""
    is_symbol = not noun.lemma[-1].isalnum() or noun.lemma[0] in "°$£€¥"
    is_modifier = noun.relation in ("compound", "amod") or (noun.head and noun.head.relation == "amod")
    return bool(is_symbol or is_modifier or noun.lemma in lexicon.UNITS or noun.lemma in lexicon.MULTIPLIERS)


def is_counted(noun: Constituent) -> bool:
    """Whether a numeral or a quantifier makes it plural. A number after the noun only names it, as in room 5."""
    for child in noun.children:
        if child.relation == "nummod" and (child.word.lin or 0) <= 0 and noun.upos != "PROPN":
            return is_many(child)
        if child.relation in ("det", "amod") and child.lemma in lexicon.PLURAL_QUANTIFIERS:
            return True
    quantifiers = (child.lemma in lexicon.MASS_OR_PLURAL_QUANTIFIERS for child in noun.dependents("det", "amod"))
    if any(quantifiers) and noun.lemma not in lexicon.TIME_NOUNS:
        return not is_mass(noun)
    whole = noun.head if noun.relation == "nmod" and (case := noun.first("case")) and case.lemma == "of" else None
    is_part = whole and (whole.lemma in lexicon.PLURAL_QUANTIFIERS | lexicon.DISTRIBUTIVES | lexicon.NUMBER_WORDS)
    return bool(is_part) and not is_mass(noun)


def is_plural(noun: Constituent) -> bool:
    """Whether the noun takes its plural form."""
    if number := noun.feats.get("Number"):
        return number != "Sing" and noun.lemma not in lexicon.UNCOUNTABLE
    return is_counted(noun) and not is_invariable(noun) and noun.lemma not in lexicon.UNCOUNTABLE


def agreement_of(subject: Constituent, is_after_verb: bool = False) -> Agreement:
    """Conjuncts with `and` are plural. With `or`, and after `there`, the one nearest to the verb decides."""
    for _ in range(MAX_STEPS):
        if (members := list(subject.conjuncts())) and not is_after_verb:
            joined = {cc.lemma for member in (subject, *members) for cc in member.dependents("cc")}
            if not joined & {"or", "nor"}:
                is_each = any(child.lemma in ("each", "every") for child in subject.dependents("det"))
                return THIRD_SINGULAR if is_each else THIRD_PLURAL
            subject = last_of(members)
        if not (source := source_of(subject)):
            break
        subject = source
    return own_agreement(subject)


def last_of(members: Sequence[C]) -> C:
    """The conjunct that comes last: by the given order, or else as the one with the conjunction."""
    numbers = {member.index + 1 for member in members}

    def lateness(member: Constituent) -> tuple[bool, int, bool, bool]:
        is_followed = bool(numbers.intersection(member.word.before or ()) or member.first("conj"))
        return not is_followed, member.word.lin or 0, bool(member.first("cc")), member.lemma == "i"

    return max(members, key=lateness)


def source_of(subject: Constituent) -> Constituent | None:
    """The word whose number it has: a relative pronoun's noun, or the whole of which it is a part."""
    clause = subject.head and subject.head.first_conjunct()
    if subject.lemma in lexicon.RELATIVE_WORDS and clause and clause.relation == "acl":
        return clause.head
    is_some = subject.lemma == "number" and (
        subject.feats.get("Definite") == "Ind" or any(child.lemma == "a" for child in subject.children)
    )
    if is_some or subject.lemma in lexicon.PARTITIVES:
        preposition = subject.first("prep")
        return preposition.first("pobj") if preposition else subject.labelled("nmod")
    return None


def own_agreement(word: Constituent) -> Agreement:
    lemma, number = word.lemma, word.feats.get("Number")
    if word.is_personal and lemma not in ("mine", "yours", "ours", "theirs"):
        name = lexicon.PRONOUN_OF[lemma]
        return lexicon.PERSONS.get(name, 3), name in ("we", "they") or number == "Plur"
    if lemma in lexicon.ALWAYS_PLURAL or (word.upos not in NOUNS and lemma in lexicon.PLURAL_QUANTIFIERS):
        return THIRD_PLURAL
    if word.upos == "NUM" and not number:
        return 3, is_many(word) and not (lemma.isdigit() and len(lemma) == len("2000"))
    if word.relation == "csubj" or word.upos in VERBS:
        return THIRD_SINGULAR
    return 3, is_plural(word) or (not number and lemma in ("some", "all", "most", "others"))


def subject_of(clause: C) -> C | None:
    """Its own, or that of the clause that it is coordinated with. In spaCy's scheme, `there is` has a predicate."""
    while (
        not (subject := clause.first(*SUBJECTS))
        and clause.relation == "conj"
        and clause.head
        and not clause.first("expl")
    ):
        clause = clause.head
    return subject or (clause.first("expl") and clause.first("xcomp", "obj"))


def verb_agreement(clause: Constituent) -> Agreement:
    subject, dummy = subject_of(clause), clause.first("expl")
    if not subject or (dummy and dummy.lemma == "it"):
        return THIRD_SINGULAR
    return agreement_of(subject, is_after_verb=bool(dummy))


def shows(form: str, xpos: str | None, agreement: Agreement) -> bool:
    """Whether a verb's lower-cased form allows that person and number. One that is not finite allows any."""
    is_first, is_third = agreement == FIRST_SINGULAR, agreement == THIRD_SINGULAR
    if form in ("am", "'m"):
        return is_first
    if form in ("was", "were", "are", "'re"):
        return (form == "was") == (is_first or is_third)
    return xpos not in ("VBZ", "VBP") or (xpos == "VBZ") == is_third


def disagrees(verb: Constituent) -> bool:
    """Whether it is a verb whose form its subject rules out. In a dependent clause, `were` may be a subjunctive."""
    clause, form = verb.head if verb.head and verb.relation in ("aux", "cop") else verb, verb.form.lower()
    if verb.upos not in VERBS or not subject_of(clause) or (form == "were" and clause.head):
        return False
    if len(subjects := [each.index for each in clause.dependents(*SUBJECTS)]) > 1:  # The parser has split a list.
        is_joined = any(cc.lemma == "and" and subjects[0] < cc.index < subjects[-1] for cc in clause.dependents("cc"))
        return is_joined and not shows(form, verb.xpos, THIRD_PLURAL)
    return not shows(form, verb.xpos, verb_agreement(clause))


def pronoun_role(pronoun: Constituent) -> int:
    """Which of its forms a personal pronoun takes. A lemma that is a possessive or a reflexive stays one."""
    top, feats, forms = pronoun.first_conjunct(), pronoun.feats, lexicon.PRONOUNS[lexicon.PRONOUN_OF[pronoun.lemma]]
    if feats.get("Reflex") == "Yes" or pronoun.lemma.endswith(("self", "selves")):
        return lexicon.REFLEXIVE
    if top.label == "nmod:poss" or top.relation == "det":
        return lexicon.POSSESSIVE
    if feats.get("Poss") == "Yes" or pronoun.lemma not in ("i", *forms[: lexicon.POSSESSIVE]):
        return lexicon.INDEPENDENT
    if case := feats.get("Case"):
        return lexicon.SUBJECT if case == "Nom" else lexicon.OBJECT
    if top.relation == "nsubj" and top.head:
        is_finite = top.head.feats.get("VerbForm", "Fin") == "Fin" or top.head.first("aux", "cop") or not top.head.head
        return (
            lexicon.SUBJECT
            if is_finite and not any(each.lemma == "to" for each in top.head.children)
            else lexicon.OBJECT
        )
    return lexicon.SUBJECT if not top.head and not top.children else lexicon.OBJECT


def nominal_form(node: Constituent) -> str | None:
    """The form of a pronoun or a demonstrative, or None for any other word."""
    if node.is_personal:
        return pronoun_form(node.lemma, pronoun_role(node), node.feats)
    if node.lemma == "who" and node.label == "nmod:poss":
        return "whose"
    if node.lemma in lexicon.PLURAL_DEMONSTRATIVES and node.upos in ("DET", "PRON"):
        noun = node.head if node.relation == "det" and node.head and "Number" not in node.feats else node
        return lexicon.PLURAL_DEMONSTRATIVES[node.lemma] if is_plural(noun) else node.lemma
    return None


def settled(words: Sequence[Word], bare: Sequence[int]) -> Sequence[Word]:
    """For the inflector, which adds no words: the `bare` lemmas with what the tree decides about them."""
    nodes, words = Constituent.all_of(words), list(words)
    for node in nodes:
        node.upos = node.upos or implied_tag(node)
    for index in bare:
        node, word, added = nodes[index], words[index], ""
        if node.is_personal and (form := nominal_form(node)) and form.lower() != node.lemma:
            words[index] = replace(word, form=form, lemma=form)
        elif node.upos == "NOUN" and "Number" not in node.feats and is_plural(node):
            added = "Number=Plur"
        elif node.upos in VERBS and "Tense" in node.feats and not node.feats.keys() & {"Person", "Number"}:
            clause = node.head if node.head and node.relation in ("aux", "cop") else node
            if subject_of(clause) and node.feats.get("VerbForm", "Fin") == "Fin" and not node.first("aux"):
                person, plural = verb_agreement(clause)
                added = f"Number={'Plur' if plural else 'Sing'}|Person={person}"
        if added:
            words[index] = with_tags(
                word, node.upos, None, "|".join(sorted(f"{word.feats or ''}|{added}".strip("|").split("|")))
            )
    return words
