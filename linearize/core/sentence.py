"""Sentences and orderings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os.path import basename
from typing import Any, NamedTuple

from ._faults import find_fault
from ._nesting import flattened
from ._table import Table
from ._windows import find_conflict
from ._word import MAX_WORDS, renumbered
from ._word import Word as Word
from .drawing import draw
from .errors import InputError, input_error
from .parsed import Parsed, parsed_words

# White space, but for the no-break spaces and Unicode's line separators, which stand inside words.
BLANKS = " \t\r\n\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000"
NO_BREAKS = "\xa0\u2007\u202f"
SPACES = BLANKS + NO_BREAKS
SEPARATOR = re.compile(f"[{BLANKS}][{SPACES}]*")
TABS = re.compile(f"\t[{SPACES}]*")
ANY_SPACES = re.compile(f"[{SPACES}]+")

Id = str | int | None
Span = tuple[int, int]  # the indices of its first word and of the word after its last
Piece = tuple[int, int, bool]  # a span of characters, and whether that is a word rather than a mark or a link
Range = tuple[int, int, Sequence[str]]  # a span, and its row of CoNLL-U


class Markup(NamedTuple):
    """What a file says of a sentence beyond its words."""

    comments: Sequence[str] = ()
    ranges: Sequence[Range] = ()
    empty_nodes: Sequence[Sequence[str]] = ()  # their rows
    deps: Sequence[str] = ()  # each word's DEPS, if any has one
    noun_phrases: Sequence[Span] | None = None  # from brackets
    original: Sequence[Word] | None = None  # the right sentence, from the shared task's training files
    original_ids: Sequence[int] = ()  # from those files: the number of each word in its sentence, or 0
    other_orders: Sequence["Sentence"] = ()  # the rest of an n-best list on one line
    has_forms: bool = True  # The shared task's files have lemmas alone.
    line: str | None = None  # of text, as it came
    text: str | None = None  # that the words of a parsed sentence were read from
    is_typed: bool | None = False  # whether the line is as people type it, and not tokenised; None if nobody said
    pieces: Sequence[Piece] | None = None  # of a typed line, from which a model makes its tokens
    passage: Any = None  # the `Passage` of a document that the line stands for


class Spaced(NamedTuple):
    """A piece of detokenized text: a word or a contraction."""

    start: int
    end: int
    form: str
    space_after: bool


NO_MARKUP = Markup()


class Sentence:
    """Words in any order, checked to form a forest and to have an order. A string is split as a line of text.

    A spaCy Doc or Span, or a Stanza sentence, brings its tags and its tree.

    Inside the package, `rows` has the words as kernels read them, without making a `Word` for each row of a file.
    `source` and `lines` say where they were read, and `markup` what else stood there.
    """

    __slots__ = ("id", "lines", "markup", "rows", "source")

    def __init__(self, words: str | Iterable[Word | str] | Parsed, *, id: Id = None) -> None:
        items = split_line(words) if isinstance(words, str) else parsed_words(words)
        markup = Markup(line=words, is_typed=None) if isinstance(words, str) else NO_MARKUP
        if hasattr(words, "ents") and isinstance(text := getattr(words, "text", None), str):
            markup = Markup(text=text)
        if items is None:
            raise InputError(f"a sentence is a string or a list of words, not {type(words).__name__}")
        self._set(flattened([Word(word) if isinstance(word, str) else word for word in items]), id, None, (), markup)

    def _set(self, words: Sequence[Word], id: Id, source: str | None, lines: Sequence[int], markup: Markup) -> None:
        self.rows = words if isinstance(words, Table) else tuple(words)
        self.id, self.source, self.lines, self.markup = id, source, lines, markup
        if fault := find_fault(self.rows) or find_conflict(self.rows):
            raise error_at(self, *fault)

    @property
    def words(self) -> tuple[Word, ...]:
        return self.rows.words() if isinstance(self.rows, Table) else self.rows

    @property
    def text(self) -> str:
        return " ".join([word.form for word in self.words])

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and (self.words, self.id) == (other.words, other.id)

    def __repr__(self) -> str:
        return f"Sentence({self.text!r}, id={self.id!r})"


@dataclass(frozen=True, kw_only=True)
class AppliedRule:
    """How the grammar ordered the head `input_id` with its dependents.

    `source` is where that order was seen: among the "fine", "coarse" or "edited" rules; or else "pairwise" or "unseen".
    """

    input_id: int
    order: str
    source: str
    probability: float


@dataclass(frozen=True)
class Ordering:
    """A sentence in order. A higher `score` is better, within one sentence and engine.

    `fallback` says that the budget ran out and the order was completed greedily, or that the grammar had to guess.
    `error` says why a sentence was skipped, and then there are no words.
    `confidence` is the probability that the words' author wrote this text; None if the model cannot tell.
    """

    text: str
    score: float
    engine: str
    fallback: bool
    id: Id
    error: str | None
    # The package alone uses the rest: the input, how to make what is asked for later, and how the text is spaced.
    given: Sentence = field(repr=False, compare=False)
    build_words: Callable[[], Sequence[Word]] = field(default=tuple, repr=False, compare=False)
    build_rules: Callable[[], tuple[AppliedRule, ...]] = field(default=tuple, repr=False, compare=False)
    spacing: Sequence[Spaced] = field(default=(), repr=False, compare=False)
    confidence: float | None = field(default=None, kw_only=True)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """The words in order, as a complete tree. It is built when first asked for."""
        return tuple(self.rows)

    @cached_property
    def rows(self) -> Sequence[Word]:
        return self.build_words()

    @cached_property
    def rules(self) -> tuple[AppliedRule, ...]:
        """From the grammar engine, the rule of each head; from the others, none."""
        return self.build_rules()

    @property
    def given_arcs(self) -> list[bool]:
        return [(at := word.input_id) is not None and self.given.words[at - 1].head is not None for word in self.words]

    def _repr_svg_(self) -> str:
        return draw(self.words, self.given_arcs)

    def __getstate__(self) -> dict[str, Any]:
        built = {"rows": self.words, "rules": self.rules, "build_words": None, "build_rules": None}
        return {**self.__dict__, **built}


SentenceLike = Sentence | Ordering | str | Iterable[Word | str] | Parsed


def failed(error: InputError, sentence: Sentence) -> Ordering:
    """What stands in the place of a skipped sentence."""
    return Ordering("", 0.0, "", False, sentence.id, str(error), sentence)


def new_heads(order: Iterable[int]) -> dict[int | None, int | None]:
    """What each head becomes when the words at these indices are put in this order."""
    return {None: None, 0: 0, **{index + 1: number for number, index in enumerate(order, 1)}}


def reordered(words: Sequence[Word], order: Sequence[int]) -> list[Word]:
    new_id = new_heads(order)
    return [renumbered(words[index], new_id) for index in order]


def unconstrained(word: Word) -> Word:
    """The word as it stands: required, and with no say in the order."""
    if word.optional or word.lin or word.position or word.before:
        return replace(word, optional=None, lin=None, position=None, before=None)
    return word


def spaced_text(tokens: Iterable[Spaced]) -> str:
    return "".join([form + " " if space_after else form for _, _, form, space_after in tokens]).removesuffix(" ")


def as_gold(words: SentenceLike) -> Sentence:
    """A sentence as training and evaluation see it."""
    sentence = as_sentence(words)
    return Sentence(sentence.markup.original, id=sentence.id) if sentence.markup.original else sentence


def as_sentence(words: SentenceLike) -> Sentence:
    if isinstance(words, Ordering):
        return Sentence(words.words, id=words.id)
    return words if isinstance(words, Sentence) else Sentence(words)


def located_sentence(
    words: Sequence[Word], id: Id, source: str, lines: Sequence[int], markup: Markup = NO_MARKUP
) -> Sentence:
    """A sentence from a file. `lines` has each word's line, or one line for all."""
    sentence = Sentence.__new__(Sentence)
    sentence._set(words, id, source, lines, markup)
    return sentence


def reworded(sentence: Sentence, words: Sequence[Word], markup: Markup = NO_MARKUP) -> Sentence:
    """Other words from the same place in a file."""
    other = Sentence.__new__(Sentence)
    other._set(words, sentence.id, sentence.source, sentence.lines, markup)
    return other


def error_at(sentence: Sentence, index: int, message: str) -> InputError:
    """An error that points at the sentence's word `index`."""
    lines = sentence.lines
    return input_error(sentence.source, lines[min(index, len(lines) - 1)] if lines else None, message)


def file_names(sentences: Iterable[Sentence]) -> list[str]:
    """The files that the sentences came from, without their folders."""
    return [basename(source) for source in dict.fromkeys(sentence.source for sentence in sentences) if source]


def split_line(line: str) -> list[str]:
    """At the first of these that it has between words: tabs, blanks, no-break spaces. It stops past the word limit."""
    line = line.strip(SPACES)
    separator = TABS if "\t" in line else SEPARATOR if SEPARATOR.search(line) else ANY_SPACES
    return [part.rstrip(SPACES) for part in separator.split(line, MAX_WORDS) if part]
