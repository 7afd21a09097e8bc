"""What `rewrite` can be asked for, and how each request changes the main clauses of one sentence."""

from contextlib import suppress

from linearize.core.changes import Changes
from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.grammar.nodes import SUBJECTS
from linearize.english.grammar.verbs import IMPERATIVE, PAST, PRESENT, Frame
from linearize.english.words import QUESTION_WORDS
from .arguments import change_number, make_active, make_passive
from .clause import Clause
from .tokens import CannotChange, Token, Tokens

PRESENT_MODALS = {"could": "can", "might": "may"}
NEGATIVE_WORDS = lexicon.listed("never no nobody nothing none neither nowhere hardly")
ASSERTIVE = {
    "any": "some",
    "anything": "something",
    "anyone": "someone",
    "anybody": "somebody",
    "anywhere": "somewhere",
}
FINAL_MARKS = ".!?"


def main_clauses(tokens: Tokens, forms: Forms) -> list[Clause]:
    """The root's, and those that are coordinated with it and have a finite verb of their own."""
    root = next(token for token in tokens if not token.head)
    clauses = [Clause(root, tokens, forms)]
    for conjunct in root.conjuncts():
        with suppress(CannotChange):
            if not any(conjunct in clause.sharing for clause in clauses):
                clauses.append(Clause(conjunct, tokens, forms))
    return clauses


def change(clauses: list[Clause], changes: Changes) -> None:
    """Tense, aspect and question are those of all the clauses, and the rest is the first's."""
    main, relative = clauses[0], list[Clause]()
    agreements, frames = [each.agreement for each in clauses], [with_time(each, changes) for each in clauses]
    asks = wants_question(main, changes)
    if changes.get("negate") or changes.get("affirm"):
        frames[0] = with_polarity(main, frames[0], bool(changes.get("negate")))
    if changes.get("passive") and not main.frame.passive:
        make_passive(main)
        frames[0] = frames[0]._replace(passive="be")
    elif changes.get("active") and main.frame.passive:
        make_active(main)
        frames[0] = frames[0]._replace(passive="")
    if number := changes.get("subject"):
        relative = change_number(clauses, number == "plural")
    for clause, frame, agreement in zip(clauses, frames, agreements, strict=True):
        is_inverted = clause.is_inverted if asks is None else asks and clause.subject is not None
        if (frame, is_inverted, agreement) != (clause.frame, clause.is_inverted, clause.agreement):
            clause.realise(frame._replace(emphatic=frame.emphatic and frame == clause.frame), is_inverted)
    for clause in relative:
        clause.realise(clause.frame, is_inverted=False)
    if asks is not None:
        change_final_mark(main.tokens, asks)


def with_time(clause: Clause, changes: Changes) -> Frame:
    frame, tense, aspect = clause.frame, changes.get("tense"), changes.get("aspect")
    if frame.form == IMPERATIVE and (tense or aspect):
        if clause.head.head:
            return frame
        raise CannotChange("an imperative has no tense or aspect")
    if aspect:
        frame = frame._replace(perfect=aspect == "perfect", progressive=aspect == "progressive")
    if not tense:
        return frame
    if frame.modal in ("", "will", "shall"):
        return frame._replace(
            form=PAST if tense == "past" else PRESENT, modal=(frame.modal or "will") * (tense == "future")
        )
    if tense == "present":
        return frame._replace(modal=PRESENT_MODALS.get(frame.modal, frame.modal))
    if tense == "past" and frame.modal in ("can", "could"):
        return frame._replace(modal="could")
    if tense == "past":
        return frame._replace(perfect=True)
    if frame.modal == "would":
        return frame._replace(modal="will")
    raise CannotChange(f"the modal `{frame.modal}` has no future")


def with_polarity(clause: Clause, frame: Frame, negated: bool) -> Frame:
    """A clause that another word negates gets no `not`. Of those words, only `never` can just be left out."""
    arguments = [each for each in clause.head.children if each.relation in (*SUBJECTS, "obj", "advmod", "xcomp", "det")]
    words = [word for each in arguments for word in (each, *each.dependents("det"))]
    negatives = [word for word in words if word.lemma in NEGATIVE_WORDS]
    if negated:
        return frame._replace(negated=frame.negated or not negatives)
    if other := next((word for word in negatives if word.lemma != "never"), None):
        raise CannotChange(f"it is negated by `{other.form}`, which cannot just be left out")
    clause.tokens.drop(negatives)
    for word in words if (frame.negated or negatives) and not clause.is_inverted else ():
        if word.lemma in ASSERTIVE and word.index > clause.verbs[0].index:
            word.respell(ASSERTIVE[word.lemma])
    return frame._replace(negated=False)


def wants_question(clause: Clause, changes: Changes) -> bool | None:
    """None if the clause is to stay the kind that it is."""
    opening = clause.tokens[: clause.tokens.index(clause.verbs[0])]
    has_mark = any("?" in token.form for token in final_marks(clause.tokens))
    has_word = any(token.lemma in QUESTION_WORDS for token in opening[:2]) and (clause.is_inverted or has_mark)
    if changes.get("question") and not (clause.is_inverted or has_mark):
        if not clause.subject or clause.frame.form == IMPERATIVE or clause.subject.index > clause.verbs[0].index:
            raise CannotChange("its main clause has no subject before its verb, which a question needs")
        return True
    if changes.get("statement") and (clause.is_inverted or has_mark):
        if has_word:
            raise CannotChange("a question that starts with a question word has no statement")
        return False
    return None


def final_marks(tokens: Tokens) -> list[Token]:
    last_word = max(place for place, token in enumerate(tokens) if token.is_word)
    return [token for token in tokens[last_word + 1 :] if not token.form.strip(FINAL_MARKS)]


def change_final_mark(tokens: Tokens, asks: bool) -> None:
    """A sentence that was typed without one gets none. An exclamation stays one: `?!`."""
    marks = final_marks(tokens)
    if asks and marks:
        last = marks[-1]
        last.form = "?" if last.form == "." else f"?{last.form}" if "!" in last.form else f"{last.form}?"
    elif marks:
        for mark in marks:
            mark.form = mark.form.replace("?", "")
        if not any(mark.form for mark in marks):
            marks[0].form = "."
        tokens.drop(mark for mark in marks if not mark.form)
