"""ZGen's input: form, tag, head, label and any extras. Heads count from 0, and -1 is the root or an unknown head."""

import re
from dataclasses import replace
from functools import partial

from linearize.core.errors import input_error
from linearize.core.sentence import Sentence, Word, located_sentence, split_line
from ._columns import Block, split_blocks
from .base import Reader

PHRASE = re.compile(r"__([^_].*)__")
HEAD = re.compile(r"-1|[0-9]{1,8}")


def parse(lines: Block, source: str, first: int) -> Sentence | None:
    words, numbers = [], []
    for number, line in enumerate(lines, first):
        columns = split_line(line)
        if len(columns) < 4:
            raise input_error(source, number, f"the row has {len(columns)} columns; give form, tag, head and label")
        if number == first and columns[2].lower() == "head":
            continue
        # In a longer row, only a number shows that the columns are ZGen's and have not slipped.
        if not HEAD.fullmatch(columns[2]) and columns[2:-1] != ["_"]:
            raise input_error(source, number, f"the head is {columns[2]!r}; give a word's index from 0, or -1")
        words.append(parse_word(*columns[:4]))
        numbers.append(number)
    headless = [index for index, word in enumerate(words) if word.head is None]
    if len(headless) == 1:
        words[headless[0]] = replace(words[headless[0]], head=0)
    return located_sentence(words, None, source, numbers) if words else None


def parse_word(form: str, tag: str, head: str, label: str) -> Word:
    phrase = PHRASE.fullmatch(form)
    return Word(
        phrase[1].replace("_", " ") if phrase else form,
        xpos=None if tag == "_" else tag,
        head=None if head in ("-1", "_") else int(head) + 1,
        label=None if label == "_" else label,
        phrase_head=0 if " " in form else None,
    )


READER = Reader(partial(split_blocks, comments_wait=False), parse)
