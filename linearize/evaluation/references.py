"""Pairing each sentence's references and outputs, as plain texts: a large test set's words would not fit in memory."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from linearize.core.errors import input_error
from linearize.core.sentence import Ordering, Sentence, SentenceLike, as_gold, as_sentence, error_at

logger = logging.getLogger(__name__)

Orders = SentenceLike | Sequence[Ordering | Sentence]  # a sentence, or a list of its orders
TOO_LONG = 1.25  # A reference with separators that is this many times as long as the output is probably several.
SEVERAL = "warning: this seems to be several references, but counts as one; give the others in files, with --reference"


class References(NamedTuple):
    texts: list[str]
    doubt: str | None  # The warning to give if the first text turns out too long.


def listed(item: Orders) -> Sequence[Ordering | Sentence]:
    if isinstance(item, list | tuple) and item and isinstance(item[0], Ordering | Sentence):
        return cast(Sequence[Ordering | Sentence], item)
    return [item if isinstance(item, Ordering) else as_sentence(cast(SentenceLike, item))]


def as_references(item: Orders) -> list[Sentence]:
    """The references in an item: every order in a list counts as one."""
    return [order for each in map(as_gold, listed(item)) for order in (each, *each.markup.other_orders)]


def describe(sentences: list[Sentence], lower: bool) -> References:
    first = sentences[0]
    divided = any(word.form == "|||" or (" " in word.form and word.phrase_head is None) for word in first)
    return References(
        [text_of(each, lower) for each in sentences], str(error_at(first, 0, SEVERAL)) if divided else None
    )


def text_of(sentence: Sentence | Ordering, lower: bool) -> str:
    return " ".join((sentence.text.lower() if lower else sentence.text).split())


def aligned(items: Iterable[Orders], count: int, name: str) -> Iterator[Sequence[Ordering | Sentence]]:
    """Yield each item's list of orders, and raise an error unless there are exactly `count` items."""
    number, source = 0, None
    for number, orders in enumerate(map(listed, items), 1):
        source = orders[0].source if isinstance(orders[0], Sentence) else None
        if number <= count:
            yield orders
    if number != count:
        raise input_error(source, None, f"{number} {name} for {count} references; give one for each, in order")


def warn_of_joined(columns: list[list[References]], outputs: list[str]) -> None:
    """Warn if a reference seems to be several.

    Tabs separate phrases here but references in other tools, and only the length tells the two apart.
    """
    for column in columns:
        for (texts, doubt), output in zip(column, outputs, strict=True):
            if doubt and output and len(texts[0].split()) > TOO_LONG * len(output.split()):
                logger.warning("%s", doubt)
                break
