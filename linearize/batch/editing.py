"""What `correct` and `rewrite` share: writing an edit back into its document, or showing it as a diff."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import unified_diff
from typing import TYPE_CHECKING, TypeVar

from linearize.core.errors import InputError, OptionError, skips
from linearize.core.sentence import Sentence, error_at
from linearize.pipeline.job import Job
from linearize.pipeline.run import run
from linearize.storage.files import STANDARD_STREAM, source_name, write_texts
from linearize.storage.lines import LINE_END
from .files import Files
from .journal import CHANGED, DONE
from .run import Running, Summary, run_file

if TYPE_CHECKING:
    from linearize.jobs.correcting import Correction
    from linearize.jobs.rewriting import Parse

logger = logging.getLogger(__name__)
Edit = TypeVar("Edit", "Correction", "Parse")
NO_NEWLINE = "\n\\ No newline at end of file\n"


def edit_file(
    job: Job[Edit],
    render: Callable[[Edit, int], tuple[int, str]],
    files: Files,
    running: Running,
    diff: bool,
    check: bool,
) -> Summary:
    """`render` serves for all but a document's own text."""

    def rendered(found: Edit, number: int) -> tuple[int, str]:
        (before, after), passage = versions(found), found.given.markup.passage
        if passage and not found.error and files.to == "text":
            status, text = DONE, passage.encoded(after).decode(errors="surrogateescape")  # The writer undoes this.
        elif passage and not found.error and files.to == "jsonl":
            words = tuple(replace(word, form=passage.revealed(word.form)) for word in found.words)
            status, text = render(replace(found, text=after.strip("\ufeff\r\n"), words=words), number)
        else:
            status, text = render(found, number)
        return CHANGED if status == DONE and before != after else status, text

    if not (diff or check):
        return run_file(job, rendered, files._replace(is_edited=True), running, keeps_lines=True)
    if running.resume or files.to != "text" or (not diff and files.output != STANDARD_STREAM):
        raise OptionError("--diff writes a diff alone, and --check nothing; leave out --resume, and --to or --output")
    return compare(job, files._replace(is_edited=True), running, diff)


def versions(found: Edit) -> tuple[str, str]:
    """The text as it came and as it is now, with its line's end."""
    given = found.given
    if not (passage := given.markup.passage):
        before = given.markup.text or given.text
        is_same = found.error or before.replace(" ", "") == found.text.replace(" ", "")
        return f"{before}\n", f"{before if is_same else found.text}\n"
    if (after := passage.source if found.error else passage.edited(found.text)) is None:
        logger.warning("%s", error_at(given, 0, "warning: the text stays as it is, as its markup would have changed"))
    return passage.source, passage.source if after is None else after


def lines_of(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in LINE_END.split(text) if line]


def compare(job: Job[Edit], files: Files, running: Running, diff: bool) -> Summary:
    stream, in_place = files.open([job.model.file.path], False, skips(running.on_error))
    if in_place:
        raise OptionError(
            f"{source_name(files.output)} is the input, which a diff must not replace; name another output"
        )
    contents, pairs, skipped = list[bytes | None](), list[tuple[str, str]](), 0

    def sentences() -> Iterator[Sentence | InputError]:
        for sentence, content in iter(stream.take, None):
            contents.append(content)
            yield sentence

    for index, found in enumerate(run(job, sentences(), jobs=running.jobs, on_error=running.on_error, may_wait=bool)):
        unread = (contents[index] or b"\n").decode(errors="surrogateescape")
        pairs.append((unread, unread) if found.error and stream.is_text else versions(found))
        skipped += bool(found.error)
    if diff:
        lines = unified_diff(
            lines_of(old for old, _ in pairs),
            lines_of(new for _, new in pairs),
            source_name(files.path),
            source_name(files.path),
        )
        write_texts((line if line.endswith(("\n", "\r")) else line + NO_NEWLINE for line in lines), files.output)
    changed = sum(before != after for before, after in pairs)
    return Summary(sentences=len(pairs), fallbacks=0, skipped=skipped, resumed=0, changed=changed)
