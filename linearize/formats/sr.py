"""The Surface Realisation Shared Task: its shuffled trees of lemmas, references and submissions."""

import re
from collections.abc import Iterable
from functools import partial

from linearize.core._word import changed
from linearize.core.errors import input_error
from linearize.core.sentence import Ordering, Sentence, Word, error_at, located_sentence, reordered, split_line
from ._columns import SENT_ID, Block, parse_block, split_blocks
from .base import Reader, Writer, one_line

TEXT = re.compile(r"\s*#\s*text\s*=(.*)")
NUMBER = re.compile(r"[-+]?[0-9]{1,8}")
TASK_FEATURES = ("lin", "original_id")
BOOKKEEPING = re.compile(r"(lin|original_id|id[0-9]+)(=|$)")
DEEP_LABEL = re.compile(r"A[1-6M](INV)?|LIST|NAME|ADDRESSEE|PARATAXIS|GOESWITH|REPARANDUM|AUX|DEP|ROOT")


def is_deep(words: Iterable[Word]) -> bool:
    """Whether all labels are those of the deep track."""
    return all(DEEP_LABEL.fullmatch(word.label or "") for word in words)


def parse(lines: Block, source: str, first: int) -> Sentence | None:
    rows = parse_block(lines, source, first)
    if rows is None:
        return parse_submitted(lines, source, first)
    words, gold, places = [], [], []
    for index, row in enumerate(rows):
        feats = dict(item.partition("=")[::2] for item in row.feats.split("|")) if row.feats else {}
        if bad := [name for name in TASK_FEATURES if not NUMBER.fullmatch(feats.get(name, "0"))]:
            raise error_at(rows, index, f"word {index + 1} has {bad[0]}={feats[bad[0]]}; give a whole number")
        kept = [item for item in (row.feats or "").split("|") if not BOOKKEEPING.match(item)]
        words.append(changed(row, lemma=row.form, feats="|".join(kept) or None, lin=int(feats.get("lin", 0)) or None))
        places.append(int(feats.get("original_id", 0)))
        if "original_id" in feats:
            gold.append(changed(words[-1], form=row.lemma or row.form, lin=None))
    order = sorted(range(len(gold)), key=places.__getitem__)
    original = reordered(gold, order) if len(gold) == len(words) else None
    markup = rows.markup._replace(has_forms=False, original=original, original_ids=places if gold else ())
    return located_sentence(words, rows.id, source, rows.lines, markup)


def parse_submitted(lines: Block, source: str, first: int) -> Sentence | None:
    id = next((match[1] for line in lines if (match := SENT_ID.match(line))), None)
    texts = [(number, match[1]) for number, line in enumerate(lines, first) if (match := TEXT.match(line))]
    if len(texts) > 1:
        raise input_error(source, texts[1][0], "this is a second text; give one a sentence, and a blank line after it")
    if not texts:
        return None
    return located_sentence([Word(form) for form in split_line(texts[0][1])], id, source, texts[0][:1])


def render(sentence: Sentence | Ordering, number: int) -> str:
    """The scorer of 2018 needs the space before `text`."""
    return f"#sent_id = {number}\n# text = {one_line(sentence, number)}\n\n"


READER = Reader(partial(split_blocks, comments_wait=False), parse)
WRITER = Writer(render)
