"""Taking sentences through a job in blocks, here, on threads or on a cluster; and what becomes of a bad one."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, TypeVar

from linearize.core.budget import Steps
from linearize.core.errors import InputError, missing_extra, require_count, skips
from linearize.core.sentence import Markup, Sentence, SentenceLike, as_sentence, reworded
from linearize.core.steps import run_together
from linearize.core.stream import SentenceStream
from linearize.parallel.threads import map_here, map_on_threads
from .job import Job
from .warnings import Tally, Warnings

logger = logging.getLogger(__name__)
R = TypeVar("R")

Given = SentenceLike | InputError  # The error is that of reading the sentence.
Outcome = tuple[R | InputError, Sentence | None, Warnings]  # An error comes with what is known of its sentence.
NO_SENTENCE = Sentence(())


def run_one(job: Job[R], sentence: SentenceLike) -> R:
    (result,) = run(job, [sentence])
    return result


def run(
    job: Job[R],
    sentences: Iterable[Given],
    *,
    jobs: int = 1,
    scheduler: Any = None,
    on_error: str = "stop",
    may_wait: Callable[[], bool] | None = None,
) -> Iterator[R]:
    """The job's result for each sentence: lazy, and in input order.

    `may_wait` says whether the next sentence may come only once the earlier ones are answered.
    """
    if isinstance(sentences, str | Sentence):
        raise InputError("this is one sentence; give several in a list, or call the method without `_many`")
    if hasattr(sentences, "ents"):
        raise InputError("this is one parsed text; give its `sents` or `sentences`, or call the method without `_many`")
    require_count("jobs", jobs)
    if isinstance(sentences, SentenceStream):
        may_wait, sentences = sentences.may_wait, map(itemgetter(0), iter(sentences.take, None))
    # A program's next sentence may depend on the last result, unless it asks for work in parallel.
    may_wait = may_wait or partial(bool, jobs == 1 and scheduler is None and not isinstance(sentences, Sequence))
    work: Callable[[list[Any]], Iterator[Outcome[R]]] = partial(answer_batch, job)
    if scheduler is not None:
        try:
            from linearize.parallel.cluster import map_on_cluster
        except ImportError:
            raise missing_extra("dask", "a scheduler") from None
        outcomes = map_on_cluster(work, map(portable, sentences), may_wait, scheduler)
    elif jobs > 1:
        outcomes = map_on_threads(work, sentences, may_wait, jobs, job.budget.stop)
    else:
        outcomes = map_here(work, sentences, may_wait)
    return reported(job, outcomes, skips(on_error))


def reported(job: Job[R], outcomes: Iterator[Outcome[R]], skip: bool) -> Iterator[R]:
    """Errors and warnings are told here, so that they come in input order from any thread or machine."""
    tally = Tally()
    try:
        for result, given, warnings in outcomes:
            if warnings:
                tally.add(warnings)
            if isinstance(result, InputError):
                if not skip:
                    raise result
                logger.warning("%s", result)
                result = job.skipped(result, NO_SENTENCE if given is None else given)
            yield result
    finally:
        tally.report()
        if isinstance(outcomes, Generator):  # An error's traceback would keep the threads or the cluster waiting.
            outcomes.close()


def portable(given: Given) -> Given:
    """A parser's objects cannot be pickled, or bring their whole document along."""
    return given if isinstance(given, str) else checked(given)


def checked(given: Given) -> Sentence | InputError:
    try:
        return given if isinstance(given, Sentence | InputError) else as_sentence(given)
    except InputError as error:
        return error


def answer_batch(job: Job[R], batch: list[Given]) -> Iterator[Outcome[R]]:
    """In blocks. The kernels of each run together, so that the GIL is let go once for all of them."""
    block, filled = [], 0.0
    for number, given in enumerate(batch, 1):
        sentence = checked(given)
        block.append(answer(job, given, sentence))
        filled += job.block_share(sentence) if isinstance(sentence, Sentence) else 0
        if filled >= 1 or number == len(batch):
            for outcome in run_together(block):
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome
            block, filled = [], 0.0


def answer(job: Job[R], given: Given, sentence: Sentence | InputError) -> Steps[Outcome[R]]:
    if isinstance(sentence, InputError):
        return sentence, reworded(NO_SENTENCE, (), Markup(line=given)) if isinstance(given, str) else None, {}
    try:
        item = job.prepare(sentence)
        return (yield from job.answer(item)), None, item.warnings
    except InputError as error:
        return error, sentence, {}
