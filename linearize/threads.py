"""Work on other threads: a lazy map that keeps its order, and calls that Ctrl-C need not wait for."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count, islice
from threading import Event, Thread
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_BATCH = 32
BATCHES_PER_JOB = 4  # in flight, so that one slow item leaves no thread idle


def map_in_order(function: Callable[[T], R], items: Iterable[T], jobs: int, stop: Event) -> Iterator[R]:
    """An error, from `items` or from `function`, comes after all earlier results. `stop` is set at the end."""

    def run(batch: list[T]) -> tuple[list[R], Exception | None]:
        return collect(map(function, batch))

    source, pool = iter(items), ThreadPoolExecutor(jobs)
    pending: deque[Future[tuple[list[R], Exception | None]]] = deque()
    try:
        for submitted in count():
            # Batches save hand-overs between threads, but start small so that a few items still spread.
            size = min(MAX_BATCH, 1 + submitted // (BATCHES_PER_JOB * jobs))
            batch, input_error = collect(islice(source, size))
            pending.append(pool.submit(run, batch))
            last = input_error is not None or len(batch) < size
            while pending and (last or pending[0].done() or len(pending) > BATCHES_PER_JOB * jobs):
                results, error = pending.popleft().result()
                yield from results
                if error:
                    raise error
            if input_error:
                raise input_error
            if last:
                return
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


def collect(items: Iterable[T]) -> tuple[list[T], Exception | None]:
    """The items up to the first error, and that error."""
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

    Thread(target=run, daemon=True).start()
    return outcome.result()
