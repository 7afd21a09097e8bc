"""Ordering a whole file: what `linearize order` does."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Unpack, cast

from .errors import input_error, skips
from .files import STANDARD_STREAM, FilePath, beside, blaming, check_writable, is_replaceable, source_name, write_texts
from .formats import WRITERS, find, read, render
from .journal import DONE, FALLBACK, SKIPPED, Entry, Journal
from .linearizer import Linearizer, load
from .options import Options
from .sentence import Sentence, failed
from .stream import SentenceStream


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts of sentences. `resumed` ones were taken from an interrupted run, and are in the other counts too."""

    sentences: int
    fallbacks: int
    skipped: int
    resumed: int


def order_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    to: str = "text",
    nbest: int = 1,
    resume: bool = False,
    jobs: int = 1,
    scheduler: Any = None,
    on_error: str = "stop",
    progress: Callable[[Iterable[Any], str], Iterable[Any]] | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Order each sentence of a file. If that stops early, the finished work stays beside `output`, for `resume`."""
    model, writer, skip = model or load(), find(WRITERS, to), skips(on_error)
    if nbest > 1 and writer.render_list is None:
        raise ValueError(f"{to} cannot hold n-best lists; write text, conllu or jsonl")
    if resume and not is_replaceable(output):
        raise ValueError("only a batch that writes to a file can resume; name one as the output")
    check_writable(output)
    stream = cast(SentenceStream, read(path, format=format, encoding=encoding))
    tally = Counter[int]()

    def entries() -> Iterator[Entry]:
        lists = model.nbest_many(stream, nbest, jobs=jobs, scheduler=scheduler, on_error=on_error, **options)
        for number, orderings in enumerate(progress(lists, "ordering") if progress else lists, tally.total() + 1):
            text, skipped = render(writer, orderings if nbest > 1 else orderings[0], number, skip)
            status = SKIPPED if skipped else FALLBACK if orderings[0].fallback else DONE
            tally[status] += 1
            yield Entry(orderings[0]._input._checksum, status, text)

    resumed = 0
    if not is_replaceable(output):
        write_texts(writer.assemble(entry.text for entry in entries()), output)
    else:
        settings = (model._identity, format, encoding, to, nbest, sorted(options.items()))
        with blaming(output, beside(output, "resume")):
            journal = Journal(output)
            with journal.file:
                start(journal, hashlib.sha256(repr(settings).encode()).hexdigest(), output, resume)
                try:
                    resumed = catch_up(journal, stream, tally, skip)
                    deque(map(journal.add, entries()), 0)
                    write_texts(writer.assemble(journal.texts()), output)
                except BaseException:
                    if not tally and not resume:
                        journal.remove()
                    raise
                journal.remove()
    return Summary(sentences=tally.total(), fallbacks=tally[FALLBACK], skipped=tally[SKIPPED], resumed=resumed)


def start(journal: Journal, settings: str, output: FilePath, resume: bool) -> None:
    earlier = journal.read() if resume else None
    if earlier is None:
        journal.cut()
        journal.add(Entry(0, DONE, settings))
    elif earlier.text != settings:
        cause = "the interrupted run had another model or other options"
        raise input_error(source_name(output), None, f"{cause}; give the same, or start anew without --resume")


def catch_up(journal: Journal, stream: SentenceStream, tally: Counter[int], skip: bool) -> int:
    """Pass over the input for as long as the journal has its answers; return how many sentences those are."""
    while (item := stream.take()) is not None:
        sentence = item if isinstance(item, Sentence) else failed(item)._input
        entry = journal.read(sentence._checksum, skip)
        if entry is None:
            stream.arrived.appendleft(item)
            break
        tally[entry.status] += 1
    journal.cut()
    return tally.total()
