"""The whole command's speed and memory, on dev repeated with different shuffles.

A peer is any command line that orders so many sentences of dev, from input of its own; it is timed beside ours.
A baseline is the command of another installed build of linearize; it takes turns with ours, and CPU time counts.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import click

import linearize
from . import results
from .data import SETTINGS, Treebank
from .results import Results, Values

COMMAND = [sys.executable, "-m", "linearize"]
RUNS = 3  # the median counts
TIMED = ("bag", "labelled")
COMPARED = {  # the setting and the flags
    "labelled trees": ("labelled", ""),
    "labelled trees, --beam 2": ("labelled", "--beam 2"),
    "labelled trees, --no-network": ("labelled", "--no-network"),
    "bags": ("bag", ""),
    "bags, --beam 8": ("bag", "--beam 8"),
    "bags, --no-network": ("bag", "--no-network"),
}
# A child's peak memory starts from its parent's, so a small process in between takes the measurements.
STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: list[str], cores: int = 1) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    output = subprocess.check_output(
        [sys.executable, "-c", STOPWATCH, *command], preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    )
    return Cost(*map(float, output.split()))


def shuffles(treebank: Treebank, setting: str, repeats: int) -> list[linearize.Sentence]:
    tags, heads, labels = SETTINGS[setting]
    scramble = partial(linearize.scramble, treebank.gold(), tags=tags, heads=heads, labels=labels)
    return [sentence for seed in range(repeats) for sentence in scramble(seed=seed)]


@contextmanager
def ordering(inputs: list[linearize.Sentence]) -> Iterator[list[str]]:
    """The arguments that order them from one file into another, which is named last."""
    with tempfile.TemporaryDirectory() as scratch:
        linearize.write(inputs, source := Path(scratch, "input.conllu"))
        yield ["order", str(source), "-o", str(Path(scratch, "output"))]


def ours(treebank: Treebank, setting: str, repeats: int, *flags: str) -> Values:
    inputs = shuffles(treebank, setting, repeats)
    with ordering(inputs[:1]) as arguments:
        start = median_low(measure([*COMMAND, *arguments, *flags]).seconds for _ in range(5))
    with ordering(inputs) as arguments:
        command = [*COMMAND, *arguments, *flags]
        one, two = (median_low(measure([*command, "--jobs", str(jobs)], jobs) for _ in range(RUNS)) for jobs in (1, 2))
    return {
        "sentences/s": len(inputs) / one.seconds,
        "two jobs against one": one.seconds / two.seconds,
        "seconds to the first sentence": start,
        "peak MB": one.megabytes,
    }


def compared(baseline: str, treebank: Treebank, repeats: int, setting: str, flags: str) -> Values:
    inputs = shuffles(treebank, setting, repeats)
    builds = {"": [*COMMAND], "baseline's ": shlex.split(baseline)}
    seconds: dict[str, list[float]] = {name: [] for name in builds}
    bleu = {}
    with ordering(inputs) as arguments:
        for run in range(RUNS):
            for name, command in builds.items():
                seconds[name].append(measure([*command, *arguments, *flags.split()]).cpu_seconds)
                if not run:
                    bleu[f"{name}BLEU"] = results.bleu(treebank.gold() * repeats, linearize.read(arguments[-1]))
    our_speed, its_speed = (len(inputs) / median_low(each) for each in seconds.values())
    return {"sentences/s": our_speed, "baseline's": its_speed, "times as fast": our_speed / its_speed, **bleu}


def theirs(command: str, sentences: int, our_speed: float) -> Values:
    cost = measure(shlex.split(command))
    speed = sentences / cost.seconds
    return {"sentences/s": speed, "peak MB": cost.megabytes, "ours against that": our_speed / speed}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option(
    "--peer", "peers", type=(click.Choice(TIMED), int, str), multiple=True, metavar="SETTING SENTENCES COMMAND"
)
@click.option("--baseline", metavar="COMMAND", help="Such as old-venv/bin/linearize.")
@click.option("--repeats", type=click.IntRange(1), default=5, show_default=True, help="Shuffles of dev.")
@results.option
def main(
    folder: Path, peers: list[tuple[str, int, str]], baseline: str | None, repeats: int, folder_of_results: Path
) -> None:
    stored, treebank = Results(folder_of_results, "speed"), Treebank.find(folder)
    for setting in TIMED:
        stored.row("command", setting, partial(ours, treebank, setting, repeats))
        stored.row("command", f"{setting}, --no-network", partial(ours, treebank, setting, repeats, "--no-network"))
    if baseline:
        for label, case in COMPARED.items():
            stored.row("baseline", label, partial(compared, baseline, treebank, repeats, *case))
    for setting, sentences, command in peers:
        speed = stored.load()["command"][setting]["values"]["sentences/s"]
        stored.row("peer", setting, partial(theirs, command, sentences, speed))


if __name__ == "__main__":
    main()
