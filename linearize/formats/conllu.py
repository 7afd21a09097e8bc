"""CoNLL-U: ten columns a word, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..errors import InputError, input_error
from ..sentence import Ordering, Sentence, Word, located_sentence

COLUMNS = 10
SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*\S)")
NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a range or an empty node
# What reordering makes false.
POSITIONAL_MISC = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=", "InputId=")


def recognises(line: str) -> bool:
    """Whether a file that starts with this line is CoNLL-U, be it a faulty one."""
    first, *rest = line.split("\t")
    numbered = first.isdecimal() or NOT_A_WORD.fullmatch(first)
    filled = len(rest) == COLUMNS - 1 and rest[5].isdecimal() and not rest[6].isdecimal()
    return bool(SENT_ID.match(line) or (numbered and len(rest) >= 2 and ("_" in rest[1:] or filled)))


def parse(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    words: list[Word] = []
    numbers: list[int] = []
    sent_id = None
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line or line.isspace():
            if words:
                yield located_sentence(words, sent_id, source, numbers)
            words, numbers, sent_id = [], [], None
        elif line[0] == "#":
            if match := SENT_ID.match(line):
                sent_id = match[1]
        else:
            try:
                word = parse_row(line, len(words) + 1)
            except InputError as error:
                raise input_error(source, number, str(error)) from None
            if word is not None:
                words.append(word)
                numbers.append(number)


def parse_row(line: str, expected_id: int) -> Word | None:
    columns = line.rstrip().split("\t")
    if len(columns) != COLUMNS:
        raise InputError(f"the row has {len(columns)} columns; give {COLUMNS}, separated by tabs, with _ for no value")
    if "" in columns:
        raise InputError(f"column {columns.index('') + 1} is empty; write _ for no value")
    word_id, form, lemma, upos, xpos, feats, head, label, _, misc = columns
    if word_id != str(expected_id):
        if NOT_A_WORD.fullmatch(word_id):
            return None
        raise InputError(f"the ID is {word_id!r}, not {expected_id}; number the words from 1, with a blank line after")
    if head != "_" and not (head.isdecimal() and len(head) < 10):
        raise InputError(f"the HEAD is {head!r}; give a word's ID, 0 for the root, or _")
    return Word(
        form,
        upos=None if upos == "_" else upos,
        xpos=None if xpos == "_" else xpos,
        head=None if head == "_" else int(head),
        label=None if label == "_" else label,
        lemma=None if lemma == "_" else lemma,
        feats=None if feats == "_" else feats,
        misc=None if misc == "_" else misc,
    )


def render(sentence: Sentence | Ordering, number: int) -> str:
    if not sentence.words:
        return ""
    comments = [f"# sent_id = {number if sentence.id is None else sentence.id}"]
    if isinstance(sentence, Ordering):
        comments.append(f"# text = {sentence.text}")
    rows = [render_row(word, word_id) for word_id, word in enumerate(sentence.words, 1)]
    if any("\n" in line for line in comments + rows) or any(row.count("\t") >= COLUMNS for row in rows):
        raise InputError(f"sentence {number} has a tab or newline inside a value, which CoNLL-U cannot hold; remove it")
    return "\n".join([*comments, *rows, "", ""])


def render_row(word: Word, word_id: int) -> str:
    misc = word.misc
    if word.input_id is not None:
        kept = [item for item in misc.split("|") if not item.startswith(POSITIONAL_MISC)] if misc else []
        misc = "|".join([*kept, f"InputId={word.input_id}"])
    head = None if word.head is None else str(word.head)
    columns = (str(word_id), word.form, word.lemma, word.upos, word.xpos, word.feats, head, word.label, None, misc)
    return "\t".join([column or "_" for column in columns])
