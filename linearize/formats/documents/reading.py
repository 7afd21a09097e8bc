"""Reading a file for a command that edits it. Text comes as passages, and any other format as it always does."""

import os
from collections.abc import Iterable, Iterator
from itertools import tee

from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, reworded
from linearize.core.stream import Read
from linearize.formats import is_live, read_records
from linearize.formats.base import Reader
from linearize.formats.detection import GUESSED_TEXT, detect
from linearize.formats.registry import READERS
from linearize.storage.files import FilePath, source_name
from linearize.storage.lines import OVERLONG, check_lines, read_verbatim
from .blocks import Block, split_blocks
from .passage import Passage

MARKDOWN_SUFFIXES = ".md", ".markdown", ".mdx"


def read_documents(
    files: Iterable[FilePath], format: str | None, encoding: str | None
) -> Iterator[tuple[bool, list[Read]]]:
    """Like `read_files`. A sentence of a document has its `Passage` in its markup."""
    for file in files:
        (used, batches), source, live = read_verbatim(file, encoding), source_name(file), is_live(file)
        is_markdown, name = os.fspath(file).lower().endswith(MARKDOWN_SUFFIXES), format
        if not name and not is_markdown:
            batches, copy = tee(batches)
            name, _ = detect(file, map(bare, copy), live)
            del copy  # It would keep every later batch.
        if name not in (None, "text", "raw"):
            yield from read_records(name, READERS[name], READERS[name].split(map(bare, batches)), source)
            continue
        reader = READERS[format or "raw"] if format or is_markdown else GUESSED_TEXT
        for blocks in tokenised_lines(batches) if format == "text" else split_blocks(batches, live, is_markdown):
            yield True, [read_block(block, reader, source, used) for block in blocks]


def bare(lines: list[str]) -> list[str]:
    return [line.removeprefix("\ufeff").rstrip("\r\n") for line in lines if line]


def tokenised_lines(batches: Iterable[list[str]]) -> Iterator[list[Block]]:
    """These have no markup."""
    count = 0
    for lines in (list(filter(None, batch)) for batch in batches):
        spans = ([(int(line[0] == "\ufeff"), len(line.rstrip("\r\n")))] for line in lines)
        yield [
            Block(number, [line], span, False)
            for number, (line, span) in enumerate(zip(lines, spans, strict=True), count + 1)
        ]
        count += len(lines)


def read_block(block: Block, reader: Reader, source: str, encoding: str) -> Read:
    """With the block's own bytes, but for one that is past the limit."""
    passage = Passage(block, encoding)
    content = None if OVERLONG in passage.source else passage.encoded(passage.source)
    try:
        check_lines(bare(block.lines), source, block.number)
        sentence = reader.parse([passage.line], source, block.number)
        assert isinstance(sentence, Sentence)
        return reworded(sentence, sentence.rows, sentence.markup._replace(passage=passage)), content
    except InputError as error:
        return error.with_traceback(None), content
