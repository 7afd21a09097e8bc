"""Words, sentences and orderings, and the checks that every input passes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from os.path import basename
from typing import Any

from .errors import InputError, input_error


@dataclass(frozen=True, slots=True)
class Word:
    """A word and whatever is known of it; None means "not given".

    `head` counts the sentence's words from 1, and 0 is the root. `feats` and `misc` are written as in CoNLL-U.
    In an ordering, `input_id` says where the word stood in the input, from 1.
    """

    form: str
    _: KW_ONLY
    upos: str | None = None
    xpos: str | None = None
    head: int | None = None
    label: str | None = None
    lemma: str | None = None
    feats: str | None = None
    misc: str | None = None
    input_id: int | None = None


class Sentence:
    """Words in any order, checked to form a forest. A string is split as a line of the text format."""

    __slots__ = ("_lines", "_source", "_words", "id")

    def __init__(self, words: str | Iterable[Word | str], *, id: str | None = None) -> None:
        if isinstance(words, str):
            words = split_line(words)
        elif not isinstance(words, Iterable):
            raise InputError(f"a sentence is a string or a list of words, not {type(words).__name__}")
        self._set([Word(word) if isinstance(word, str) else word for word in words], id, None, ())

    def _set(self, words: Sequence[Word], id: str | None, source: str | None, lines: Sequence[int]) -> None:
        self._words, self.id, self._source, self._lines = tuple(words), id, source, lines
        if fault := find_bad_word(words) or find_bad_head(words):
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


@dataclass(frozen=True)
class Ordering:
    """A sentence in order. A higher `score` is better, within one sentence and engine.

    `fallback` says that the budget ran out and the order was completed greedily.
    """

    text: str
    score: float
    engine: str
    fallback: bool
    id: str | None
    _build_words: Callable[[], tuple[Word, ...]] = field(repr=False, compare=False)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The words in order, as a complete tree. It is built when first asked for."""
        return self._build_words()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "words": self.words, "_build_words": None}


SentenceLike = Sentence | Ordering | str | Iterable[Word | str]


def as_sentence(words: SentenceLike) -> Sentence:
    if isinstance(words, Ordering):
        return Sentence(words.words, id=words.id)
    return words if isinstance(words, Sentence) else Sentence(words)


def located_sentence(words: Sequence[Word], id: str | None, source: str, lines: Sequence[int]) -> Sentence:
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


def find_bad_word(words: Sequence[Word]) -> tuple[int, str] | None:
    for index, word in enumerate(words):
        if not isinstance(word, Word):
            return index, f"word {index + 1} is {word!r}; give a string or a Word"
        if not isinstance(word.form, str) or not word.form.strip():
            return index, f"word {index + 1} has the form {word.form!r}; give a string that is not blank"
        for name in ("form", "upos", "xpos", "label", "lemma", "feats", "misc"):
            value = getattr(word, name)
            if value is not None and not (isinstance(value, str) and is_unicode(value)):
                return index, f"word {index + 1} has the {name} {value!r}; give a valid Unicode string"
        if word.head is not None and type(word.head) is not int:
            return index, f"word {index + 1} has the head {word.head!r}; give a whole number"
    return None


def is_unicode(text: str) -> bool:
    return text.isascii() or not any("\ud800" <= character <= "\udfff" for character in text)


def find_bad_head(words: Sequence[Word]) -> tuple[int, str] | None:
    heads = [0] + [word.head or 0 for word in words]
    for number, head in enumerate(heads):
        if not 0 <= head <= len(words):
            return number - 1, f"word {number} has the head {head}, out of range; use 0 to {len(words)}"
    reached_from = [0] * len(heads)
    for start in range(1, len(heads)):
        number = start
        while number and not reached_from[number]:
            reached_from[number] = start
            number = heads[number]
        if number and reached_from[number] == start:
            return number - 1, f"word {number} is its own ancestor; break the cycle of heads"
    return None
