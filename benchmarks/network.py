"""What the network gains and costs: on the treebank in FOLDER, on another genre, and on everyday sentences."""

from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

import click

import linearize
from linearize import Linearizer, Sentence
from linearize.core.budget import Budget
from linearize.encoding.task import Result
from linearize.model.parts import NETWORK
from linearize.scoring.network._network import instruction_sets
from linearize.scoring.network.scorer import NetworkScorer
from . import results
from .data import SEED, Treebank, evenly, task_for
from .results import Results, Values, bleu, timed

USES = {"without the network": False, "with the network": True}
WIDTHS = 1, 2, 4, 8, 16, 32, 64
ORDERS = 16  # of each sentence, when the kernels are timed
TIMED_SENTENCES, RUNS = 200, 3  # The fastest run counts.
# Multiplications of bytes a cycle on two vector multipliers. A vector takes VNNI one instruction, and the others two.
PEAKS = {"vnni": 2 * 64, "avx512": 2 * 64 / 2, "avx2": 2 * 32 / 2}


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


def at_width(model: Linearizer, treebank: Treebank, width: int) -> Values:
    inputs = treebank.inputs("bag")
    model.order(inputs[0])  # unpacks the parts
    outputs, speed = timed(model.order_many(inputs, beam=width))
    return {"BLEU": bleu(treebank.gold(), outputs), "sentences/s": speed}


def rate(model: Linearizer, sentences: list[Sentence], network: NetworkScorer) -> float:
    """Billions of multiplications of bytes a second. The time is that of the whole network, with its work in floats."""
    random, count, seconds = Random(SEED), 0, 0.0
    for sentence in sentences:
        orders = [Result(0, random.sample(range(len(sentence)), len(sentence))) for _ in range(ORDERS)]
        rescoring, started = network.rescore(task_for(model, sentence, Budget()), orders), process_time()
        Budget().run(rescoring)
        count, seconds = count + rescoring.decoder.multiplications, seconds + process_time() - started
    return count / seconds / 1e9


def arithmetic(model: Linearizer, sentences: list[Sentence], instruction_set: str, gigahertz: float) -> Values:
    given, peak, values = model.model[NETWORK], PEAKS.get(instruction_set, 0) * gigahertz, {}
    network = NetworkScorer(given.shape, given.vocabulary, given.arrays, instruction_set)
    for name, skips in (("with attention", False), ("without", True)):
        network.network.skips_attention = skips
        values[name] = max(rate(model, sentences, network) for _ in range(RUNS))
    shares = {f"{name}, % of peak": 100 * value / peak for name, value in values.items() if peak}
    return values | ({"peak": peak} if peak else {}) | shares


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("-m", "--model", "path", type=Path)
@click.option("--other", type=Path, help="A treebank file of another genre.")
@click.option("--everyday", type=Path, help="A tokenised sentence a line; tabs part equally right orders.")
@click.option("--gigahertz", default=0.0, help="The core's clock under load, from which its peak follows.")
@results.option
def main(
    folder: Path,
    path: Path | None,
    other: Path | None,
    everyday: Path | None,
    gigahertz: float,
    folder_of_results: Path,
) -> None:
    treebank, model, stored = Treebank.find(folder), linearize.load(path), Results(folder_of_results, "network")
    for name, network in USES.items():
        stored.row("quality", name, partial(quality, model, treebank, other, everyday, network))
    for width in WIDTHS:
        stored.row("widths", str(width), partial(at_width, model, treebank, width))
    sentences = evenly(treebank.gold(), TIMED_SENTENCES)
    for name in instruction_sets():
        stored.row("arithmetic", name, partial(arithmetic, model, sentences, name, gigahertz))


if __name__ == "__main__":
    main()
