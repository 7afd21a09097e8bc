"""What a telegraphic line says of its mood and its time. A sentence gets no question or tense without a signal."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from linearize.english.forms import Forms
from linearize.english.grammar import lexicon
from linearize.english.words import QUESTION_WORDS

PAST_WORDS = lexicon.listed("yesterday ago earlier")
FUTURE_WORDS = lexicon.listed("tomorrow tonight soon later")
PERIODS = lexicon.TIME_NOUNS | lexicon.MONTHS | lexicon.listed("christmas easter term")
FINAL_MARKS = ".!?…"


class Signals(NamedTuple):
    is_question: bool
    is_past: bool
    may_be_past: bool  # by a form that may also be a participle
    is_future: bool
    has_final_mark: bool
    is_finished: bool  # whether it has a capital too, and so is likely to be a sentence


def read_signals(typed: Sequence[str], forms: Forms) -> Signals:
    """A form such as `went` signals the past too, but `cancelled` may be a participle."""
    words = [word.lower() for word in typed]
    last = next((word for word in reversed(words) if word[0] in FINAL_MARKS or word[0].isalnum()), "_")
    has_final_mark, opening = last[-1] in FINAL_MARKS, words[0].partition(" ")[0]
    is_inverted = is_operator(opening) and opening not in ("do", "have", "need") and is_subject(words[1:2])
    is_asked = opening in QUESTION_WORDS or is_inverted or (opening == "do" and "you" in words[1:2])
    steps = {first for first, second in pairwise(words) if second in PERIODS}
    pasts = {word: lemma for word in words if (lemma := lemma_of_past(word, forms))}
    is_sure = any(
        not word.endswith("ed") and word != forms.verb(lemma, "VBN", (3, False))[0] for word, lemma in pasts.items()
    )
    return Signals(
        is_question="?" in last if has_final_mark else is_asked,
        is_past=bool(PAST_WORDS.intersection(words)) or "last" in steps or is_sure,
        may_be_past=bool(pasts),
        is_future=bool(FUTURE_WORDS.intersection(words)) or "next" in steps,
        has_final_mark=has_final_mark,
        is_finished=has_final_mark and not next(filter(str.isalnum, "".join(typed)), "").islower(),
    )


def is_operator(word: str) -> bool:
    """Whether it is a finite auxiliary, which a question puts before the subject."""
    return lexicon.AUXILIARY_FORMS.get(word, ("", "VB"))[1] in ("VBP", "VBZ", "VBD", "MD")


def is_subject(words: Sequence[str]) -> bool:
    return any(word in lexicon.PRONOUN_OF or word in lexicon.OTHER_PRONOUNS for word in words)


def lemma_of_past(word: str, forms: Forms) -> str | None:
    """If the word is the past tense of a verb, and seldom anything else."""
    if word in lexicon.AUXILIARY_FORMS:
        lemma, xpos = lexicon.AUXILIARY_FORMS[word]
        return lemma if xpos == "VBD" else None
    lemma = forms.lemma(word, "VBD") if word.isalpha() else word
    is_other = lemma in (word, "be") or forms.is_mostly_noun(word) or forms.commonness(word, "VB")[0]
    return lemma if not is_other and forms.is_verb(lemma) else None
