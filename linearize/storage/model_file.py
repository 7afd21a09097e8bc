"""The model file: named parts, each with JSON settings and numeric arrays.

Layout: MAGIC, the format version (4 bytes, little-endian), the SHA-256 of the rest, and then a NumPy .npz archive
with `PART/ARRAY` entries and a `settings` entry of JSON. A part is unpacked only when it is used.
"""

import hashlib
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from mmap import ACCESS_READ, MADV_DONTNEED, mmap
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from linearize.core.errors import ModelError
from .archive import Archive, pack_archive
from .files import FilePath

MAGIC = b"linearize model\n"
VERSION = 1
RECORD = "training"  # the part that says how the model was made
VERSION_END = len(MAGIC) + 4
HEADER_END = VERSION_END + hashlib.sha256().digest_size
HASHED = 1 << 21  # bytes at a time

Arrays = Mapping[str, NDArray[Any]]
T = TypeVar("T")


class Part(NamedTuple):
    settings: dict[str, Any]
    arrays: Arrays


class Component(ABC):
    """What a part is unpacked into."""

    name: ClassVar[str]

    @abstractmethod
    def pack(self) -> Part: ...

    @classmethod
    @abstractmethod
    def unpack(cls, part: Part) -> Self: ...


class ModelFile:
    def __init__(self, content: bytes | mmap, name: str = "the model", path: str | None = None) -> None:
        self.path = path  # from which it was read
        self.content, self.size, self.name = content, len(content), name
        if content[: len(MAGIC)] != MAGIC:
            raise ModelError(f"{name}: this is not a linearize model; make one with `linearize train`")
        self.checksum = content[VERSION_END:HEADER_END]
        if digest_of(content) != self.checksum:
            raise ModelError(f"{name}: the model is cut off or damaged; copy it again or retrain it")
        self.version = int.from_bytes(content[len(MAGIC) : VERSION_END], "little")
        if self.version != VERSION:
            raise ModelError(f"{name}: the model has format {self.version}, not {VERSION}; upgrade linearize")
        with self._blamed():
            self.archive = Archive(content)
            settings = json.loads(self.archive.read("settings").tobytes())
            self.parts = {part: dict(values) for part, values in settings.items()}  # their settings
        self.record = self.parts.get(RECORD, {})

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelFile, (bytes(self.content), self.name)

    @classmethod
    def read(cls, path: FilePath, mapped: bool = False) -> "ModelFile":
        """Only a file that nobody overwrites in place may be `mapped`, as that would kill the process."""
        try:
            with open(path, "rb") as stream:
                content: bytes | mmap = stream.read(len(MAGIC))
                if content == MAGIC:
                    content = mmap(stream.fileno(), 0, access=ACCESS_READ) if mapped else MAGIC + stream.read()
                return cls(content, os.fspath(path), os.path.abspath(path))
        except OSError as error:
            raise ModelError(f"{os.fspath(path)}: cannot be read ({error.strerror}); check the path") from None

    @classmethod
    def assemble(cls, parts: Mapping[str, Part], compress: bool = True) -> "ModelFile":
        settings = json.dumps({name: part.settings for name, part in parts.items()})
        entries = {f"{name}/{key}": array for name, part in parts.items() for key, array in part.arrays.items()}
        entries["settings"] = np.frombuffer(settings.encode(), np.uint8)
        body = pack_archive(entries, compress)
        return cls(MAGIC + VERSION.to_bytes(4, "little") + hashlib.sha256(body).digest() + body)

    def unpack(self, name: str, build: Callable[[Part], T]) -> T:
        """Build an object from a part; whatever is wrong with the part is a ModelError."""
        with self._blamed():
            keys = [key for key in self.archive.members if key.startswith(f"{name}/")]
            arrays = {key[len(name) + 1 :]: self.archive.read(key) for key in keys}
            built = build(Part(self.parts[name], arrays))
        let_go(self.content)
        return built

    def part(self, name: str) -> Part:
        return self.unpack(name, lambda part: part)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # zipfile, zlib, NumPy and each part have their own
            cause = f"the model's content is unusable ({' '.join(str(error).split())[:200]})"
            raise ModelError(f"{self.name}: {cause}; retrain it or upgrade linearize") from error


def digest_of(content: bytes | mmap) -> bytes:
    """A mapped file's pages are let go again, so that only those that are used later count as memory."""
    digest, view = hashlib.sha256(), memoryview(content)
    for start in range(HEADER_END, len(content), HASHED):
        digest.update(view[start : start + HASHED])
        let_go(content)
    return digest.digest()


def let_go(content: bytes | mmap) -> None:
    if isinstance(content, mmap):
        content.madvise(MADV_DONTNEED)


def as_array(content: Any) -> NDArray[np.uint8]:
    """JSON that, unlike a part's settings, costs nothing until it is used."""
    return np.frombuffer(json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(), np.uint8)
