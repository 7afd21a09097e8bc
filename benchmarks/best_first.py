"""Best-first's scoring rate, timeout overshoot, memory, and reaction to Ctrl-C."""

import resource
import signal
import subprocess
import sys
from pathlib import Path
from time import perf_counter, sleep

import click

import linearize
from linearize._bag import Bag
from linearize.budget import Budget
from linearize.engines.best_first import BestFirst
from linearize.linearizer import BUNDLED_MODEL
from linearize.model import ModelFile

from .quality import read_inputs


def scoring_rate(model: linearize.Linearizer, bags: list[linearize.Sentence]) -> float:
    engine = ModelFile.read(BUNDLED_MODEL).unpack(BestFirst.name, BestFirst.unpack)
    started, steps = perf_counter(), 0
    for bag in bags:
        search = engine.start(Bag(bag.words, model._language), Budget(), 1)
        Budget().spend(search)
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
def main(folder: Path) -> None:
    model, bags = linearize.load(), read_inputs(folder, "bag")
    print(f"hypotheses scored a second: {scoring_rate(model, bags):,.0f}")
    model.order("a", engine="best-first")
    for timeout, stride in ((0.001, 1), (0.01, 4), (0.1, 40), (1, 200)):
        late = [overshoot(model, bag, timeout) for bag in bags[::stride]]
        misses = sum(seconds > 0.1 * timeout + 0.002 for seconds in late)
        print(f"timeout {timeout} s: worst overshoot {1000 * max(late):.1f} ms, {misses}/{len(late)} past 10% + 2 ms")
    late_by = overshoot(model, next(bag for bag in bags if len(bag) == 30), 60)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"timeout 60 s: overshoot {1000 * late_by:.0f} ms, peak memory {peak:.0f} MB")
    searching = interrupt_delay("order", folder / "dev.conllu.gz", "--engine", "best-first", "--timeout", "60", after=3)
    training = interrupt_delay("train", folder / "train.conllu.gz", "--engine", "best-first", "-o", "-", after=15)
    print(f"Ctrl-C to exit: {searching:.2f} s in a search, {training:.2f} s in training")


if __name__ == "__main__":
    main()
