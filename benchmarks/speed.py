"""The whole command's speed and memory, on the dev split in FOLDER, repeated with different shuffles.

A baseline is the command of another installed build of linearize; it takes turns with ours.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click

import linearize
from . import results
from .data import SETTINGS, Treebank
from .results import Results, Values

COMMAND = [sys.executable, "-m", "linearize"]
RUNS = 5  # The fastest counts, since other work on a machine can only add time.
SHUFFLES = {"bag": 2, "labelled": 10}
NARROW = 2  # At this width, bags have the baseline's BLEU.
COMPARED = {  # the setting, the flags, and the flags that the baseline does not get
    "labelled trees": ("labelled", "", ""),
    "labelled trees, --beam 2 against its default": ("labelled", "", "--beam 2"),
    "labelled trees, --beam 1 against its default": ("labelled", "", "--beam 1"),
    "labelled trees, --no-network": ("labelled", "--no-network", ""),
    "bags": ("bag", "", ""),
    f"bags, --beam {NARROW} against its default": ("bag", "", f"--beam {NARROW}"),
    "bags, --no-network": ("bag", "--no-network", ""),
}
FINISHED, COMPLETED = "--no-network --inflect --detokenize", "--from sr --complete"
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


def fastest(commands: Sequence[tuple[list[str], int]], runs: int = RUNS) -> list[Cost]:
    """Each command runs on so many cores, and they take turns."""
    turns = [[measure(*command) for command in commands] for _ in range(runs)]
    return [min(costs) for costs in zip(*turns, strict=True)]


def shuffles(treebank: Treebank, setting: str, repeats: int | None = None) -> list[linearize.Sentence]:
    tags, heads, labels = SETTINGS[setting]
    scramble = partial(linearize.scramble, treebank.gold(), tags=tags, heads=heads, labels=labels)
    return [sentence for seed in range(repeats or SHUFFLES[setting]) for sentence in scramble(seed=seed)]


@contextmanager
def file_of(inputs: list[linearize.Sentence]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        linearize.write(inputs, source := Path(scratch, "input.conllu"))
        yield source


def ordering(source: Path, output: Path, flags: str, command: list[str] = COMMAND) -> list[str]:
    return [*command, "order", str(source), "-o", str(output), *flags.split()]


def ours(treebank: Treebank, setting: str, flags: str) -> Values:
    """Two commands at once show what the machine's second core can add at most."""
    inputs = shuffles(treebank, setting)
    with file_of(inputs) as source:
        first, second = (ordering(source, source.with_name(name), flags) for name in "ab")
        both = ["sh", "-c", f"{shlex.join(first)} & {shlex.join(second)}; wait"]
        one, two, pair = fastest([(first, 1), ([*first, "--jobs", "2"], 2), (both, 2)])
    return {
        "sentences/s": len(inputs) / one.seconds,
        "two jobs against one": one.seconds / two.seconds,
        "two commands against one": 2 * one.seconds / pair.seconds,
        "peak MB": one.megabytes,
    }


def side_by_side(
    baseline: str, source: Path, flags: str, own_flags: str = ""
) -> tuple[list[Cost], list[list[linearize.Sentence]]]:
    """Our cost and the baseline's, and then the two outputs."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "ours"), Path(scratch, "theirs")
        own = ordering(source, outputs[0], f"{flags} {own_flags}")
        costs = fastest([(own, 1), (ordering(source, outputs[1], flags, shlex.split(baseline)), 1)])
        return costs, [list(linearize.read(output, format="text")) for output in outputs]


def compared(
    baseline: str, source: Path, flags: str, own_flags: str = "", gold: Sequence[linearize.Sentence] = ()
) -> Values:
    costs, outputs = side_by_side(baseline, source, flags, own_flags)
    speed, its_speed = (len(outputs[0]) / cost.seconds for cost in costs)
    values = {"sentences/s": speed, "baseline's": its_speed, "times as fast": speed / its_speed}
    scores = [results.bleu(gold, output[: len(gold)]) for output in outputs if gold]
    return values | dict(zip(("BLEU", "baseline's BLEU"), scores, strict=False))


def compared_orders(baseline: str, treebank: Treebank, setting: str, flags: str, own_flags: str) -> Values:
    with file_of(shuffles(treebank, setting)) as source:
        return compared(baseline, source, flags, own_flags, treebank.gold())


def compared_texts(baseline: str, treebank: Treebank) -> Values:
    lemmas = [[replace(word, form=word.lemma or word.form) for word in each] for each in shuffles(treebank, "labelled")]
    with file_of([*map(linearize.Sentence, lemmas)]) as source:
        return compared(baseline, source, FINISHED)


def first_sentence(baseline: str, treebank: Treebank, setting: str) -> Values:
    with file_of(shuffles(treebank, setting, 1)[:1]) as source:
        (own, other), _ = side_by_side(baseline, source, "")
    seconds = {"seconds": own.seconds, "baseline's seconds": other.seconds}
    return seconds | {"peak MB": own.megabytes, "baseline's MB": other.megabytes}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--baseline", metavar="COMMAND", help="Such as old-venv/bin/linearize.")
@click.option("--deep", type=Path, help="A file of the shared task's deep track, to compare --complete on.")
@results.option
def main(folder: Path, baseline: str | None, deep: Path | None, folder_of_results: Path) -> None:
    stored, treebank = Results(folder_of_results, "speed"), Treebank.find(folder)
    for setting in SHUFFLES:
        stored.row("command", setting, partial(ours, treebank, setting, ""))
        stored.row("command", f"{setting}, --no-network", partial(ours, treebank, setting, "--no-network"))
    if not baseline:
        return
    for setting in SHUFFLES:
        stored.row("first sentence", setting, partial(first_sentence, baseline, treebank, setting))
    for label, case in COMPARED.items():
        stored.row("baseline", label, partial(compared_orders, baseline, treebank, *case))
    stored.row("baseline", f"trees of lemmas, {FINISHED}", partial(compared_texts, baseline, treebank))
    if deep:
        for flags in ("", " --no-network"):
            label = f"deep trees, --complete{flags}"
            stored.row("baseline", label, partial(compared, baseline, deep, COMPLETED + flags))


if __name__ == "__main__":
    main()
