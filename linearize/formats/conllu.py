"""CoNLL-U: ten columns a word, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .._conllu import COLUMNS, NOT_A_WORD, SENT_ID
from .._conllu import parse as parse
from ..errors import InputError
from ..sentence import Ordering, Sentence, Word

RANK = re.compile(r"^# rank = (\d+)$")
# What reordering makes false.
POSITIONAL_MISC = ("SpaceAfter=", "SpacesAfter=", "SpacesBefore=", "InputId=")


def recognises(line: str) -> bool:
    """Whether a file that starts with this line is CoNLL-U, be it a faulty one."""
    first, *rest = line.split("\t")
    numbered = first.isdecimal() or NOT_A_WORD.fullmatch(first)
    filled = len(rest) == COLUMNS - 1 and rest[5].isdecimal() and not rest[6].isdecimal()
    return bool(SENT_ID.match(line) or (numbered and len(rest) >= 2 and ("_" in rest[1:] or filled)))


def parse_lists(lines: Iterable[str], source: str) -> Iterator[list[Sentence]]:
    ranks: list[str] = []

    def noting_ranks() -> Iterator[str]:
        for line in lines:
            ranks.extend(RANK.findall(line))
            yield line

    orders: list[Sentence] = []
    for sentence in parse(noting_ranks(), source):
        if orders and ranks in ([], ["1"]):
            yield orders
            orders = []
        orders.append(sentence)
        ranks.clear()
    if orders:
        yield orders


def render_list(orderings: Sequence[Ordering], number: int) -> str:
    return "".join(
        render(each, number, f"# rank = {rank}", f"# score = {each.score:.4f}")
        for rank, each in enumerate(orderings, 1)
    )


def render(sentence: Sentence | Ordering, number: int, *notes: str) -> str:
    if not sentence.words:
        return ""
    comments = [f"# sent_id = {number if sentence.id is None else sentence.id}", *notes]
    if isinstance(sentence, Ordering):
        comments.append(f"# text = {sentence.text}")
    rows = [render_row(word, word_id) for word_id, word in enumerate(sentence.words, 1)]
    if any("\n" in line or "\r" in line for line in comments + rows) or any(row.count("\t") >= COLUMNS for row in rows):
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
