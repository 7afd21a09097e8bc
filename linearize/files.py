"""Reading lines from files and pipes, and writing files without endangering what was there."""

import codecs
import errno
import gzip
import os
import secrets
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from .errors import input_error

FilePath = str | os.PathLike[str]

STANDARD_STREAM = "-"
GZIP_MAGIC = b"\x1f\x8b"
CHUNK_BYTES = 1 << 16


def source_name(path: FilePath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def read_lines(path: FilePath) -> Iterator[str]:
    """The lines of a UTF-8 file, gzipped or not, without their ends. Each comes as soon as it has arrived."""
    return chain.from_iterable(read_batches(path))


def read_batches(path: FilePath) -> Iterator[list[str]]:
    """The lines that have arrived together."""
    source, count = source_name(path), 0
    try:
        for block in read_blocks(path):
            if not count:
                block = block.removeprefix(codecs.BOM_UTF8)
            try:
                lines = split_lines(block)
            except UnicodeDecodeError as error:
                lines = split_lines(block[: block.rfind(b"\n", 0, error.start) + 1])
                yield lines
                raise input_error(source, count + len(lines) + 1, "this is not UTF-8; convert the file") from None
            count += len(lines)
            yield lines
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise input_error(source, count + 1, "the archive is cut off or damaged; get a whole copy") from None
    except OSError as error:
        raise input_error(source, None, f"cannot be read ({error.strerror}); check the path") from None


def split_lines(block: bytes) -> list[str]:
    # str.splitlines would also split at U+2028 and its kin, which may stand inside a word.
    return block.decode().replace("\r\n", "\n").replace("\r", "\n").split("\n")[:-1]


def read_blocks(path: FilePath) -> Iterator[bytes]:
    """Runs of whole lines."""
    with ExitStack() as stack:
        raw = cast(
            BufferedReader, sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(open(path, "rb"))
        )
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP_MAGIC) else raw
        unfinished: list[bytes] = []
        while chunk := stream.read1(CHUNK_BYTES):
            lines, newline, rest = chunk.rpartition(b"\n")
            if newline:
                yield b"".join([*unfinished, lines, newline])
                unfinished.clear()
            unfinished.append(rest)
        if any(unfinished):
            yield b"".join([*unfinished, b"\n"])


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends without an error."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        return
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with open(draft, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        if draft.exists():
            draft.unlink()


def check_writable(path: FilePath) -> None:
    """Fail now, rather than after long work, if `replacing` could not write there."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    if path != STANDARD_STREAM and (os.path.isfile(path) or not os.path.exists(path)):
        try:
            tempfile.TemporaryFile(dir=Path(path).resolve().parent).close()
        except OSError as error:
            error.filename = os.fspath(path)
            raise
