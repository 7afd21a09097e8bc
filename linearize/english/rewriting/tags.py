"""Question tags, as in `It works, doesn't it?`, which echo the first verb and the subject of their clause."""

from collections.abc import Sequence
from dataclasses import replace

from linearize.core.sentence import Word
from linearize.english.grammar import lexicon
from linearize.english.grammar.spelling import pronoun_form
from linearize.english.grammar.verbs import IMPERATIVE, chain
from .arguments import pronoun_for
from .clause import NO_CLITIC_NOT, Clause
from .questions import SUBJECT_PRONOUNS, Analyse, is_operator
from .tokens import Token


def tag_start(forms: Sequence[str]) -> int | None:
    """The place of the comma before a tag that ends these forms."""
    small = [form.lower() for form in forms]
    for start in len(small) - 5, len(small) - 4:
        if start > 1 and small[start] == "," and small[-1] == "?" and is_operator(small[start + 1]):
            rest = [form for form in small[start + 2 : -1] if form not in lexicon.NEGATORS]
            if len(rest) == 1 and rest[0] in SUBJECT_PRONOUNS:
                return start
    return None


def tagged_tree(words: Sequence[Word], start: int, analyse: Analyse) -> list[Word]:
    """The statement is parsed by itself, as a parser often takes the tag for the main clause."""
    *tree, _ = analyse([*words[:start], Word(".")])
    root = next((number for number, word in enumerate(tree, 1) if not word.head), 1)
    tree = [
        replace(word, head=0 if at == root else root) if word.head == start + 1 else word
        for at, word in enumerate(tree, 1)
    ]
    comma, verb, *rest, mark = (word.form for word in words[start:])
    tree += [
        Word(comma, upos="PUNCT", xpos=",", head=start + 2, label="punct"),
        Word(verb, upos="AUX", xpos=lexicon.AUXILIARY_FORMS[verb.lower()][1], head=root, label="parataxis"),
    ]
    for form in rest:
        upos, xpos, label = ("PART", "RB", "advmod") if form.lower() in lexicon.NEGATORS else ("PRON", "PRP", "nsubj")
        tree.append(Word(form, upos=upos, xpos=xpos, head=start + 2, label=label))
    return [*tree, Word(mark, upos="PUNCT", xpos=".", head=root, label="punct")]


def find_tag(clause: Clause) -> list[Token]:
    """From its comma to its last word. That of an imperative echoes nothing."""
    start = tag_start([token.form for token in clause.tokens])
    if not start or clause.frame.form == IMPERATIVE or clause.is_inverted:
        return []
    parts = clause.head, *clause.verbs, clause.subject, clause.negator
    return [] if any(each in parts for each in clause.tokens[start:]) else clause.tokens[start:-1]


def echo(tag: Sequence[Token], clause: Clause, flips: bool, has_new_subject: bool) -> None:
    """Make the tag fit the changed clause. `flips` says that the clause's polarity changed."""
    tokens, verb = clause.tokens, tag[1]
    negators = [each for each in tag[2:] if each.lemma in lexicon.NEGATORS]
    pronoun = next(each for each in tag[2:] if each not in negators)
    if has_new_subject and clause.subject and pronoun.lemma != "there":
        pronoun.respell(pronoun_form(pronoun_for(clause.subject, clause.agreement), lexicon.SUBJECT, {}))
    link = chain(clause.frame, clause.is_own_operator, is_inverted=True)[0]
    lemma = link.lemma or clause.lemmas[clause.verbs[-1]]
    form, xpos = (lemma, "MD") if lemma in lexicon.MODALS else clause.forms.verb(lemma, link.form, clause.agreement, "")
    clitic = next((each.form for each in negators if each.lemma != "not"), None)
    is_formal = form in NO_CLITIC_NOT or bool(negators and not clitic)
    tokens.drop(negators)
    if bool(negators) != flips:
        if not is_formal:
            form = lexicon.BEFORE_NEGATIVE_CLITIC.get(form, form)
        place = tokens.after(pronoun) if is_formal else pronoun
        added = tokens.add("not" if is_formal else clitic or "n't", "PART", "RB", "advmod", verb, place)
        added.space = " " * is_formal
    verb.respell(form, xpos)
