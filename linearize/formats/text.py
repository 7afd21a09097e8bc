"""Plain text: a sentence a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..errors import InputError
from ..sentence import Ordering, Sentence, Word, located_sentence, split_line

RANKED = re.compile(r"(\d+)\t-?\d+\.\d+\t")  # how a line of an n-best list starts


def parse(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    for number, line in enumerate(lines, 1):
        yield parse_line(line, source, number)


def parse_lists(lines: Iterable[str], source: str) -> Iterator[list[Sentence]]:
    rows = ((RANKED.match(line), line, number) for number, line in enumerate(lines, 1))
    for _, group in groupby(rows, lambda row: row[0][1] if row[0] else row[2]):
        yield [parse_line(line[ranked.end() if ranked else 0 :], source, number) for ranked, line, number in group]


def parse_line(line: str, source: str, number: int) -> Sentence:
    return located_sentence([Word(form) for form in split_line(line)], None, source, (number,))


def render(sentence: Sentence | Ordering, number: int) -> str:
    text = sentence.text
    if "\n" in text or "\r" in text or "\t" in text:
        raise InputError(f"sentence {number} has a tab or newline inside a word, which text cannot hold; remove it")
    if isinstance(sentence, Sentence) and any(len(word.form.split()) > 1 for word in sentence):
        # A sentence is input to later runs, so its units must survive; only a tab marks them.
        text = "\t".join(word.form for word in sentence) + ("\t" if len(sentence) == 1 else "")
    return text + "\n"


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    return "".join(f"{number}\t{each.score:.4f}\t{render(each, number)}" for each in orderings)
