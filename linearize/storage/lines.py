"""Reading lines from files and pipes, compressed or not, as soon as they arrive.

A byte that is not text comes as a lone surrogate, so that its line may be skipped; `check_lines` makes that an error.
"""

import bz2
import codecs
import errno
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, cast

from linearize.core.errors import input_error
from .files import STANDARD_STREAM, FilePath, source_name

MAX_LINE = 1 << 24  # characters, in a line or in the lines of one sentence
MAX_LINES = 20_000  # in one sentence
CHUNK_BYTES = 1 << 16
OVERLONG = "\udbff"  # stands for a line past the limit; no text has a lone surrogate
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")  # matches after each
GZIP_START = b"\x1f\x8b"
DECOMPRESSORS = {re.compile(rb"BZh[1-9][1\x17]"): bz2.BZ2Decompressor, re.compile(rb"\xfd7zXZ"): lzma.LZMADecompressor}
BYTE_ORDER_MARKS = {
    "\ufeff".encode(encoding): encoding
    for encoding in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "gb18030")
}


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """The lines without their ends."""
    for number, line in enumerate(chain.from_iterable(read_batches(path, encoding)), 1):
        check_lines([line], source_name(path), number)
        yield line


def check_lines(lines: Sequence[str], source: str, first: int) -> bytes:
    """Return the lines, joined, in UTF-8."""
    text = "\n".join(lines)
    try:
        if "\0" not in text:
            return text.encode()
    except UnicodeEncodeError:
        pass
    if OVERLONG in text:
        limits = f"{MAX_LINE:,} characters and {MAX_LINES:,} lines"
        raise input_error(source, first, f"the sentence is over the limit of {limits}; split it")
    number = next(number for number, line in enumerate(lines, first) if NOT_TEXT.search(line))
    raise input_error(source, number, "this is not text in the expected encoding; name its own with --encoding")


def check_encoding(name: str | None) -> None:
    try:
        b"\0\0\0\0".decode("utf-8" if name is None else name, "surrogateescape")
    except (LookupError, ValueError):
        raise ValueError(f"there is no encoding {name!r}; give one such as latin-1 or cp1252") from None


def read_batches(path: FilePath, encoding: str | None = None) -> Iterator[list[str]]:
    """The lines that have arrived together."""
    return read_decoded(path, Decoder(encoding, keeps_ends=False))


def read_verbatim(path: FilePath, encoding: str | None) -> tuple[str, Iterator[list[str]]]:
    """The file's encoding, and its lines with their ends and any byte-order mark.

    A batch ends in an empty string if a further line has begun.
    """
    first = next(batches := read_decoded(path, decoder := Decoder(encoding, keeps_ends=True)), [])
    return decoder.encoding, chain([first], batches)


def read_decoded(path: FilePath, decoder: "Decoder") -> Iterator[list[str]]:
    source, count = source_name(path), 0
    try:
        for batch in split_lines(decoder.decode(read_chunks(path)), decoder.keeps_ends):
            count += len(batch)
            yield batch
    except UnicodeError as error:
        raise input_error(source, count + 1, f"this cannot be decoded ({error}); check --encoding") from None
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise input_error(source, None, f"cannot be read ({error.strerror}); check the path") from None
        raise input_error(source, count + 1, "the archive is cut off or damaged; get a whole copy") from None


def read_chunks(path: FilePath) -> Iterator[bytes]:
    with ExitStack() as stack:
        if path == STANDARD_STREAM and sys.stdin is None:
            raise OSError(errno.EBADF, "it is closed")
        raw = sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(open(path, "rb"))
        stream = cast(io.BufferedReader, raw)
        start = stream.peek(6)
        source = gzip.GzipFile(fileobj=stream) if start.startswith(GZIP_START) else stream
        chunks = iter(partial(source.read1, CHUNK_BYTES), b"")
        kind = next((kind for magic, kind in DECOMPRESSORS.items() if magic.match(start)), None)
        yield from decompress(chunks, kind) if kind else chunks


def decompress(chunks: Iterator[bytes], kind: Callable[[], Any]) -> Iterator[bytes]:
    """The library's own readers stop without a word at a later stream that is damaged or follows padding."""
    decompressor = None
    for data in chunks:
        while data := data if decompressor else data.lstrip(b"\0"):
            decompressor = decompressor or kind()
            while piece := decompressor.decompress(data, CHUNK_BYTES):
                data = b""
                yield piece
                if decompressor.eof:
                    break
            data, decompressor = (decompressor.unused_data, None) if decompressor.eof else (b"", decompressor)
    if decompressor:
        raise EOFError


class Decoder:
    def __init__(self, encoding: str | None, keeps_ends: bool) -> None:
        self.encoding, self.keeps_ends = encoding or "utf-8", keeps_ends

    def decode(self, chunks: Iterator[bytes]) -> Iterator[str]:
        """A byte-order mark decides the encoding. Unless it keeps them, every kind of line end becomes a newline."""
        first = next(chunks, b"")
        self.encoding = next((name for mark, name in BYTE_ORDER_MARKS.items() if first.startswith(mark)), self.encoding)
        characters = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        decoder = io.IncrementalNewlineDecoder(characters, translate=not self.keeps_ends)
        for chunk in chain([first], chunks):
            yield decoder.decode(chunk)
        yield decoder.decode(b"", final=True)


def split_lines(texts: Iterator[str], keeps_ends: bool) -> Iterator[list[str]]:
    unfinished: list[str] = []
    size, refused = 0, False
    for text in texts:
        # str.splitlines would also split at U+2028 and its kin, which may stand inside a word.
        *lines, rest = LINE_END.split(text) if keeps_ends else text.split("\n")
        if lines:
            lines[:1] = [] if refused else ["".join([*unfinished, lines[0]])]
            unfinished, size, refused = [], 0, False
            # Files that were joined have a byte-order mark at the start of each.
            marked = not keeps_ends and ("\ufeff" in text or "\ufeff" in "".join(lines[:1]))
            lines += [""] if keeps_ends and rest else []
            yield [line.removeprefix("\ufeff") for line in lines] if marked else lines
        if not refused:
            unfinished.append(rest)
            size += len(rest)
            if size > MAX_LINE:
                unfinished, refused = [], True
                yield [OVERLONG]
    if last := "".join(unfinished).removeprefix("" if keeps_ends else "\ufeff"):
        yield [last]
