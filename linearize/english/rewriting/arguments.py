"""The changes that touch a clause's noun phrases: its voice, and the number of its subject."""

from collections.abc import Sequence

from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.grammar.agreement import Agreement, agreement_of, is_mass, is_plural, subject_of, verb_agreement
from linearize.english.grammar.spelling import pronoun_form
from linearize.english.words import QUESTION_WORDS
from .clause import Clause
from .tokens import CannotChange, Token, Tokens

NO_PASSIVE = lexicon.listed("be have become seem resemble lack cost weigh fit suit")
CASES = {lexicon.SUBJECT: "Case=Nom", lexicon.OBJECT: "Case=Acc"}
OPPOSITE_DETERMINERS = {
    True: {**lexicon.PLURAL_DEMONSTRATIVES, "every": "all", "each": "all", "another": "other"},
    False: {"these": "this", "those": "that", "all": "every"},
}


def with_role(phrase: Token, label: str, role: int) -> None:
    phrase.relabel(label)
    for word in phrase, *phrase.conjuncts():
        if word.is_personal and word.form.lower() in ("i", *lexicon.PRONOUNS[lexicon.PRONOUN_OF[word.lemma]][:2]):
            word.respell(pronoun_form(word.lemma, role, {}), feats=CASES[role])


def is_asked_for(phrase: Token, tokens: Tokens) -> bool:
    first = tokens.span(phrase)[0]
    return first is tokens.first_word and first.lemma in QUESTION_WORDS and "?" in tokens[-1].form


def make_passive(clause: Clause) -> None:
    """The object and the subject change places. The clause's frame is for the caller to change."""
    head, subject, tokens = clause.head, clause.subject, clause.tokens
    objects = [each for each in head.dependents("iobj", "obj") if each.upos != "ADP"]
    taken = min(objects, key=lambda each: each.index, default=None)
    if not subject or not taken or subject.relation != "nsubj" or clause.lemmas[clause.verbs[-1]] in NO_PASSIVE:
        raise CannotChange("its main clause has no subject and object that could change places")
    if taken.lemma.endswith(("self", "selves")) or clause.sharing or not subject.index < head.index < taken.index:
        raise CannotChange("its object is reflexive or fronted, or its subject has a second verb")
    agent, patient = tokens.span(subject), tokens.span(taken)
    rest = [each for each in head.children if each.label == "compound:prt" or each.relation in ("obj", "xcomp")]
    end = max([patient[-1], *(tokens.span(each)[-1] for each in rest)], key=tokens.index)
    by = tokens.add(
        "by",
        "ADP",
        "IN",
        "agent" if tokens.is_spacy else "case",
        head if tokens.is_spacy else subject,
        tokens.after(end),
    )
    if is_asked_for(subject, tokens):  # Who was it broken by?
        tokens.move(patient, tokens.after(agent[-1]))
        clause.is_inverted = True
    else:
        tokens.move(patient, agent[0])
        tokens.move(agent, tokens.after(by))
    with_role(taken, "nsubj:pass", lexicon.SUBJECT)
    with_role(subject, "pobj" if tokens.is_spacy else "obl:agent", lexicon.OBJECT)
    subject.attach(by if tokens.is_spacy else head)
    clause.subject, clause.agreement = taken, agreement_of(taken)


def find_agent(head: Token) -> tuple[Token, Token] | None:
    """The word `by` and its noun, in either scheme."""
    for child in sorted(head.children, key=lambda child: not (child.label or "").endswith("agent")):
        by, noun = (child, child.first("pobj")) if child.lemma == "by" else (child.first("case"), child)
        if by and noun and by.lemma == "by" and by.index > head.index and noun.upos != "NUM":
            return (by, noun) if noun.lemma not in lexicon.TIME_NOUNS else None
    return None


def make_active(clause: Clause) -> None:
    head, subject, tokens = clause.head, clause.subject, clause.tokens
    if not subject or not (found := find_agent(head)) or clause.sharing:
        raise CannotChange("its main clause does not say by whom, or its subject has a second verb")
    by, noun = found
    if noun.index < subject.index or is_asked_for(subject, tokens):
        raise CannotChange("its question word would have to change its role")
    tokens.drop([by])
    agent, patient = tokens.span(noun), tokens.span(subject)
    particle = head.labelled("compound:prt")
    tokens.move(agent, patient[0])
    tokens.move(patient, tokens.after(particle if particle and not subject.is_personal else head))
    with_role(subject, "iobj" if head.first("obj") else "obj", lexicon.OBJECT)
    with_role(noun, "nsubj", lexicon.SUBJECT)
    clause.subject, clause.agreement = noun, agreement_of(noun)


