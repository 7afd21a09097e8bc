"""Ten times the sentences, a million through one command, the longest ones, and training on ten times the treebank."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from threading import Thread
from time import perf_counter
from typing import IO

import click

import linearize
from linearize import Sentence, Word
from . import results
from .data import Treebank
from .results import Results, Values
from .speed import COMMAND, fastest, file_of, measure, ordering, shuffles

STREAMED, PARTS = 1_000_000, 5
LONGEST = 1000
RUNS = 2  # of which the fastest counts
TENFOLD = [("bag", "", 1), ("labelled", "", 1), ("labelled", "--no-network", 5)]  # with the shuffles of dev


def resident_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def stream(inputs: list[Sentence], path: Path) -> Values:
    def feed(pipe: IO[bytes]) -> None:
        for _ in range(1 + STREAMED // len(inputs)):
            pipe.write(content)
        pipe.flush()

    linearize.write(inputs, path)
    content, speeds, memory = path.read_bytes(), [], []
    command = [*COMMAND, "order", "--no-network"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        (feeder := Thread(target=feed, args=[process.stdin])).start()
        for _ in range(PARTS):
            started = perf_counter()
            for _ in range(STREAMED // PARTS):
                process.stdout.readline()
            speeds.append(STREAMED / PARTS / (perf_counter() - started))
            memory.append(resident_megabytes(process.pid))
        for _ in range(len(inputs) - STREAMED % len(inputs)):
            process.stdout.readline()
        feeder.join()
    return {"sentences/s, by fifth": speeds, "MB after each": memory}


def tenfold(treebank: Treebank, setting: str, flags: str, repeats: int) -> Values:
    """The time for one sentence, which is that of starting, is taken off."""
    inputs, costs = shuffles(treebank, setting, repeats), []
    for sentences in (inputs[:1], inputs, 10 * inputs):
        with file_of(sentences) as source:
            costs += fastest([(ordering(source, source.with_name("output"), flags), 1)], RUNS)
    start, few, many = costs
    ratio = (many.seconds - start.seconds) / (few.seconds - start.seconds)
    return {"sentences": len(inputs), "times as long": ratio, "MB": few.megabytes, "MB, tenfold": many.megabytes}


def longest(words: list[Word], heads: list[int | None], path: Path) -> Values:
    linearize.write([Sentence([Word(word.form, head=head) for word, head in zip(words, heads, strict=True)])], path)
    costs = {to: measure([*COMMAND, "order", str(path), "--to", to]) for to in ("text", "conllu")}
    return {f"{to}, s": cost.seconds for to, cost in costs.items()} | {"MB": costs["conllu"].megabytes}


def training(paths: list[Path], output: Path) -> Values:
    cost = measure([*COMMAND, "train", *map(str, paths), "--engine", "tree", "-o", str(output)])
    return {"CPU time, s": cost.cpu_seconds, "MB": cost.megabytes}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@results.option
def main(folder: Path, folder_of_results: Path) -> None:
    treebank, stored = Treebank.find(folder), Results(folder_of_results, "scale")
    words = [word for sentence in treebank.gold() for word in sentence][:LONGEST]
    shapes: dict[str, list[int | None]] = {
        "bag": [None] * LONGEST,
        "chain": [*range(LONGEST)],
        "star": [0, *[1] * (LONGEST - 1)],
    }
    for case in TENFOLD:
        stored.row("tenfold", ", ".join(filter(None, case[:2])), partial(tenfold, treebank, *case))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "input.conllu")
        for name, heads in shapes.items():
            stored.row("longest", name, partial(longest, words, heads, path))
        stored.row("stream", "labelled, --no-network", partial(stream, treebank.inputs("labelled"), path))
        for copies in (1, 10):
            stored.row("training", f"{copies} x train", partial(training, treebank.paths["train"] * copies, path))


if __name__ == "__main__":
    main()
