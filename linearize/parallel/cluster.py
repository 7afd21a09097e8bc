"""Spreading work over the workers of a Dask cluster. It needs the extra `dask`."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar
from uuid import uuid4

from distributed import Client, KilledWorker, Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from linearize.core.errors import SetupError
from .threads import BatchWork, Outcome, collect, map_in_order

T = TypeVar("T")
R = TypeVar("R")

BATCH = 256
RECOUNT_SECONDS = 5


class SharedWork(WorkerPlugin):
    """The scheduler hands this to each worker once, also to one that joins or restarts later."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.pickled = pickle.dumps(function)

    def setup(self, worker: Worker) -> None:
        """Dask only logs an error raised here on a worker that joins later, so it is kept for the batches to report."""
        self.outcome = collect(map(pickle.loads, [self.pickled]))


class Release(SchedulerPlugin):
    """Takes the work off the cluster if its client is killed."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self.client = name, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            scheduler.remove_plugin(self.name)
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def run_batch(name: str, batch: list[Any]) -> Outcome[Any]:
    work = get_worker().plugins[name]
    assert isinstance(work, SharedWork)
    functions, error = work.outcome
    return ([], unprepared(error)) if error else collect(functions[0](batch))


def unprepared(error: Exception) -> SetupError:
    cause = f"{type(error).__name__}: {error}"
    return SetupError(f"the cluster cannot load the work ({cause}); install the same versions and models everywhere")


def map_on_cluster(
    function: BatchWork[T, R], items: Iterable[T], may_wait: Callable[[], bool], scheduler: "str | Client"
) -> Iterator[R]:
    """Map over batches on the cluster, in order. Dask runs a batch again if its worker dies."""
    name, threads, counted = f"linearize-{uuid4().hex}", 1, -float("inf")

    def count_threads() -> int:
        nonlocal threads, counted
        if monotonic() > counted + RECOUNT_SECONDS:
            threads, counted = max(1, sum(client.nthreads().values())), monotonic()
        return threads

    def quietly(unregister: Callable[[str], Any]) -> None:
        with suppress(Exception):  # the cluster may be gone, or a worker never got the plugin
            unregister(name)

    with ExitStack() as stack:
        client = scheduler if isinstance(scheduler, Client) else stack.enter_context(connect(scheduler))
        stack.callback(quietly, client.unregister_scheduler_plugin)
        stack.callback(quietly, client.unregister_worker_plugin)
        try:
            client.register_plugin(Release(name, client.id), name=name)
            client.register_plugin(SharedWork(function), name=name)
        except Exception as error:
            raise unprepared(error) from None
        submit: Callable[[Batch], Any] = partial(client.submit, run_batch, name, pure=False)
        try:
            yield from map_in_order(lambda batch: submit(Batch(batch)), items, may_wait, count_threads, BATCH)
        except KilledWorker as error:
            raise SetupError(f"a batch ended every worker that tried it ({error.task}); see their logs") from None
        except (CancelledError, OSError) as error:
            raise SetupError(f"the cluster was lost ({error}); start it again, and resume") from None


class Batch(list[Any]):
    """A list that Dask treats as opaque; it would search a plain list for tasks, item by item."""


def connect(address: str) -> Client:
    try:
        return Client(address, set_as_default=False)
    except (OSError, RuntimeError, ValueError) as error:
        raise SetupError(f"{address}: no Dask scheduler answers ({error}); start one with `dask scheduler`") from None
