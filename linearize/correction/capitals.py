"""A sentence's opening capital is good evidence of its first word, but not on an adverb, which learners put first."""

from collections.abc import Sequence
from dataclasses import replace

from linearize.core.casing import with_capital
from linearize.core.sentence import Word
from linearize.english.grammar.lexicon import AUXILIARY_FORMS, MID_ADVERBS
from linearize.model.model import Model
from linearize.model.parts import CORRECTOR


def without_opening_capital(words: Sequence[Word], model: Model) -> Sequence[Word]:
    """The same words, unless they open with such an adverb, and no inversion, and the corrector can judge it."""
    opening, second = [*(word.form for word in words[:2]), "", ""][:2]
    if CORRECTOR in model and opening.istitle() and opening.lower() in MID_ADVERBS and second not in AUXILIARY_FORMS:
        return [replace(words[0], form=words[0].form.lower()), *words[1:]]
    return words


def move_capital(forms: list[str], old: int, new: int) -> None:
    """From the sentence's old first word to its new one."""
    if old != new:
        forms[old], forms[new] = forms[old].lower(), with_capital(forms[new])
