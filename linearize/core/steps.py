"""Running searches. Each is a generator that yields kernels, so that those of many sentences share one `Series`.

def search(task):
    kernel = TreeSearch(task.bag, ...)
    yield from task.budget.finish(kernel)
    return kernel.results()

run_together([search(task) for task in tasks])
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from ._kernel import Series
from .budget import Steps

T = TypeVar("T")


def run_together(searches: Sequence[Steps[T]]) -> list[T | Exception]:
    """The result of each, or its error. They share one budget, so a search with a deadline must come alone."""
    outcomes: list[Any] = [None] * len(searches)
    waiting, in_time = list(enumerate(searches)), None
    while True:
        kernels, unfinished = [], []
        for entry in waiting:
            try:
                kernel, budget = entry[1].send(in_time)  # type: ignore[arg-type]  # A generator starts with None.
            except StopIteration as end:
                outcomes[entry[0]] = end.value
            except Exception as error:
                outcomes[entry[0]] = error
            else:
                kernels.append(kernel)
                unfinished.append(entry)
        if not unfinished:
            return outcomes
        waiting, in_time = unfinished, budget.run(Series(kernels))


def run_alone(search: Steps[T]) -> T:
    (outcome,) = run_together([search])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def immediately(result: T) -> Steps[T]:
    """A search that needs no kernel."""
    yield from ()
    return result
