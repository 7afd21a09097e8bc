"""Sentences and orderings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os.path import basename
from typing import Any

from ._word import Word as Word
from ._word import find_fault
from .errors import InputError, input_error


class Sentence:
    """Words in any order, checked to form a forest. A string is split as a line of the text format."""

    __slots__ = ("_lines", "_source", "_words", "id")

    def __init__(self, words: str | Iterable[Word | str], *, id: str | int | None = None) -> None:
        if isinstance(words, str):
            words = split_line(words)
        elif not isinstance(words, Iterable):
            raise InputError(f"a sentence is a string or a list of words, not {type(words).__name__}")
        self._set([Word(word) if isinstance(word, str) else word for word in words], id, None, ())

    def _set(self, words: Sequence[Word], id: str | int | None, source: str | None, lines: Sequence[int]) -> None:
        self._words, self.id, self._source, self._lines = tuple(words), id, source, lines
        if fault := find_fault(self._words):
            raise error_at(self, *fault)

    @property
    def words(self) -> tuple[Word, ...]:
        return self._words

    @property
    def text(self) -> str:
        return " ".join([word.form for word in self._words])

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self._words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and (self.words, self.id) == (other.words, other.id)

    def __repr__(self) -> str:
        return f"Sentence({self.text!r}, id={self.id!r})"


@dataclass(frozen=True, kw_only=True)
class AppliedRule:
    """How the grammar ordered the head `input_id` with its dependents.

    `source` is where that order was seen: among the "fine" or the "coarse" rules; or else "pairwise" or "unseen".
    """

    input_id: int
    order: str
    source: str
    probability: float


@dataclass(frozen=True)
class Ordering:
    """A sentence in order. A higher `score` is better, within one sentence and engine.

    `fallback` says that the budget ran out and the order was completed greedily, or that the grammar had to guess.
    """

    text: str
    score: float
    engine: str
    fallback: bool
    id: str | int | None
    _build_words: Callable[[], tuple[Word, ...]] = field(repr=False, compare=False)
    _build_rules: Callable[[], tuple[AppliedRule, ...]] = field(default=tuple, repr=False, compare=False)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The words in order, as a complete tree. It is built when first asked for."""
        return self._build_words()

    @cached_property
    def rules(self) -> tuple[AppliedRule, ...]:
        """From the grammar engine, the rule of each head; from the others, none."""
        return self._build_rules()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "words": self.words, "rules": self.rules, "_build_words": None, "_build_rules": None}


SentenceLike = Sentence | Ordering | str | Iterable[Word | str]


def as_sentence(words: SentenceLike) -> Sentence:
    if isinstance(words, Ordering):
        return Sentence(words.words, id=words.id)
    return words if isinstance(words, Sentence) else Sentence(words)


def located_sentence(words: Sequence[Word], id: str | int | None, source: str, lines: Sequence[int]) -> Sentence:
    """A sentence from a file. `lines` has each word's line, or one line for all."""
    sentence = Sentence.__new__(Sentence)
    sentence._set(words, id, source, lines)
    return sentence


def error_at(sentence: Sentence, index: int, message: str) -> InputError:
    """An error that points at the sentence's word `index`."""
    lines = sentence._lines
    return input_error(sentence._source, lines[min(index, len(lines) - 1)] if lines else None, message)


def file_names(sentences: Iterable[Sentence]) -> list[str]:
    """The files that the sentences came from, without their folders."""
    return [basename(source) for source in dict.fromkeys(sentence._source for sentence in sentences) if source]


def split_line(line: str) -> list[str]:
    if "\t" in line:
        return [unit for part in line.split("\t") if (unit := part.strip())]
    return line.split()
