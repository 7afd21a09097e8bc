"""What the options `inflect` and `detokenize` do before and after a search."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from linearize.core._word import with_form
from linearize.core.sentence import Ordering, Sentence, Word, spaced_text
from linearize.encoding.task import Result
from linearize.language._language import Language

if TYPE_CHECKING:
    from .detokenizer import Detokenizer
    from .inflector import Inflector


class Finish(NamedTuple):
    inflector: "Inflector | None"
    detokenizer: "Detokenizer | None"
    language: Language

    def prepare(self, sentence: Sentence) -> Sequence[Word]:
        """The words for the engine to order."""
        words = self.inflector.out_of_context(sentence.words, self.language.share) if self.inflector else sentence.rows
        return self.detokenizer.with_usual_marks(words) if self.detokenizer else words

    def forms(self, sentence: Sentence, result: Result, prepared: Sequence[Word]) -> list[str]:
        """The forms that a result is written with."""
        if self.inflector is None:
            return result.forms(prepared)
        words, may_contract = sentence.words, not sentence.markup.has_forms
        given = [words[index] for index in result.order]
        return [word.form for word in self.inflector.in_context(result.chosen(prepared), given, may_contract)]

    def apply(self, ordering: Ordering, forms: list[str]) -> Ordering:
        if self.inflector is None and self.detokenizer is None:
            return ordering
        words = [with_form(word, form) for word, form in zip(ordering.words, forms, strict=True)]
        spacing = self.detokenizer.space_out(words) if self.detokenizer else ()
        text = spaced_text(spacing) if spacing else ordering.text
        return replace(ordering, text=text, build_words=partial(tuple, words), spacing=spacing)