def change_number(clauses: Sequence[Clause], plural: bool) -> list[Clause]:
    """Change the first clause's subject and what agrees with it. Return its relative clauses, which must agree too."""
    main = clauses[0]
    if not (subject := subject_of(main.head)) or subject.relation == "csubj":
        raise CannotChange("its main clause has no noun or pronoun as its subject")
    if agreement_of(subject)[1] == plural:
        return []
    tokens, forms, owner = main.tokens, main.forms, lexicon.PRONOUN_OF.get(subject.lemma)
    with_number(subject, plural, tokens, forms)
    relative = [Clause(each, tokens, forms) for each in subject.children if each.label == "acl:relcl"]
    relative = [each for each in relative if each.subject and each.subject.lemma in lexicon.RELATIVE_WORDS]
    for clause in *(each for each in clauses if subject_of(each.head) is subject), *relative:
        clause.agreement = verb_agreement(clause.head)
        predicate = clause.head.first("xcomp") if clause.head.lemma == "be" else clause.head
        if predicate and predicate is not subject and is_bare_count_noun(predicate) and is_plural(predicate) != plural:
            with_number(predicate, plural, tokens, forms)
    for word in main.head.subtree():
        if word.is_personal and word is not subject:
            follow(word, owner, subject, plural)
    return relative


def is_bare_count_noun(word: Token) -> bool:
    is_modified = word.first("case", "nummod", "conj") or word.labelled("nmod:poss")
    return word.upos == "NOUN" and not is_modified and not is_mass(word) and word.lemma not in lexicon.ALWAYS_PLURAL


def pronoun_for(noun: Token, agreement: Agreement) -> str:
    """A person whose noun tells no sex is `they`."""
    if name := lexicon.PRONOUN_OF.get(noun.form.lower()):
        return name
    if agreement[1]:
        return "they"
    return lexicon.GENDERED.get(noun.lemma) or ("they" if noun.lemma in lexicon.PEOPLE else "it")


def follow(pronoun: Token, owner: str | None, subject: Token, plural: bool) -> None:
    """A reflexive stands for the subject, and so does a possessive of the same pronoun, or of the one for its noun."""
    name, is_reflexive = lexicon.PRONOUN_OF[pronoun.lemma], pronoun.form.lower().endswith(("self", "selves"))
    is_same = name == (owner or pronoun_for(subject, (3, not plural))) or (not owner and plural and name == "it")
    if is_reflexive or (is_same and pronoun.label == "nmod:poss"):
        wanted = pronoun_for(subject, (3, plural))
        role = lexicon.REFLEXIVE if is_reflexive else lexicon.POSSESSIVE
        pronoun.respell(pronoun_form(wanted, role, {"Number": "Plur"} if plural else {}))


def with_number(noun: Token, plural: bool, tokens: Tokens, forms: Forms) -> None:
    feats, lemma = f"Number={'Plur' if plural else 'Sing'}", noun.form.lower()
    others = lexicon.PLURAL_PRONOUNS if plural else {"we": "i"}
    if noun.is_personal and (lemma in others or lemma == "you"):
        noun.lemma = others.get(lemma, lemma)
        noun.respell(pronoun_form(noun.lemma, lexicon.SUBJECT, {}), feats=feats)
    elif lemma in OPPOSITE_DETERMINERS[plural] and noun.upos != "NOUN" and lemma[0] == "t":
        noun.lemma = OPPOSITE_DETERMINERS[plural][lemma]
        noun.respell(noun.lemma, feats=feats)
    elif (
        noun.upos != "NOUN"
        or noun.first("conj", "nummod")
        or lemma in (lexicon.UNCOUNTABLE | lexicon.ALWAYS_PLURAL) - {"people"}
    ):
        raise CannotChange("its subject is no count noun or pronoun whose number could change by itself")
    else:
        singular = "person" if lemma == "people" else forms.lemma(lemma, "NNS") if is_plural(noun) else noun.form
        spelt = forms.inflected(singular, "NNS") if plural else singular
        noun.lemma = singular.lower()
        noun.respell(spelt, "NNS" if plural else "NN", feats)
        with_determiner(noun, plural, tokens, forms)


def with_determiner(noun: Token, plural: bool, tokens: Tokens, forms: Forms) -> None:
    """A singular count noun needs one, and `a` has no plural."""
    determiners = [each for each in noun.children if each.relation == "det" or each.label == "nmod:poss"]
    quantifiers = [
        each for each in noun.dependents("det", "amod") if each.lemma in lexicon.PLURAL_QUANTIFIERS | {"most", "more"}
    ]
    if not plural and any(each.lemma not in ("these", "those") for each in quantifiers):
        raise CannotChange("its subject has a quantifier that goes only with a plural")
    for determiner in determiners:
        if (form := determiner.form.lower()) in OPPOSITE_DETERMINERS[plural]:
            determiner.respell(OPPOSITE_DETERMINERS[plural][form])
        elif form in (("a", "an") if plural else ("some",)):
            tokens.drop([determiner])
    if not plural and not noun.first("det") and not noun.labelled("nmod:poss"):
        first = tokens.span(noun)[0]
        tokens.add(forms.article([first.form]), "DET", "DT", "det", noun, first)
