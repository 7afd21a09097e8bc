"""A model kept as a model file for each part, so that retraining one rewrites one. It stands in for a ModelFile."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from linearize.core.errors import ModelError
from .files import replacing, write_texts
from .model_file import HEADER_END, RECORD, VERSION, ModelFile, Part

T = TypeVar("T")
FIRST = "language"  # its file also has what the record says of the whole model
MANIFEST = "parts.txt"  # It lists the parts, so that a missing one is noticed.


class ModelFolder:
    version = VERSION

    def __init__(self, folder: Path) -> None:
        names = require(folder / MANIFEST).read_text(encoding="utf-8").split()
        self.name = self.path = str(folder)
        self.parts = {name: require(folder / f"{name}.part") for name in names}

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelFile, (self.content, self.name)

    def unpack(self, name: str, build: Callable[[Part], T]) -> T:
        return ModelFile.read(self.parts[name], mapped=True).unpack(name, build)

    @cached_property
    def checksum(self) -> bytes:
        digest = hashlib.sha256()
        for path in self.parts.values():
            with path.open("rb") as stream:
                digest.update(stream.read(HEADER_END))
        return digest.digest()

    @cached_property
    def record(self) -> dict[str, Any]:
        return {key: value for path in self.parts.values() for key, value in ModelFile.read(path).record.items()}

    @cached_property
    def content(self) -> bytes:
        parts = {name: ModelFile.read(path).part(name) for name, path in self.parts.items()}
        return bytes(ModelFile.assemble({**parts, RECORD: Part(self.record, {})}).content)

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.parts.values())


def require(path: Path) -> Path:
    if not path.is_file():
        raise ModelError(f"{path}: this part of the model is missing; install linearize again")
    return path


def write_part(path: Path, name: str, part: Part, record: dict[str, Any]) -> None:
    with replacing(path) as stream:
        stream.write(ModelFile.assemble({name: part, RECORD: Part(record, {})}).content)


def write_parts(model: str, folder: str, *names: str) -> None:
    """Copy those parts of a model file, or all, into a folder."""
    file = ModelFile.read(model)
    for name in names or [name for name in file.parts if name != RECORD]:
        record = {key: value for key, value in file.record.items() if name == (key if key in file.parts else FIRST)}
        write_part(Path(folder, f"{name}.part"), name, file.part(name), record)
    listed = sorted((path.stem for path in Path(folder).glob("*.part")), key=lambda name: (name != FIRST, name))
    write_texts((f"{name}\n" for name in listed), Path(folder, MANIFEST))
