"""What `rewrite` can be asked for, and how each request changes the main clauses of one sentence."""

from contextlib import suppress

from linearize.core.changes import Changes
from linearize.english.forms import Forms
from linearize.english.grammar.verbs import IMPERATIVE, PAST, PRESENT, Frame
from linearize.english.words import QUESTION_WORDS
from .arguments import change_number, make_active, make_passive
from .clause import Clause
from .polarity import with_polarity
from .tags import echo, find_tag
from .tokens import CannotChange, Token, Tokens

PRESENT_MODALS = {"could": "can", "might": "may"}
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
    asks, tag, last = wants_question(main, changes), find_tag(clauses[-1]), clauses[-1]
    old_frame, old_subject, old_agreement = last.frame, last.subject, last.agreement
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
        if (tense := changes.get("tense")) in ("past", "future") and is_obligation(clause, frame):
            clause.with_have_to(Frame(PAST) if tense == "past" else Frame(PRESENT, "will"))
    has_new_subject = (last.subject, last.agreement) != (old_subject, old_agreement)
    if tag and asks is False:
        main.tokens.drop(tag)
    elif tag and (has_new_subject or last.frame != old_frame):
        echo(tag, last, last.frame.negated != old_frame.negated, has_new_subject)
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
    if clause.is_modal and (aspect or tense):
        raise CannotChange("its only verb is a modal, which has no other tense or aspect")
    if aspect:
        frame = frame._replace(perfect=aspect == "perfect", progressive=aspect == "progressive")
    if not tense or is_obligation(clause, frame):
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


def is_obligation(clause: Clause, frame: Frame) -> bool:
    """Whether it has a `must` whose other tenses are those of `have to`. That of `must be ill` is only a guess."""
    is_state = frame.perfect or frame.progressive or clause.lemmas[clause.verbs[-1]] == "be"
    return frame.modal == "must" and not (is_state or frame.negated)


def wants_question(clause: Clause, changes: Changes) -> bool | None:
    """None if the clause is to stay the kind that it is."""
    opening = clause.tokens[: clause.tokens.index(clause.verbs[0])]
    has_mark = any("?" in token.form for token in final_marks(clause.tokens))
    asking = (token for token in opening[:2] if not (token.head and token.head.relation == "advcl"))
    has_word = any(token.lemma in QUESTION_WORDS for token in asking) and (clause.is_inverted or has_mark)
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
