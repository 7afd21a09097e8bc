"""Finished work, kept in a hidden file beside the output until that is whole, so that an interrupted run can go on.

The file is a list of entries: one for the run's settings, and then one for each sentence. An entry is its CRC-32, a
header and its text. Whatever follows a damaged entry is done again.
"""

import fcntl
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import NamedTuple

from linearize.core.errors import input_error
from linearize.storage.files import FilePath, beside, blaming, open_private, set_aside

FLUSH_SECONDS = 0.1  # A kill loses about this much work.
CRC, HEADER = struct.Struct("<I"), struct.Struct("<BIQ")  # The header has the status, the checksum and the text's size.
DONE, FALLBACK, SKIPPED, CHANGED = range(4)


class Entry(NamedTuple):
    status: int
    checksum: int  # of the input that it answers
    text: str


class Journal:
    def __init__(self, output: FilePath) -> None:
        self.name, self.path, self.count, self.due = os.fspath(output), beside(output, "resume"), 0, 0.0
        self.open()

    def open(self) -> None:
        self.file = open_private(self.path)
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.file.close()
            raise input_error(self.name, None, "another run is writing it; wait, or choose another name") from None
        except OSError:
            pass  # Some network file systems have no locks.

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size

    def entries(self) -> Iterator[Entry]:
        """Those up to the first that is damaged."""
        self.file.seek(0)
        limit = self.size
        while len(start := self.file.read(CRC.size + HEADER.size)) == CRC.size + HEADER.size:
            status, checksum, size = HEADER.unpack_from(start, CRC.size)
            content = self.file.read(size if size < limit else 0)
            if not start.startswith(CRC.pack(zlib.crc32(start[CRC.size :] + content))):
                return
            yield Entry(status, checksum, content.decode(errors="surrogateescape"))

    def keep(self, count: int) -> None:
        """Forget all but the first entries."""
        self.count = sum(1 for _ in islice(self.entries(), count))
        self.file.truncate(self.file.tell())

    def restart(self) -> None:
        """Start with an empty file. What the old one held stays under another name."""
        if self.size:
            set_aside(self.path)
            self.file.close()
            self.open()

    def add(self, entry: Entry) -> None:
        content = entry.text.encode(errors="surrogateescape")
        content = HEADER.pack(entry.status, entry.checksum, len(content)) + content
        self.file.write(CRC.pack(zlib.crc32(content)) + content)
        self.count += 1
        if monotonic() > self.due:
            self.file.flush()
            self.due = monotonic() + FLUSH_SECONDS

    def texts(self) -> Iterator[str]:
        """Those of all the sentences, or else an error."""
        self.file.flush()
        missing = self.count - 1
        for entry in islice(self.entries(), 1, None):
            missing -= 1
            yield entry.text
        if missing:
            raise input_error(self.name, None, f"the saved work in {self.path.name} was damaged; run it again")


@contextmanager
def open_journal(output: FilePath) -> Iterator[Journal]:
    """The file stays only if the block fails and there is work in it."""
    with blaming(output, beside(output, "resume")):
        journal, is_finished = Journal(output), False
        try:
            yield journal
            is_finished = True
        finally:
            if is_finished or not (journal.count or journal.size):
                journal.path.unlink(missing_ok=True)
            with suppress(OSError):  # On a full disk, the last entries are lost.
                journal.file.close()
