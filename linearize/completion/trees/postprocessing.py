"""Post-processing of an ordered, completed tree: adding inner punctuation and restoring the given annotation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from linearize.completion.draft import ADDED, GUESSED
from linearize.core._word import with_form
from linearize.core.sentence import Word
from linearize.finishing.inflector import Inflector
from linearize.language._language import Language
from ._features import odds
from .choices import Key
from .completer import Completer
from .decisions import DEEP, UD
from .nodes import FunctionWord
from .punctuation import GAP, inner_marks

SILENT = "_"  # In a deep file, this is the lemma of a subject that is not pronounced.
NO_WORD = Word()
EAGERNESS = {UD: 0.0, DEEP: 0.5}  # nats in favour of adding a mark


class Postprocessor(NamedTuple):
    completer: Completer
    inflector: Inflector
    language: Language
    given: Sequence[Word]
    view: str

    def postprocessed(self, ordered: Sequence[Word]) -> list[Word]:
        is_fixed = any(word.position for word in self.given)
        marks = {} if is_fixed else inner_marks(ordered, self.language, self.mark)
        numbers, words = {0: 0}, list[tuple[Word, int]]()
        for index, word in enumerate(ordered):
            if word.form == SILENT and not is_fixed and self.is_silent(index, ordered):
                continue
            if index in marks and words:
                (form, upos, xpos, _, label), head = marks[index]
                words.append((Word(form, upos=upos, xpos=xpos or None, label=label or None), head + 1))
            words.append((word, word.head or 0))
            numbers[index + 1] = len(words)
        if self.view == DEEP:
            (form,), (first, head) = self.inflector.with_first_capital([words[0][0].form]), words[0]
            words[0] = with_form(first, form), head
        return [restored(word, numbers.get(head, 1), self.given) for word, head in words]

    def is_silent(self, index: int, words: Sequence[Word]) -> bool:
        is_leaf = bool(words[index].head) and all(word.head != index + 1 for word in words)
        return self.view == DEEP and words[index].upos == "PRON" and is_leaf

    def mark(self, right: int, key: Key, features: Callable[[], bytes]) -> FunctionWord | None:
        outcomes, allowed = self.completer.choices.outcomes, self.completer.choices.allowed.get((GAP, key))
        if allowed is None:
            return None
        found = odds(self.completer.weights, features(), allowed) if len(allowed) > 1 else [0.0]
        found[0] -= 0 if outcomes[allowed[0]].function_words else EAGERNESS[self.view]
        function_words = outcomes[allowed[found.index(max(found))]].function_words
        return function_words[0] if function_words else None


def restored(word: Word, head: int, given: Sequence[Word]) -> Word:
    number = word.input_id
    number = number if number and number <= len(given) else None
    source = given[number - 1] if number else NO_WORD
    return Word(
        word.form,
        lemma=source.lemma or word.lemma or (word.form if word.upos == "PUNCT" and not number else None),
        upos=source.upos or word.upos,
        xpos=source.xpos or word.xpos,
        feats=source.feats or (word.feats if word.lemma else None),
        label=source.label or word.label,
        misc=source.misc if number else GUESSED if word.label == "case" and word.upos == "ADP" else ADDED,
        phrase_head=word.phrase_head,
        head=head,
        input_id=number,
    )
