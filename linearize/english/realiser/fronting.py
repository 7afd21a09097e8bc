"""Moving a question word or a relative word, with its phrase, to the front of its clause."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import SUBJECTS, VERBS
from linearize.english.words import QUESTION_WORDS
from . import slots
from .slots import at
from .tree import Phrase, Tree

CARRIED = ("det", "advmod", "amod", "nummod")  # A question word in these relations takes its head along.
ROLES = (*SUBJECTS, "obj", "iobj", "xcomp", "obl", "pobj", "advmod")  # Of several question words, the first moves.
LOWER_CLAUSES = ("ccomp", "xcomp", "prep", "agent")
MAX_DEPTH = 3  # of a question word in its phrase
CIRCUMSTANCES = lexicon.TIME_NOUNS | {"way", "reason", "extent", "purpose", "order", "case", "circumstance"}


def is_question_word(word: Phrase) -> bool:
    kind = word.feats.get("PronType", "")
    return "Int" in kind or (word.lemma in QUESTION_WORDS and kind in ("", "Rel"))


def is_relative_word(word: Phrase) -> bool:
    return word.lemma in lexicon.RELATIVE_WORDS and (word.lemma != "that" or word.relation not in ("det", "mark"))


def has_word(phrase: Phrase, is_wanted: Callable[[Phrase], bool], depth: int = MAX_DEPTH) -> bool:
    """Whether it is such a word or moves with one, as `which dog`, `whose dog` and `how many dogs` do."""
    if is_wanted(phrase):
        return True
    carried = (each for each in phrase.children if each.relation in CARRIED or each.label == "nmod:poss")
    if phrase.frame:  # As a predicate, it moves only with what is in its own phrase.
        carried = (each for each in carried if each.relation != "advmod" or is_of_degree(each, phrase))
    return bool(depth) and phrase.upos not in VERBS and any(has_word(each, is_wanted, depth - 1) for each in carried)


def is_of_degree(adverb: Phrase, predicate: Phrase) -> bool:
    return adverb.relation == "advmod" and predicate.upos in ("ADJ", "ADV") and adverb.lemma in lexicon.INTENSIFIERS


def movable(clause: Phrase, looks_below: bool) -> Iterator[Phrase]:
    """The clause's arguments and adverbials, and then those of the clauses that it governs, unless they ask too."""
    clauses = [clause]
    for each in clauses:
        dependents = [child for child in each.children if child.relation in ROLES and not child.first(*SUBJECTS)]
        dependents = [child for child in dependents if not is_of_degree(child, each)]
        yield from sorted(dependents, key=lambda child: ROLES.index(child.relation))
        for lower in each.dependents(*LOWER_CLAUSES):
            is_asking = lower.feats.get("ClauseType") == "Int" or each.lemma in lexicon.ASKING_VERBS
            if lower.relation in ("prep", "agent") or (looks_below and not is_asking):
                clauses.append(lower)


def front(clause: Phrase, is_wanted: Callable[[Phrase], bool], looks_below: bool) -> Phrase | None:
    """The phrase that comes first, which may be the clause's own predicate."""
    found = (phrase for phrase in movable(clause, looks_below) if has_word(phrase, is_wanted))
    if not (phrase := next(found, None)):
        return clause if clause.upos not in VERBS and has_word(clause, is_wanted) else None
    if (
        (origin := phrase.head)
        and (preposition := phrase.labelled("case"))
        and is_stranded(preposition, phrase, clause)
    ):
        preposition.attach(origin)
        preposition.slot = at(slots.COMPLEMENT + 0.5)
    if phrase.head is not clause:
        phrase.attach(clause)
    phrase.slot, phrase.is_fronted = at(slots.QUESTION_WORD), True
    if phrase.lemma == "who" and phrase.labelled("case") and phrase.is_open:
        phrase.lemma = phrase.form = "whom"
    return phrase


def is_stranded(preposition: Phrase, phrase: Phrase, clause: Phrase) -> bool:
    """`Who did you talk to?`, but `to whom`, `the house in which` and `In which year`."""
    is_formal = phrase.lemma == "whom" or (clause.relation == "acl" and phrase.lemma not in ("that", "who"))
    return not (is_formal or preposition.lemma in lexicon.NEVER_STRANDED or phrase.lemma in CIRCUMSTANCES)


def front_question_word(clause: Phrase, looks_below: bool) -> Phrase | None:
    return front(clause, is_question_word, looks_below)


def front_relative_word(tree: Tree, clause: Phrase) -> Phrase | None:
    """A relative clause needs a pronoun if it has no subject, or if it is set off by commas."""
    if (phrase := front(clause, is_relative_word, looks_below=True)) or clause.label != "acl:relcl" or not clause.head:
        return phrase
    noun, has_subject = clause.head, clause.first("expl", *SUBJECTS)
    if tree.is_parsed or (has_subject and is_restrictive(clause)):
        return None
    is_person = noun.lemma in lexicon.PEOPLE or noun.lemma.endswith(("man", "body", "one")) or noun.is_personal
    form, xpos = ("who", "WP") if is_person else ("that" if is_restrictive(clause) else "which", "WDT")
    added = tree.add(form, "PRON", xpos, "obj" if has_subject else "nsubj", clause, slots.QUESTION_WORD)
    if form == "which" and (noun.upos == "PROPN" or noun.lemma.endswith(lexicon.DOER_ENDINGS)):  # It may be a person.
        added.word, added.is_open = replace(added.word, lemma=None, choices=["which", "who"]), False
    added.is_fronted, added.realised = True, "PronType=Rel"
    return added


def is_restrictive(modifier: Phrase) -> bool:
    """A name or a pronoun needs nothing to pick it out. Commas that are given say the same."""
    if (stated := modifier.feats.get("Restrictive")) or not (noun := modifier.head):
        return stated == "Yes"
    if modifier.relation == "appos":
        return (
            modifier.upos == "PROPN" and noun.upos == "NOUN" and not (noun.first("det") or noun.labelled("nmod:poss"))
        )
    return noun.upos != "PROPN" and not noun.is_personal and all(child.lemma != "," for child in modifier.children)
