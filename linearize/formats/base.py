"""What a format offers. A reader cuts lines into records and parses each apart, so a bad one spoils no other."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from linearize.core.errors import InputError
from linearize.core.sentence import Ordering, Sentence, error_at

Record = tuple[int, Any]  # the number of its first line, and its lines: a list, or a `Block` for the column formats


def single_lines(batches: Iterable[list[str]]) -> Iterator[list[Record]]:
    count = 0
    for batch in batches:
        yield [(number, [line]) for number, line in enumerate(batch, count + 1)]
        count += len(batch)


class Reader(NamedTuple):
    split: Callable[[Iterable[list[str]]], Iterator[list[Record]]]  # for each batch of lines, the records it completes
    parse: Callable[[Any, str, int], Sentence | None]  # of lines, source and line number
    parse_lists: Callable[[Iterable[Record], str], Iterator[list[Sentence]]] | None = None  # of n-best lists


class Writer(NamedTuple):
    render: Callable[[Sentence | Ordering, int], str]  # with the sentence's number
    render_list: Callable[[Sequence[Ordering], int], str] | None = None  # None if it cannot hold n-best lists
    assemble: Callable[[Iterable[str]], Iterable[str]] = iter  # what makes a file of the rendered sentences
    shows_trees: bool = True  # and so wants a model that can make them


def unwritable(sentence: Sentence | Ordering, number: int, cause: str) -> InputError:
    source = sentence if isinstance(sentence, Sentence) else sentence.given
    return error_at(source, 0, f"sentence {number} {cause}; remove it, or write JSON Lines")


def one_line(sentence: Sentence | Ordering, number: int) -> str:
    text = sentence.text
    if "\n" in text or "\r" in text or "\t" in text or "\0" in text:
        raise unwritable(sentence, number, "has a tab, newline or NUL inside a word, which a line cannot hold")
    return text
