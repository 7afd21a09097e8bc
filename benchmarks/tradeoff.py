"""BLEU against speed by the width of the search, on one core and on one sample of the dev split in FOLDER.

A peer is a shell command that reads CoNLL-U and writes a line for each sentence; {width} in it stands for the width.
"""

import os
import subprocess
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from time import perf_counter

import click

import linearize
from linearize import Linearizer, Sentence
from . import results
from .data import Treebank, evenly
from .results import Results, Values, bleu, timed
from .speed import file_of

WIDTHS = {"bag": (1, 2, 4, 8, 16, 32, 64), "labelled": (1, 2, 4, 8, 16)}
# Other scorers are too slow for many widths. A pretrained model reranks as many trees at any width.
LM_WIDTHS, PEER_WIDTHS = {"bag": (1, 4, 16), "labelled": (32,)}, (16, 64)
PEER = str, click.Choice([*WIDTHS]), str
MIN_SECONDS = 15  # The widths take turns for at least this long, and the fastest run of each counts.


def sample(treebank: Treebank, setting: str, size: int) -> tuple[list[Sentence], list[Sentence]]:
    """The references and the inputs. They are taken at even steps of length, as short sentences are easier."""
    pairs = sorted(zip(treebank.gold(), treebank.inputs(setting), strict=True), key=lambda pair: len(pair[0]))
    gold, inputs = (evenly(each, size) for each in zip(*pairs, strict=True))
    return gold, inputs


def ours(load: Callable[[], Linearizer], inputs: list[Sentence], network: bool, width: int) -> tuple[list[str], float]:
    model = load()
    model.order(inputs[len(inputs) // 2], network=network, beam=1)  # unpacks the parts
    outputs, speed = timed(model.order_many(inputs, network=network, beam=width))
    return [each.text for each in outputs], len(outputs) / speed


def theirs(command: str, inputs: list[Sentence], width: int) -> tuple[list[str], float]:
    """The time for one sentence, which is that of loading, is taken off."""

    def run(sentences: list[Sentence]) -> tuple[list[str], float]:
        with file_of(sentences) as source:
            content, started = source.read_bytes(), perf_counter()
        output = subprocess.check_output(command.replace("{width}", str(width)), shell=True, input=content)
        return output.decode().splitlines(), perf_counter() - started

    loading = min(run(inputs[:1])[1] for _ in range(2))
    texts, seconds = run(inputs)
    return texts, seconds - loading


def curve(gold: list[Sentence], run: Callable[[int], tuple[list[str], float]], widths: Sequence[int]) -> Values:
    deadline, runs = perf_counter() + MIN_SECONDS, [*map(run, widths)]
    while perf_counter() < deadline:
        runs = [min(earlier, run(width), key=itemgetter(1)) for earlier, width in zip(runs, widths, strict=True)]
    scores = [bleu(gold, [line.split() for line in texts]) for texts, _ in runs]
    return {"width": widths, "BLEU": scores, "sentences/s": [len(gold) / seconds for _, seconds in runs]}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--lm", metavar="NAME_OR_FOLDER", help="A pretrained model, to work on top of the network.")
@click.option("--peer", "peers", type=PEER, multiple=True, metavar="NAME SETTING COMMAND")
@click.option("--sentences", type=click.IntRange(1), default=250, show_default=True)
@results.option
def main(
    folder: Path, lm: str | None, peers: list[tuple[str, str, str]], sentences: int, folder_of_results: Path
) -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ["OMP_NUM_THREADS"] = "1"
    treebank, stored = Treebank.find(folder), Results(folder_of_results, "tradeoff")
    advised = cache(partial(linearize.load, lm=lm, device="cpu"))
    for setting, widths in WIDTHS.items():
        gold, inputs = sample(treebank, setting, sentences)
        runs = {
            "--no-network": (partial(ours, linearize.load, inputs, False), widths),
            "with the network": (partial(ours, linearize.load, inputs, True), widths),
        }
        runs |= {f"--lm {lm}": (partial(ours, advised, inputs, True), LM_WIDTHS[setting])} if lm else {}
        runs |= {name: (partial(theirs, command, inputs), PEER_WIDTHS) for name, of, command in peers if of == setting}
        for name, run in runs.items():
            stored.row(f"{setting} by width", name, partial(curve, gold, *run))


if __name__ == "__main__":
    main()
