"""Best-first's scoring rate, timeout overshoot, memory, and reaction to Ctrl-C."""

import resource
import signal
import subprocess
import sys
from pathlib import Path
from time import perf_counter, sleep

import click

import linearize
from linearize.core.budget import Budget
from linearize.model.parts import BEST_FIRST
from . import results
from .data import Treebank, task_for
from .results import Results


def scoring_rate(model: linearize.Linearizer, bags: list[linearize.Sentence]) -> float:
    engine = model.model[BEST_FIRST]
    started, steps = perf_counter(), 0
    for bag in bags:
        search = engine.start(task_for(model, bag, Budget()), 1)
        Budget().run(search)
        steps += search.steps
    return steps / (perf_counter() - started)


def overshoot(model: linearize.Linearizer, bag: linearize.Sentence, timeout: float) -> float:
    started = perf_counter()
    model.order(bag, engine="best-first", timeout=timeout)
    return perf_counter() - started - timeout


def interrupt_delay(*arguments: str | Path, after: float) -> float:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on that it is ignored
    command: list[str | Path] = [sys.executable, "-m", "linearize", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        sleep(after)
        started = perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != 130:
            raise click.ClickException("the command did not end as interrupted")
    return perf_counter() - started


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@results.option
def main(folder: Path, folder_of_results: Path) -> None:
    treebank, model = Treebank.find(folder), linearize.load()
    bags, (dev, *_), (train, *_) = treebank.inputs("bag"), treebank.paths["dev"], treebank.paths["train"]

    def worst_overshoots() -> list[float]:
        samples = ((0.001, 1), (0.01, 4), (0.1, 40), (1, 200))
        return [1000 * max(overshoot(model, bag, timeout) for bag in bags[::stride]) for timeout, stride in samples]

    def peak_memory() -> float:
        overshoot(model, next(bag for bag in bags if len(bag) == 30), 60)
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    def interrupt_delays() -> list[float]:
        searching = interrupt_delay("order", dev, "--engine", "best-first", "--timeout", "60", after=3)
        return [1000 * searching, 1000 * interrupt_delay("train", train, "--engine", "best-first", "-o", "-", after=15)]

    for label, measure in {
        "millions of hypotheses scored a second": lambda: scoring_rate(model, bags) / 1e6,
        "worst overshoot of --timeout 0.001, 0.01, 0.1 and 1, ms": worst_overshoots,
        "peak MB with a 60 s search of 30 words": peak_memory,
        "Ctrl-C to exit, in a search and in training, ms": interrupt_delays,
    }.items():
        Results(folder_of_results, "best-first").row("limits", label, lambda: {"result": measure()})  # noqa: B023


if __name__ == "__main__":
    main()
