"""Writing files without endangering what was there."""

import bz2
import errno
import gzip
import logging
import lzma
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any, BinaryIO

logger = logging.getLogger(__name__)

FilePath = str | os.PathLike[str]

PRIVATE = 0o600
STANDARD_STREAM = "-"
OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")  # even if they lead to files
COMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", fileobj=stream, mtime=0),
    ".bz2": lambda stream: bz2.BZ2File(stream, "wb"),
    ".xz": lambda stream: lzma.LZMAFile(stream, "wb"),  # noqa: SIM115
}


def source_name(path: FilePath) -> str:
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def is_replaceable(path: FilePath) -> bool:
    """False for standard output, a device or a pipe."""
    if path == STANDARD_STREAM or os.path.abspath(path).startswith(OPEN_STREAMS):
        return False
    return os.path.isfile(path) or not os.path.exists(path)


def beside(path: FilePath, suffix: str) -> Path:
    """A hidden file in the same folder."""
    target = Path(path).resolve()
    name = os.fsdecode(os.fsencode(target.name)[:200])
    return target.with_name(f".{name}.{suffix}")


def open_private(path: Path) -> BinaryIO:
    """Open or create a file that only its owner can read, as every draft, journal and checkpoint is."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, PRIVATE)
    stream, status = os.fdopen(descriptor, "r+b"), os.fstat(descriptor)
    if status.st_size and status.st_uid != os.geteuid():
        stream.close()
        raise PermissionError(errno.EACCES, "it belongs to another user", os.fspath(path))
    set_mode(descriptor, PRIVATE)
    return stream


def set_mode(descriptor: int, mode: int) -> None:
    with suppress(PermissionError):  # Some file systems, such as FAT, have one mode for all files.
        os.fchmod(descriptor, mode)


def usual_mode(path: FilePath) -> int:
    """The mode that a new file gets in that place. Only making one shows what the umask and the folder allow."""
    probe = beside(path, f"{os.urandom(4).hex()}.part")
    with blaming(path, probe):
        probe.touch(exist_ok=False)
        try:
            return stat.S_IMODE(probe.stat().st_mode)
        finally:
            probe.unlink()


def publish(draft: BinaryIO, target: Path) -> None:
    """Give a finished draft the permissions of the file that it replaces, or else those of a new one."""
    if not target.exists():
        return set_mode(draft.fileno(), usual_mode(target))
    old = target.stat()
    with suppress(OSError):
        os.fchown(draft.fileno(), -1, old.st_gid)
        os.fchown(draft.fileno(), old.st_uid, -1)
    has_same_group = os.fstat(draft.fileno()).st_gid == old.st_gid
    set_mode(draft.fileno(), stat.S_IMODE(old.st_mode) & ~(0 if has_same_group else stat.S_IRWXG))


def set_aside(path: Path) -> None:
    """Keep the saved work of another run under a free name, and say so."""
    aside = next(free for number in count(1) if not os.path.lexists(free := f"{path}.{number}"))
    path.rename(aside)
    advice = "give it its old name to go on with that run, or remove it"
    logger.warning("%s: warning: the saved work of another run is kept as %s; %s", path, aside, advice)


def write_texts(texts: Iterable[str], path: FilePath) -> None:
    """Write UTF-8, compressed if the name says so. A stream gets each text at once."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(replacing(path))
        if compressor := COMPRESSORS.get(Path(path).suffix.lower()):
            stream = stack.enter_context(compressor(stream))  # type: ignore[arg-type]
        live = not is_replaceable(path)
        for text in texts:
            stream.write(text.encode(errors="surrogateescape"))  # A skipped line may have any bytes.
            if live:
                stream.flush()


@contextmanager
def replacing(path: FilePath, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only if the block ends without an error."""
    if path == STANDARD_STREAM:
        if sys.stdout is None:
            raise OSError(errno.EBADF, "standard output is closed")
        yield sys.stdout.buffer
        return
    if not is_replaceable(path):
        with blaming(path), open(path, "ab") as stream:
            yield stream
        return
    target, draft = Path(path).resolve(), beside(path, f"{os.urandom(4).hex()}.part")
    try:
        with blaming(path, draft):
            with open_private(draft) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
                if not private:
                    publish(stream, target)
            draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def blaming(path: FilePath, function_word: Path | None = None) -> Iterator[None]:
    """An error that names no file, or only a temporary file, names `path`."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(function_word)):
            error.filename = os.fspath(path)
        raise
