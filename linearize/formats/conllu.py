"""CoNLL-U: ten columns a word, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import itemgetter

from linearize.core._table import has_options
from linearize.core.errors import input_error
from linearize.core.sentence import Markup, Ordering, Sentence, Word
from ._columns import COLUMNS, Block, parse_block, split_blocks, write_rows
from .base import Reader, Record, Writer, unwritable
from .renumbering import carry_over

LATER_RANK = re.compile(r"# rank = (?!1$)\d+")
SENT_ID = re.compile(r"#\s*sent_id\s*=")
AHEAD_OF_ID = re.compile(r"#\s*(global\.|newdoc|newpar)")
TASK_FEATURE = re.compile(r"[\t|](lin=[-+]|original_id=)\d+[^\t]*(\t[^\t]+){4}\s*$")


def parse(lines: Block, source: str, first: int) -> Sentence | None:
    if lines.may_be_of_task:
        for number, line in enumerate(lines, first):
            if TASK_FEATURE.search(line):
                raise input_error(source, number, "this row is from the surface realisation task; use --from sr")
    return parse_block(lines, source, first)


def parse_lists(records: Iterable[Record], source: str) -> Iterator[list[Sentence]]:
    orders: list[Sentence] = []
    for first, lines in records:
        if (sentence := parse(lines, source, first)) is not None:
            if orders and not any(map(LATER_RANK.fullmatch, sentence.markup.comments)):
                yield orders
                orders = []
            orders.append(sentence)
    if orders:
        yield orders


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    return "".join(render(each, number, rank) for rank, each in enumerate(orderings, 1))


def render(sentence: Sentence | Ordering, number: int, rank: int | None = None) -> str:
    if not sentence.rows:
        return ""
    if has_options(sentence.rows):
        raise unwritable(sentence, number, "has choices, an optional word or a lin mark, which CoNLL-U cannot hold")
    words, markup = carry_over(sentence, rank) if isinstance(sentence, Ordering) else (sentence.words, sentence.markup)
    comments = [comment for comment in markup.comments if not SENT_ID.match(comment)]
    position = next((index for index, comment in enumerate(markup.comments) if SENT_ID.match(comment)), None)
    if position is None:
        position = len(list(takewhile(AHEAD_OF_ID.match, comments)))
    id = number if sentence.id is None else sentence.id
    comments.insert(position, f"# sent_id = {id}" if rank is None else f"# sent_id = {id}-{rank}")
    body, rows = join_rows(words, markup), len(words) + len(markup.empty_nodes) + len(markup.ranges)
    text, lines, tabs = "\n".join([*comments, body, ""]), len(comments) + rows + 1, body.count("\t")
    if text.count("\n") != lines or tabs != rows * (COLUMNS - 1) or "\r" in text or "\0" in text:
        raise unwritable(sentence, number, "has a tab, newline or NUL inside a value, which CoNLL-U cannot hold")
    return text


def join_rows(words: Sequence[Word], markup: Markup) -> str:
    body = write_rows(words, markup.deps)
    if not markup.empty_nodes and not markup.ranges:
        return body
    rows = body.split("\n")
    # Each stands before the word with that index.
    others = [(int(node[0].partition(".")[0]), node) for node in markup.empty_nodes]
    others += [(start, [f"{start + 1}-{end}", *columns[1:]]) for start, end, columns in markup.ranges]
    for index, columns in sorted(others, key=itemgetter(0))[::-1]:
        rows.insert(index, "\t".join(columns))
    return "\n".join(rows)


READER = Reader(split_blocks, parse, parse_lists)
WRITER = Writer(render, render_list)
