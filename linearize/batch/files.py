"""The files of a run: which are read, and whether the output may take the place of one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from linearize.core.errors import InputError, OptionError
from linearize.core.stream import Read, SentenceStream
from linearize.formats import check_options, is_live, list_files, open_records, read, read_files
from linearize.formats.registry import LINE_FORMATS
from linearize.storage.files import FilePath, is_replaceable
from linearize.storage.guard import check_output, is_same_file

# For the formats that have one, that which holds all of them; and those which hold their words and more.
SAME = {"text": "text", "raw": "text", "conllu": "conllu", "jsonl": "jsonl"}
RICHER = dict.fromkeys(LINE_FORMATS, ("conllu", "jsonl"))


class Files(NamedTuple):
    path: FilePath
    output: FilePath
    format: str | None
    encoding: str | None
    to: str
    is_edited: bool = False  # whether text is read as a document, whose bytes are kept

    def open(self, others: Iterable[FilePath | None], resume: bool, skip: bool) -> tuple[SentenceStream, bool]:
        """The input, once the output is known to destroy neither it nor the `others`; and whether it replaces it."""
        check_options(self.format, self.encoding)
        in_place = is_replaceable(self.output) and is_same_file(self.path, self.output)
        files = sources_of(self.path, self.output)
        check_output(self.output, others if in_place else [*files, *others], resume)
        if in_place:
            self.check_replacing(skip)
        return SentenceStream(self.read(files), is_live(self.path)), in_place

    def read(self, files: Iterable[FilePath]) -> Iterator[tuple[bool, list[Read]]]:
        if not self.is_edited:
            return read_files(files, self.format, self.encoding)
        from linearize.formats.documents.reading import read_documents  # The Markdown parser is slow to import.

        return read_documents(files, self.format, self.encoding)

    def check_replacing(self, skip: bool) -> None:
        """A skipped sentence can stay as it came only in a file of its own format."""
        format = self.format or open_records(self.output, None, self.encoding)[0]
        if self.to != SAME.get(format) and (skip or self.to not in RICHER.get(format, ())):
            cause = f"{os.fspath(self.output)} is the input, and as {self.to} it would lose what it has as {format}"
            raise OptionError(f"{cause}; name another output")


def sources_of(path: FilePath, output: FilePath) -> Sequence[FilePath]:
    """The files that `path` stands for. In a folder, that leaves out what an earlier run wrote to the same output."""
    return [file for file in list_files(path) if file is path or not (is_same_file(file, output) and is_output(file))]


def is_output(path: FilePath) -> bool:
    """Whether the file is empty, or its words say where they stood in some input."""
    try:
        first = next(filter(None, read(path)), None)
    except InputError:
        return False
    return first is None or any(word.input_id or "InputId=" in (word.misc or "") for word in first)
