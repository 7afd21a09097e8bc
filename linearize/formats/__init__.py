"""Reading and writing sentences. Each format is a module with `parse`, `parse_lists`, `render` and `render_list`."""

import gzip
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import PurePath
from types import ModuleType
from typing import BinaryIO, cast

from ..files import STANDARD_STREAM, FilePath, read_batches, replacing, source_name
from ..sentence import Ordering, Sentence
from . import conllu, jsonl, text

FORMATS: dict[str, ModuleType] = {"text": text, "conllu": conllu, "jsonl": jsonl}


def read(path: FilePath = STANDARD_STREAM, *, format: str | None = None) -> Iterator[Sentence]:
    """The sentences of a file, lazily; "-" is standard input.

    Without a `format`, the file is text unless its name or its first sentence says otherwise.
    """
    reader, lines = open_format(path, format)
    yield from reader.parse(lines, source_name(path))


def read_nbest(path: FilePath = STANDARD_STREAM, *, format: str | None = None) -> Iterator[list[Sentence]]:
    """Like `read` for a file of n-best lists; a plain sentence is a list of one."""
    reader, lines = open_format(path, format)
    yield from reader.parse_lists(lines, source_name(path))


def open_format(path: FilePath, format: str | None) -> tuple[ModuleType, Iterator[str]]:
    batches = read_batches(path)
    format = format or format_by_name(path)
    if format is None:
        format, batches = format_by_content(batches)
    return find_format(format), chain.from_iterable(batches)


def write(
    sentences: Iterable[Sentence | Ordering | Sequence[Ordering]],
    path: FilePath = STANDARD_STREAM,
    *,
    format: str | None = None,
) -> None:
    """Write sentences, orderings or n-best lists; "-" is standard output, and a name that ends in .gz is compressed.

    Without a `format`, the name decides, and else it is text. An existing file is replaced only when all is written.
    """
    writer = find_format(format or format_by_name(path) or "text")
    with ExitStack() as stack:
        stream = stack.enter_context(replacing(path))
        if os.fspath(path).endswith(".gz"):
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0)))
        for number, sentence in enumerate(sentences, 1):
            render = writer.render if isinstance(sentence, Sentence | Ordering) else writer.render_list
            stream.write(render(sentence, number).encode())
            if path == STANDARD_STREAM:
                stream.flush()


def find_format(name: str) -> ModuleType:
    if name not in FORMATS:
        raise ValueError(f"there is no format {name!r}; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_by_name(path: FilePath) -> str | None:
    suffix = PurePath(os.fspath(path).lower().removesuffix(".gz")).suffix[1:]
    return suffix if suffix in FORMATS else None


def format_by_content(batches: Iterator[list[str]]) -> tuple[str, Iterator[list[str]]]:
    """The format that the first sentence shows, and all the batches again. Only a `#` line waits for more input."""
    seen: list[str] = []
    format = None
    for batch in batches:
        seen += batch
        format = next(filter(None, map(format_by_line, batch)), None)
        if format or (seen and not seen[-1].startswith("#")):
            break
    return format or "text", chain([seen], batches)


def format_by_line(line: str) -> str | None:
    """None for a line that leaves it open."""
    if conllu.recognises(line):
        return "conllu"
    if not line.strip() or line.startswith("#"):
        return None
    return "jsonl" if jsonl.recognises(line) else "text"
