"""The whole command's speed and memory on dev repeated ten times, and BLEU against the beam's width.

A peer is any command line that orders so many sentences of dev, from input of its own; it is timed beside ours.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import click

import linearize

from .quality import read_gold, read_inputs

ORDER = [sys.executable, "-m", "linearize", "order"]
REPEATS = 10
RUNS = 3  # the median counts
WIDTHS = {"bag": (1, 4, 16, 64), "labelled": (1, 2, 4, 16)}
# A child's peak memory starts from its parent's, so a small process in between takes the measurements.
STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], cores: int = 1) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    output = subprocess.check_output(
        [sys.executable, "-c", STOPWATCH, *command], preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    )
    return Cost(*map(float, output.split()))


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option(
    "--peer", "peers", type=(click.Choice(list(WIDTHS)), int, str), multiple=True, metavar="SETTING SENTENCES COMMAND"
)
@click.option("--curve", is_flag=True, help="Also try other widths.")
def main(folder: Path, peers: list[tuple[str, int, str]], curve: bool) -> None:
    gold = read_gold(folder)
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "input.conllu"), Path(scratch, "output.txt")
        command = [*ORDER, str(source), "-o", str(output)]

        def run(name: str, runs: int, *options: str, cores: int = 1) -> float:
            cost = median_low(measure([*command, *options], cores) for _ in range(runs))
            speed = REPEATS * len(gold) / cost.seconds
            bleu = linearize.evaluate(gold, list(linearize.read(output))[: len(gold)]).bleu
            print(f"{name}: BLEU {bleu:.1f}, {speed:,.0f} sentences/s, {cost.megabytes:.0f} MB", flush=True)
            return speed

        for setting, widths in WIDTHS.items():
            inputs = read_inputs(folder, setting)
            linearize.write(inputs[:1], source)
            print(f"{setting}: first sentence after {median_low(measure(command).seconds for _ in range(5)):.2f} s")
            linearize.write(inputs * REPEATS, source)
            speed = run(setting, RUNS)
            print(f"two jobs: {run(f'{setting}, --jobs 2', RUNS, '--jobs', '2', cores=2) / speed:.2f} times one")
            for _, sentences, peer in (each for each in peers if each[0] == setting):
                cost = measure(shlex.split(peer))
                rate = sentences / cost.seconds
                print(f"peer: {rate:.1f} sentences/s, {cost.megabytes:.0f} MB; ours is {speed / rate:.0f} times that")
            for width in widths if curve else ():
                run(f"{setting}, --beam {width}", 1, "--beam", str(width))


if __name__ == "__main__":
    main()
