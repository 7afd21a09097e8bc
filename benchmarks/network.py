"""What the network gains and costs: on the treebank in FOLDER, on another genre, and on everyday sentences."""

import re
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

import click

import linearize
from linearize import Linearizer, Sentence
from linearize.core.budget import Budget
from linearize.model.parts import NETWORK
from linearize.scoring._incremental import FORMS
from linearize.scoring._replay import Replay
from linearize.scoring.network._network import instruction_sets
from linearize.scoring.network.scorer import NetworkScorer
from . import results
from .data import SEED, Treebank, evenly, task_for
from .results import Results, Values, bleu, timed

USES = {"without the network": False, "with the network": True}
WIDTHS = 1, 2, 4, 8, 16, 32, 64
ORDERS = 16  # of each sentence, when the kernels are timed
TIMED_SENTENCES = 200
# Multiplications of bytes a cycle on two vector ports: VNNI takes one instruction for a vector, and the others two
# multiplying ones and an addition, for which AVX2 has a third port.
PEAKS = {"vnni": 2 * 64, "avx512": 2 * 64 / 3, "avx2": 2 * 32 / 2}


def quality(model: Linearizer, treebank: Treebank, other: Path | None, everyday: Path | None, network: bool) -> Values:
    values = {
        setting: bleu(treebank.gold(), model.order_many(treebank.inputs(setting), network=network))
        for setting in ("bag", "pos", "half", "tree", "labelled")
    }
    if other:
        gold = list(linearize.read(other))
        values["other genre, bag"] = bleu(gold, model.order_many(linearize.scramble(gold, seed=SEED), network=network))
    if everyday:
        text = everyday.read_text(encoding="utf-8")
        for name, lines in (("everyday, % right", text), ("lower-cased", text.lower())):
            answers = [line.split("\t") for line in lines.splitlines()]
            values[name] = 100 * fmean(model.order(right[0], network=network).text in right for right in answers)
    return values


def at_width(model: Linearizer, treebank: Treebank, width: int, network: bool) -> Values:
    inputs = treebank.inputs("bag")
    model.order(inputs[0], network=network)  # unpacks the parts
    outputs, speed = timed(model.order_many(inputs, beam=width, network=network))
    return {"BLEU": bleu(treebank.gold(), outputs), "sentences/s": speed}


def arithmetic(model: Linearizer, sentences: list[Sentence], instruction_set: str) -> Values:
    """The time is that of the whole network, with its work in floats."""
    given, random, count, seconds = model.model[NETWORK], Random(SEED), 0, 0.0
    network = NetworkScorer(given.shape, given.vocabulary, given.arrays, instruction_set)
    for sentence in sentences:
        task = task_for(model, sentence, Budget())
        paths = [random.sample(range(FORMS, FORMS + len(sentence)), len(sentence)) for _ in range(ORDERS)]
        started, decoder = process_time(), network.incremental_scorer(task, 1)
        task.budget.run(Replay(decoder, paths, len(sentence)))
        count, seconds = count + decoder.multiplications, seconds + process_time() - started
    values, peak = {"billions a second": count / seconds / 1e9}, PEAKS.get(instruction_set, 0) * gigahertz()
    return values | ({"peak": peak, "share, %": 100 * values["billions a second"] / peak} if peak else {})


def gigahertz() -> float:
    """0 where the system does not say."""
    path = Path("/proc/cpuinfo")
    found = re.search(r"cpu MHz\s*: ([\d.]+)", path.read_text()) if path.exists() else None
    return float(found[1]) / 1000 if found else 0


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("-m", "--model", "path", type=Path)
@click.option("--other", type=Path, help="A treebank file of another genre.")
@click.option("--everyday", type=Path, help="A tokenised sentence a line; tabs part equally right orders.")
@click.option("--point", "points", type=(str, float, float), multiple=True, metavar="NAME BLEU SPEED", help="To plot.")
@results.option
def main(
    folder: Path,
    path: Path | None,
    other: Path | None,
    everyday: Path | None,
    points: list[tuple[str, float, float]],
    folder_of_results: Path,
) -> None:
    treebank, model, stored = Treebank.find(folder), linearize.load(path), Results(folder_of_results, "network")
    for name, network in USES.items():
        stored.row("quality", name, partial(quality, model, treebank, other, everyday, network))
        for width in WIDTHS:
            stored.row(name, str(width), partial(at_width, model, treebank, width, network))
    for name in instruction_sets():
        stored.row("arithmetic", name, partial(arithmetic, model, evenly(treebank.gold(), TIMED_SENTENCES), name))
    for name, score, speed in points:
        stored.row("others", name, partial(dict, {"BLEU": score, "sentences/s": speed}))


if __name__ == "__main__":
    main()
