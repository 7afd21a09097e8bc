"""The formats: for each its reader, its writer, and the endings of its files' names."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from linearize.core.errors import OptionError
from linearize.core.sentence import Ordering
from linearize.storage.files import COMPRESSORS, FilePath
from . import conll, conllu, jsonl, penn, raw, sr, svg, text, zgen
from .base import Reader, Writer

T = TypeVar("T")


class Format(NamedTuple):
    reader: Reader | None
    writer: Writer | None
    suffixes: str


FORMATS = {
    "text": Format(text.READER, text.WRITER, ".text"),
    "raw": Format(raw.READER, None, ""),
    "conllu": Format(conllu.READER, conllu.WRITER, ".conllu"),
    "jsonl": Format(jsonl.READER, jsonl.WRITER, ".jsonl"),
    "conllx": Format(conll.X_READER, None, ".conll .conllx"),
    "conll2009": Format(conll.READER_2009, None, ".conll09 .conll2009"),
    "penn": Format(penn.READER, None, ".mrg"),
    "zgen": Format(zgen.READER, None, ".zgen"),
    "svg": Format(None, svg.WRITER, ".svg"),
    "sr": Format(sr.READER, sr.WRITER, ""),
}
READERS = {name: format.reader for name, format in FORMATS.items() if format.reader}
WRITERS = {name: format.writer for name, format in FORMATS.items() if format.writer}
SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes.split()}
LINE_FORMATS = ("text", "raw")


def find(formats: Mapping[str, T], name: str) -> T:
    if name not in formats:
        raise ValueError(f"there is no such format as {name!r}; choose from {', '.join(formats)}")
    return formats[name]


def list_renderer(format: str) -> Callable[[Sequence[Ordering], int], str]:
    if (render_list := WRITERS[format].render_list) is None:
        raise OptionError(f"--to {format} cannot hold n-best lists, as text, conllu and jsonl can")
    return render_list


def format_by_name(path: FilePath) -> str | None:
    name = PurePath(os.fspath(path).lower())
    return SUFFIXES.get(PurePath(name.stem).suffix if name.suffix in COMPRESSORS else name.suffix)


def output_format(path: FilePath, format: str | None, writable: Mapping[str, object], usual: str = "text") -> str:
    """The one that is asked for; or else that of the file's name, if it has one."""
    if format is not None:
        find(writable, format)
    elif (format := format_by_name(path) or usual) not in writable:
        cause = f"the name {os.fspath(path)} stands for {format}, which this command cannot write"
        raise OptionError(f"{cause}; give another name, or --to {' or '.join(writable)}")
    return format
