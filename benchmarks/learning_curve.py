"""The loss and BLEU, on the dev split in FOLDER, of each network in PARTS, by the words that it has read.

Each is a copy of `network.part` from some point of its training, and is weighted as the bundled network is.
"""

from functools import partial
from pathlib import Path
from random import Random

import click

import linearize
from linearize import Linearizer, Sentence
from linearize.core.budget import Budget
from linearize.encoding.task import Result
from linearize.linearizer import DATA
from linearize.model.model import Model
from linearize.model.parts import NETWORK
from linearize.storage.model_file import ModelFile
from linearize.storage.model_folder import ModelFolder
from linearize.treebank.scrambling import Setting, hide
from . import results
from .data import SEED, SETTINGS, Treebank, task_for
from .results import Results, Values, bleu

SHOWN = "bag", "half", "labelled"


def loss(model: Linearizer, gold: list[Sentence], setting: str) -> float:
    """In nats a word. The network sees a bag in canonical order, so the gold order does not reach it."""
    random, total = Random(SEED), 0.0
    for sentence in gold:
        task = task_for(model, Sentence(hide(sentence.words, Setting(*SETTINGS[setting]), random)), Budget())
        task.budget.run(replay := model.model[NETWORK].rescore(task, [Result(0, list(range(len(sentence))))]))
        total -= replay.scores()[0]
    return total / sum(map(len, gold))


def measure(treebank: Treebank, part: Path) -> Values:
    (folder := ModelFolder(DATA / "english")).parts[NETWORK.name] = part
    model, gold = Linearizer(Model(folder)), treebank.gold()
    model.model[NETWORK].weightings = linearize.load().model[NETWORK].weightings
    losses = {f"loss, {setting}": loss(model, gold, setting) for setting in SHOWN}
    return losses | {f"BLEU, {setting}": bleu(gold, model.order_many(treebank.inputs(setting))) for setting in SHOWN}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.argument("parts", nargs=-1, required=True, type=Path)
@results.option
def main(folder: Path, parts: tuple[Path, ...], folder_of_results: Path) -> None:
    treebank, stored = Treebank.find(folder), Results(folder_of_results, "learning_curve")
    for part in parts:
        millions = round(ModelFile.read(part).record[NETWORK.name]["words_read"] / 1e6)
        stored.row("by millions of words", str(millions), partial(measure, treebank, part))


if __name__ == "__main__":
    main()
