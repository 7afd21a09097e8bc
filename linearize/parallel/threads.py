"""Lazy, order-preserving maps over batches, in this thread or on workers, and calls that Ctrl-C can interrupt."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, count
from threading import Event, Thread
from typing import TypeVar

from linearize.core.errors import SetupError

T = TypeVar("T")
R = TypeVar("R")
BatchWork = Callable[[list[T]], Iterable[R]]
Outcome = tuple[list[R], Exception | None]  # the results up to the first error, and that error

LOCAL_BATCH, THREAD_BATCH = 128, 32  # Long batches suit the processor's caches, and short ones spread work evenly.
BATCHES_PER_JOB = 4  # This many batches per worker are in flight, so that one slow item leaves no worker idle.


def map_here(function: BatchWork[T, R], items: Iterable[T], may_wait: Callable[[], bool]) -> Iterator[R]:
    """Map in the calling thread. An error from `items` is raised after all earlier results."""

    def batches(source: Iterator[T]) -> Iterator[list[T]]:
        while True:
            batch, error = collect(take(source, LOCAL_BATCH, may_wait))
            if batch:
                yield batch
            if error:
                raise error
            if not batch:
                return

    return chain.from_iterable(map(function, batches(iter(items))))


def map_on_threads(
    function: BatchWork[T, R], items: Iterable[T], may_wait: Callable[[], bool], jobs: int, stop: Event
) -> Iterator[R]:
    """Map on a pool of `jobs` threads. `stop` is set when the iterator is exhausted or closed."""
    pool = ThreadPoolExecutor(jobs)

    def submit(batch: list[T]) -> "Future[Outcome[R]]":
        try:
            return pool.submit(lambda: collect(function(batch)))
        except RuntimeError as error:
            raise SetupError(f"the system does not allow {jobs} threads ({error}); lower --jobs") from None

    try:
        yield from map_in_order(submit, items, may_wait, lambda: jobs, THREAD_BATCH)
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def map_in_order(
    submit: Callable[[list[T]], "Future[Outcome[R]]"],
    items: Iterable[T],
    may_wait: Callable[[], bool],
    workers: Callable[[], int],
    max_batch: int,
) -> Iterator[R]:
    """An error, from `items` or from the work, comes after all earlier results.

    Whenever `may_wait` says that the next item may be long in coming, all results are given first.
    """
    source = iter(items)
    pending: deque[Future[Outcome[R]]] = deque()
    for submitted in count():
        # Batches reduce overhead, but start small so that even a few items are spread over the workers.
        room = BATCHES_PER_JOB * workers()
        size = min(max_batch, 1 + submitted * max_batch // (THREAD_BATCH * room))
        batch, input_error = collect(take(source, size, may_wait))
        if batch:
            pending.append(submit(batch))
        drain = not batch or input_error is not None or may_wait()
        while pending and (drain or pending[0].done() or len(pending) > room):
            results, error = pending.popleft().result()
            yield from results
            if error:
                raise error
        if input_error:
            raise input_error
        if not batch:
            return


def take(source: Iterator[T], size: int, may_wait: Callable[[], bool]) -> Iterator[T]:
    for taken, item in enumerate(source, 1):
        yield item
        if taken == size or may_wait():
            return


def collect(items: Iterable[T]) -> Outcome[T]:
    collected: list[T] = []
    try:
        collected.extend(items)
    except Exception as error:
        return collected, error
    return collected, None


def interruptibly(function: Callable[[], R]) -> R:
    """Python sees Ctrl-C only between NumPy's long calls, so make them on a thread that it need not wait for."""
    outcome: Future[R] = Future()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        Thread(target=run, daemon=True).start()
    except RuntimeError:  # the system allows no more threads
        return function()
    return outcome.result()
