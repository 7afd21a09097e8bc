"""What `linearize order`, `score` and the like do: each makes its job, and says how a result is written."""

import logging
import math
import os
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from linearize.core.budget import MAX_WIDTH
from linearize.core.changes import Changes
from linearize.core.errors import OptionError, require_count, skips
from linearize.core.options import Options
from linearize.core.sentence import Ordering, error_at
from linearize.formats import render
from linearize.formats.jsonl import render_line, render_word
from linearize.formats.registry import WRITERS, list_renderer, output_format
from linearize.jobs.ordering import OrderJob
from linearize.jobs.sampling import SampleJob
from linearize.linearizer import Linearizer, load, ordering_job
from linearize.model.parts import PARSER
from linearize.storage.files import STANDARD_STREAM, FilePath
from .editing import edit_file
from .files import Files
from .journal import DONE, FALLBACK, SKIPPED
from .run import Progress, Running, Summary, run_file

if TYPE_CHECKING:
    from linearize.jobs.correcting import Correction
    from linearize.jobs.rewriting import Parse
    from linearize.jobs.scoring import Appraisal

logger = logging.getLogger(__name__)

LINES_OR_JSON = {name: WRITERS[name] for name in ("text", "jsonl")}
REWRITTEN = {name: WRITERS[name] for name in ("text", "conllu", "jsonl")}


def order_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    to: str | None = None,
    nbest: int = 1,
    sample: int | None = None,
    resume: bool = False,
    jobs: int = 1,
    scheduler: Any = None,
    on_error: str = "stop",
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Order each sentence of a file. If that stops early, the finished work stays beside `output` for the next run."""
    files, rules = Files(path, output, format, encoding, output_format(output, to, WRITERS)), options.get("rules")
    require_count("sample", sample, MAX_WIDTH, optional=True)
    if sample and nbest > 1:
        raise OptionError("a list is either the n best or a sample; ask for one of them")
    if rules == path == STANDARD_STREAM:
        raise OptionError("the rules and the sentences cannot both come from standard input")
    job = ordering_job(SampleJob if sample else OrderJob, (model or load()).model, options, sample or nbest)
    if job.count > 1:
        list_renderer(files.to)  # This fails before any work.
    if WRITERS[files.to].shows_trees:
        job.model.require(PARSER)
    rendered = partial(render_orderings, files.to, job.count > 1, skips(on_error))
    reads = [rules] if isinstance(rules, str | os.PathLike) else []
    running = Running(resume, jobs, on_error, progress, scheduler)
    return run_file(job, rendered, files, running, reads)


def expand_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    encoding: str | None = None,
    to: str | None = None,
    nbest: int = 1,
    resume: bool = False,
    jobs: int = 1,
    on_error: str = "stop",
    progress: Progress | None = None,
) -> Summary:
    """Write each telegraphic line of a file as a sentence, or list its `nbest` readings."""
    from linearize.jobs.expanding import ExpandJob

    files = Files(path, output, "raw", encoding, output_format(output, to, LINES_OR_JSON))
    rendered = partial(render_orderings, files.to, nbest > 1, skips(on_error))
    job = ExpandJob((model or load()).model, nbest)
    return run_file(job, rendered, files, Running(resume, jobs, on_error, progress), keeps_lines=nbest == 1)


def render_orderings(to: str, is_list: bool, skip: bool, orderings: list[Ordering], number: int) -> tuple[int, str]:
    text, skipped = render(to, orderings if is_list else orderings[0], number, skip)
    return SKIPPED if skipped else FALLBACK if orderings[0].fallback else DONE, text


def score_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    to: str | None = None,
    resume: bool = False,
    jobs: int = 1,
    on_error: str = "stop",
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Write the score of each sentence of a file, in the order given; JSON Lines has each word's share too."""
    from linearize.jobs.scoring import AppraiseJob, ScoreJob

    files = Files(path, output, format, encoding, output_format(output, to, LINES_OR_JSON))
    job = (AppraiseJob if files.to == "jsonl" else ScoreJob)((model or load()).model, options)

    def rendered(found: "Appraisal", number: int) -> tuple[int, str]:
        score = found.score if found.score > -math.inf else None  # JSON has no infinity.
        return written(
            found, number, files.to, skips(on_error), f"{found.score:.4f}\t", score=score, shares=found.shares
        )

    return run_file(job, rendered, files, Running(resume, jobs, on_error, progress))


def correct_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    to: str | None = None,
    margin: float | None = None,
    diff: bool = False,
    check: bool = False,
    resume: bool = False,
    jobs: int = 1,
    on_error: str = "stop",
    progress: Progress | None = None,
) -> Summary:
    """Write each sentence of a file with its misplaced words moved, or as it came; JSON Lines lists the moves."""
    from linearize.jobs.correcting import CorrectJob

    files = Files(path, output, format, encoding, output_format(output, to, LINES_OR_JSON))

    def rendered(found: "Correction", number: int) -> tuple[int, str]:
        reveal = passage.revealed if (passage := found.given.markup.passage) else str
        moves = [vars(move) | {"words": [*map(reveal, move.words)]} for move in found.moves]
        return written(found, number, files.to, skips(on_error), "", moves=moves)

    job = CorrectJob((model or load()).model, margin)
    return edit_file(job, rendered, files, Running(resume, jobs, on_error, progress), diff, check)


def rewrite_file(
    path: FilePath = STANDARD_STREAM,
    output: FilePath = STANDARD_STREAM,
    *,
    model: Linearizer | None = None,
    format: str | None = None,
    encoding: str | None = None,
    to: str | None = None,
    diff: bool = False,
    check: bool = False,
    resume: bool = False,
    jobs: int = 1,
    on_error: str = "stop",
    progress: Progress | None = None,
    **changes: Unpack[Changes],
) -> Summary:
    """Write each sentence of a file with its main clause changed, or as it came if it cannot take the changes."""
    from linearize.jobs.rewriting import RewriteJob

    files, skip = Files(path, output, format, encoding, output_format(output, to, REWRITTEN)), skips(on_error)

    def rendered(found: "Parse", number: int) -> tuple[int, str]:
        if files.to != "conllu":
            return written(found, number, files.to, skip, "", refusal=found.refusal)
        text, skipped = render(files.to, found.as_written(), number, skip)
        return SKIPPED if skipped else DONE, text

    job = RewriteJob((model or load()).model, changes)
    return edit_file(job, rendered, files, Running(resume, jobs, on_error, progress), diff, check)


def written(
    found: "Appraisal | Correction | Parse", number: int, to: str, skip: bool, prefix: str, **fields: Any
) -> tuple[int, str]:
    """The status and the line for a result: its text after the `prefix`, or JSON with the `fields`."""
    if to == "text" and not found.error and any(mark in found.text for mark in "\n\r\0"):
        error = error_at(found.given, 0, "a word has a newline or NUL, which a line cannot hold; write JSON Lines")
        if not skip:
            raise error
        logger.warning("%s", error)
        return SKIPPED, "\n"
    if found.error:
        return SKIPPED, render_line(found.given, number, error=found.error) if to == "jsonl" else "\n"
    if to == "text":
        return DONE, f"{prefix}{found.text}\n"
    return DONE, render_line(found.given, number, text=found.text, **fields, words=[*map(render_word, found.words)])
