"""The one file runner: a job's answers go to a stream at once, or to a file through a journal."""

import hashlib
import logging
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from linearize.core.errors import InputError, input_error, skips
from linearize.core.sentence import Sentence
from linearize.core.stream import SentenceStream
from linearize.formats.registry import WRITERS
from linearize.pipeline.job import Job
from linearize.pipeline.run import run
from linearize.storage.files import FilePath, is_replaceable, write_texts
from .files import Files
from .journal import CHANGED, DONE, FALLBACK, SKIPPED, Entry, Journal, open_journal

logger = logging.getLogger(__name__)
R = TypeVar("R")
Progress = Callable[[Iterable[Any], str], Iterable[Any]]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts of sentences. `resumed` ones were taken from an interrupted run, and are in the other counts too."""

    sentences: int
    fallbacks: int
    skipped: int
    resumed: int
    changed: int = 0  # by `correct` or `rewrite`


class Running(NamedTuple):
    resume: bool = False
    jobs: int = 1
    on_error: str = "stop"
    progress: Progress | None = None
    scheduler: Any = None


def run_file(
    job: Job[R],
    render: Callable[[R, int], tuple[int, str]],
    files: Files,
    running: Running,
    reads: Iterable[FilePath] = (),
    keeps_lines: bool = False,
) -> Summary:
    """`render` gives the status and the text for a result and its number. `reads` are files that the job has read.

    A skipped sentence comes out as it came if the output replaces the input, or if the job `keeps_lines` of text.
    """
    resume, jobs, on_error, progress, scheduler = running
    skip, tally, contents = skips(on_error), Counter[int](), deque[bytes | None]()
    stream, in_place = files.open([job.model.file.path, job.model.lm, *reads], resume, skip)
    keeps, assemble = in_place or (keeps_lines and files.to == "text"), WRITERS[files.to].assemble

    def sentences() -> Iterator[Sentence | InputError]:
        for sentence, content in iter(stream.take, None):
            if content is None and keeps and isinstance(sentence, InputError):
                raise sentence  # It is too long to be copied, so it cannot be skipped.
            contents.append(content)
            yield sentence

    def entries() -> Iterator[Entry]:
        results = run(job, sentences(), jobs=jobs, scheduler=scheduler, on_error=on_error, may_wait=stream.may_wait)
        for number, result in enumerate(progress(results, "") if progress else results, tally.total() + 1):
            (status, text), content = render(result, number), contents.popleft() or b""
            if status == SKIPPED and (in_place or (keeps and stream.is_text)):
                end = "" if files.is_edited and stream.is_text else "\n\n" if files.to == "conllu" else "\n"
                text = content.decode(errors="surrogateescape") + end
            tally[status] += 1
            yield Entry(status, zlib.crc32(content), text)

    resumed = 0
    if not is_replaceable(files.output):
        write_texts(assemble(entry.text for entry in entries()), files.output)
    else:
        settings = repr((job.__reduce__(), files[2:], in_place)).encode(errors="replace")
        header = Entry(DONE, 0, hashlib.sha256(settings).hexdigest())
        with open_journal(files.output) as journal:
            is_same = catch_up(journal, header, stream, tally, skip)
            if resume and journal.size and not is_same:
                cause = "the interrupted run had other input, another model or other options, or its file is damaged"
                raise input_error(journal.name, None, f"{cause}; give the same, or start anew without --resume")
            resumed, fresh = tally.total(), entries()
            first = list(islice(fresh, 1))  # An earlier run's work is touched only once this one has some of its own.
            if is_same:
                journal.keep(resumed + 1)
            else:
                journal.restart()
                journal.add(header)
            for entry in chain(first, fresh):
                journal.add(entry)
            write_texts(assemble(journal.texts()), files.output)
    return Summary(
        sentences=tally.total(),
        fallbacks=tally[FALLBACK],
        skipped=tally[SKIPPED],
        resumed=resumed,
        changed=tally[CHANGED],
    )


def catch_up(journal: Journal, header: Entry, stream: SentenceStream, tally: Counter[int], skip: bool) -> bool:
    """Pass over the input for as long as the journal has its answers; return whether that is of the same run."""
    entries = journal.entries()
    if next(entries, None) != header:
        return False
    for entry in entries:
        read = stream.take()
        if read and entry.checksum == zlib.crc32(read[1] or b"") and (skip or entry.status != SKIPPED):
            tally[entry.status] += 1
            continue
        stream.arrived.extendleft([read] if read else [])
        if not tally and entry.status != SKIPPED:
            return False
        stale, number = 1 + sum(1 for _ in entries), tally.total() + 1
        cause = f"sentence {number:,} is not as in the interrupted run, so its last {stale:,} saved answers are dropped"
        logger.warning("%s: warning: %s", journal.name, cause)
        break
    return True
