"""What the options `inflect` and `detokenize` do before and after a search."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from linearize.core._table import Table, forms_of, rearranged, with_forms
from linearize.core.sentence import Sentence, Spaced, Word
from linearize.encoding.task import Result
from linearize.language._language import Language

if TYPE_CHECKING:
    from .detokenizer import Detokenizer
    from .inflector import Inflector

Build = Callable[[], Sequence[Word]]


class Finish(NamedTuple):
    inflector: "Inflector | None"
    detokenizer: "Detokenizer | None"
    language: Language

    def prepare(self, sentence: Sentence) -> Sequence[Word]:
        """The words for the engine to order."""
        words = self.inflector.out_of_context(sentence.rows, self.language.share) if self.inflector else sentence.rows
        return self.detokenizer.with_usual_marks(words) if self.detokenizer else words

    def forms(self, sentence: Sentence, result: Result, prepared: Sequence[Word]) -> list[str]:
        """The forms that a result is written with."""
        if self.inflector is None:
            return result.forms(prepared)
        rows, order, may_contract = sentence.rows, result.order, not sentence.markup.has_forms
        given = rearranged(rows, order) if isinstance(rows, Table) else [rows[index] for index in order]
        return forms_of(self.inflector.in_context(result.chosen(prepared), given, may_contract))

    def apply(self, build: Build, forms: list[str] | None) -> tuple[Build, Sequence[Spaced]]:
        """What builds the finished words, and their spacing. Only the detokenizer needs the tree at once."""
        finished: Build = (lambda: with_forms(build(), forms)) if forms else build
        if self.detokenizer is None:
            return finished, ()
        words = finished()
        return partial(tuple, words), self.detokenizer.space_out(words)
