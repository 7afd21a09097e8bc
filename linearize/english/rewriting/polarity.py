"""Negating and affirming a clause, with the words that go only with one polarity."""

from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import SUBJECTS
from linearize.english.grammar.verbs import IMPERATIVE, Frame
from .clause import Clause
from .tokens import CannotChange, Token

NEGATIVE_WORDS = lexicon.listed("never no nobody nothing none neither nowhere hardly")
NON_ASSERTIVE = {f"some{end}": f"any{end}" for end in ("", "thing", "one", "body", "where")}
ASSERTIVE = {negative: positive for positive, negative in NON_ASSERTIVE.items()}
ONLY_AFTER_NOT = ("yet",), ("anymore",), ("any", "more"), ("any", "longer"), ("at", "all")


def with_polarity(clause: Clause, frame: Frame, negated: bool) -> Frame:
    """A clause that another word negates gets no `not`. Of those words, only `never` can just be left out."""
    if frame.form == IMPERATIVE and not frame.negated and (us := proposed_to(clause)):
        change_proposal(clause, us, negated)
        return frame
    arguments = [each for each in clause.head.children if each.relation in (*SUBJECTS, "obj", "advmod", "xcomp", "det")]
    words = [word for each in arguments for word in (each, *each.dependents("det", "advmod"))]
    negatives = [word for word in words if word.lemma in NEGATIVE_WORDS and is_of_clause(word, clause)]
    if negated and (negatives or frame.negated):
        return frame
    if other := next((word for word in negatives if word.lemma != "never"), None):
        raise CannotChange(f"it is negated by `{other.form}`, which cannot just be left out")
    if (negated or frame.negated or negatives) and not clause.is_inverted:
        change_assertion(clause, [word for word in words if word.index > clause.verbs[0].index], negated)
    clause.tokens.drop(negatives)
    return frame._replace(negated=negated)


def is_of_clause(negative: Token, clause: Clause) -> bool:
    """Of a modifier's own modifiers, only that of `no longer` negates the clause."""
    head = negative.head
    return negative.relation != "advmod" or head is clause.head or (head is not None and head.form.lower() == "longer")


def change_assertion(clause: Clause, words: list[Token], negated: bool) -> None:
    """`some` and `too` are `any` and `either` after `not`, and a last `yet` or `at all` needs it."""
    tokens, opposites = clause.tokens, NON_ASSERTIVE if negated else ASSERTIVE
    rest = tokens[clause.verbs[-1].index + 1 :]
    rest = rest[: next((at for at, each in enumerate(rest) if ends_clause(each)), len(rest))]
    for idiom in () if negated else ONLY_AFTER_NOT:
        last = rest[-len(idiom) :]
        is_needed = clause.head in last or (idiom[-1] == "more" and last == rest)  # I don't want any more.
        if tuple(each.form.lower() for each in last) == idiom and not is_needed:
            tokens.drop(last)
    if not negated:
        tokens.drop(word for word in words if word.lemma == "yet" and word in tokens[: tokens.index(clause.head)])
    if rest and rest[-1].lemma == ("too" if negated else "either") and rest[-1].relation == "advmod":
        rest[-1].respell("either" if negated else "too")
    for word in words:
        is_rough_number = word.relation == "advmod" and word.lemma == "some"
        if word.lemma in opposites and not (is_rough_number or (word.head and word.head.first("nummod"))):
            word.respell(opposites[word.lemma])


def ends_clause(token: Token) -> bool:
    """Whether it is a mark, or starts another clause, whose polarity is its own."""
    return token.form in ",.;:!?" or token.upos in ("CCONJ", "SCONJ") or token.relation in SUBJECTS


def proposed_to(clause: Clause) -> Token | None:
    """The `'s` of `let's`."""
    us = clause.tokens.after(clause.head)
    return us if clause.head.form.lower() == "let" and us and us.form.lower() in ("'s", "’s") else None


def change_proposal(clause: Clause, us: Token, negated: bool) -> None:
    """`Let's` takes its `not` before the next verb, and no `do`."""
    tokens, following = clause.tokens, clause.tokens.after(us)
    if following and following.lemma == "not":
        tokens.drop([] if negated else [following])
    elif negated:
        tokens.add("not", "PART", "RB", "advmod", clause.head.first("xcomp", "ccomp") or clause.head, following)
