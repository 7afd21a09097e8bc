"""Reading and writing sentences. Each format is a module with a `READER`, a `WRITER`, or both."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import cast

from linearize.core.errors import InputError, LayoutError, input_error, skips
from linearize.core.sentence import Ordering, Sentence, failed
from linearize.core.stream import Read, SentenceStream
from linearize.storage.files import STANDARD_STREAM, FilePath, source_name, write_texts
from linearize.storage.lines import check_encoding, check_lines, read_batches
from ._columns import Block
from .base import Reader, Record
from .detection import GUESSED_TEXT, detect, format_by_content
from .registry import LINE_FORMATS, READERS, WRITERS, find, format_by_name, list_renderer, output_format

logger = logging.getLogger(__name__)

Single = Sentence | Ordering
Written = Single | Sequence[Ordering]


def read(
    path: FilePath = STANDARD_STREAM, *, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a file, or of a folder's treebank files, lazily; "-" is standard input.

    Without a `format`, a file is text unless its name or its first sentence says otherwise. Without an `encoding`, it
    is UTF-8 unless a byte-order mark says otherwise. After the error for a bad sentence, the iterator can go on.
    """
    check_options(format, encoding)
    return SentenceStream(read_files(list_files(path), format, encoding), is_live(path))


def read_files(
    files: Iterable[FilePath], format: str | None, encoding: str | None
) -> Iterator[tuple[bool, list[Read]]]:
    """The sentences that arrive together, after whether they are lines of text."""
    for file in files:
        yield from read_records(*open_records(file, format, encoding), source_name(file))


def read_records(
    format: str, reader: Reader, records: Iterable[list[Record]], source: str
) -> Iterator[tuple[bool, list[Read]]]:
    for batch in records:
        reads: list[Read] = []
        for record in batch:
            sentence, content = parse(reader, record, source)
            if isinstance(sentence, LayoutError):
                yield format in LINE_FORMATS, reads
                raise sentence
            if sentence is not None:
                reads.append((sentence, content))
        yield format in LINE_FORMATS, reads


def from_conllu(text: str) -> Sentence | str:
    """The sentence that a string of CoNLL-U holds. Any other string stays."""
    if "\t" not in text or format_by_content(lines := [*text.splitlines(), ""]) != "conllu":
        return text
    (first, rows), *others = chain.from_iterable(READERS["conllu"].split([lines]))
    if others:
        raise input_error("<string>", others[0][0], "this CoNLL-U has several sentences; give one, or use `read`")
    check_lines([*rows], "<string>", first)
    return READERS["conllu"].parse(rows, "<string>", first) or text


def is_live(path: FilePath) -> bool:
    """Whether more may come only later, as from a pipe."""
    return path == STANDARD_STREAM or not (os.path.isfile(path) or os.path.isdir(path))


def read_nbest(
    path: FilePath = STANDARD_STREAM, *, format: str | None = None, encoding: str | None = None
) -> Iterator[list[Sentence]]:
    """Like `read` for a file of n-best lists; a plain sentence is a list of one."""
    check_options(format, encoding)
    (_, reader, batches), source = open_records(path, format, encoding), source_name(path)
    records = (checked(record, source) for batch in batches for record in batch)
    if reader.parse_lists:
        yield from reader.parse_lists(records, source)
    else:
        sentences = (reader.parse(lines, source, first) for first, lines in records)
        yield from ([sentence] for sentence in sentences if sentence is not None)


def write(
    sentences: Iterable[Written], path: FilePath = STANDARD_STREAM, *, format: str | None = None, on_error: str = "stop"
) -> None:
    """Write sentences, orderings or n-best lists; "-" is standard output, and .gz, .bz2 and .xz are compressed.

    Without a `format`, the name decides, and else it is text. An existing file is replaced only when all is written.
    With `on_error="skip"`, a sentence that the format cannot hold is logged, and written as a skipped one.
    """
    format = output_format(path, format, WRITERS)
    writer, skip = WRITERS[format], skips(on_error)
    texts = (render(format, sentence, number, skip)[0] for number, sentence in enumerate(sentences, 1))
    write_texts(writer.assemble(texts), path)


def render(format: str, item: Written, number: int, skip: bool) -> tuple[str, bool]:
    """The text, and whether the sentence was skipped, here or before."""
    if not isinstance(item, Single) and not (isinstance(item, Sequence) and item and isinstance(item[0], Ordering)):
        item = Sentence(cast(str, item))
    first = item if isinstance(item, Single) else item[0]
    skipped = isinstance(first, Ordering) and first.error is not None
    try:
        if isinstance(item, Single) or skipped:
            return WRITERS[format].render(first, number), skipped
        return list_renderer(format)(item, number), False
    except InputError as error:
        if not skip:
            raise
        logger.warning("%s", error)
        return render(format, failed(error, first.given if isinstance(first, Ordering) else first), number, False)


def check_options(format: str | None, encoding: str | None) -> None:
    find(READERS, format or "text")
    check_encoding(encoding)


def list_files(path: FilePath) -> Iterator[FilePath]:
    if path == STANDARD_STREAM or not os.path.isdir(path):
        yield path
        return
    files = [file for file in sorted(Path(path).rglob("*")) if file.is_file()]
    files = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    if not (treebanks := [file for file in files if format_by_name(file) in READERS.keys() - {"text"}]):
        raise input_error(
            source_name(path), None, "the folder has no .mrg, .conllu or like files; name the file to read"
        )
    yield from treebanks


def open_records(
    path: FilePath, format: str | None, encoding: str | None
) -> tuple[str, Reader, Iterator[list[Record]]]:
    """The file's format, the reader for it, and the records in batches."""
    batches = read_batches(path, encoding)
    if format is not None:
        return format, READERS[format], READERS[format].split(batches)
    format, seen = detect(path, batches, is_live(path))
    reader = GUESSED_TEXT if format == "text" else READERS[format]
    return format, reader, reader.split(chain([seen], batches))


def checked(record: Record, source: str) -> Record:
    check_lines([*record[1]], source, record[0])
    return record


def parse(reader: Reader, record: Record, source: str) -> tuple[Sentence | InputError | None, bytes | None]:
    """The sentence or its error, and the record's lines as they came."""
    first, lines = record
    try:
        content = (isinstance(lines, Block) and lines.content) or check_lines([*lines], source, first)
        return reader.parse(lines, source, first), content
    except InputError as error:
        with suppress(UnicodeEncodeError):  # The mark of a line that is past the limit has no bytes.
            return error.with_traceback(None), "\n".join(lines).encode(errors="surrogateescape")
        return error.with_traceback(None), None
