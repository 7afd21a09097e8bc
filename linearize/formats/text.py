"""Plain text: a sentence a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from linearize.core._table import bare_table
from linearize.core.sentence import SEPARATOR, Markup, Ordering, Sentence, located_sentence, split_line
from .base import Reader, Record, Writer, one_line, single_lines, unwritable

RANKED = re.compile(r"(\d+)\t-?\d+\.\d+\t")  # how a line of an n-best list starts
SCORED = re.compile(r"(?:\d+\t)?-?(?:\d+\.\d{4}|inf)\t(?=[^\t]*$)")  # the same, or a line that `score` wrote


def without_score(line: str) -> str:
    """The sentence alone, so that one command's output can be another's input."""
    return line[scored.end() :] if "\t" in line and (scored := SCORED.match(line)) else line


def parse(lines: list[str], source: str, number: int, is_typed: bool | None = False) -> Sentence:
    line = without_score(lines[0])
    words = bare_table(split_line(line))
    return located_sentence(words, None, source, (number,), Markup(line=line, is_typed=is_typed))


def parse_lists(records: Iterable[Record], source: str) -> Iterator[list[Sentence]]:
    rows = ((RANKED.match(line), line, number) for number, (line,) in records)
    for _, group in groupby(rows, lambda row: row[0][1] if row[0] else row[2]):
        yield [parse([line[ranked.end() if ranked else 0 :]], source, number) for ranked, line, number in group]


def render(sentence: Sentence | Ordering, number: int) -> str:
    text = one_line(sentence, number)
    if isinstance(sentence, Sentence) and any(word.choices or word.optional for word in sentence):
        raise unwritable(sentence, number, "has choices or an optional word, which text cannot hold")
    if isinstance(sentence, Sentence) and any(SEPARATOR.search(word.form) for word in sentence):
        # A sentence is input to later runs, so its units must survive; only a tab marks them.
        text = "\t".join(word.form for word in sentence)
    return text + "\n"


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    return "".join(f"{number}\t{each.score:.4f}\t{render(each, number)}" for each in orderings)


READER = Reader(single_lines, parse, parse_lists)
WRITER = Writer(render, render_list, shows_trees=False)
