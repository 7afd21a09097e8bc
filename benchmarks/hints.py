"""`--hint` on FOLDER's dev sentences: a third as they are, a third with a word moved, and a third stirred a little."""

from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

import click

import linearize
from linearize import Sentence, Word
from linearize.core.sentence import reordered
from linearize.treebank.scrambling import Setting, hide
from . import results
from .data import SEED, SETTINGS, Treebank, evenly
from .results import Results, Values, bleu

SENTENCES, KINDS = 900, 3
ROWS = [("bag", "beam"), ("bag", "best-first"), ("labelled", "tree"), ("labelled", "grammar")]


def disturbed(words: list[Word], kind: int, random: Random) -> list[Word]:
    order = list(range(len(words)))
    if kind == 1:
        order.insert(random.randrange(len(order)), order.pop(random.randrange(len(order))))
    elif kind == 2:
        order.sort(key=lambda index: random.gauss(index, 1))
    return list(reordered(words, order))


def measure(gold: list[Sentence], setting: str, engine: str) -> Values:
    random, model, hidden = Random(SEED), linearize.load(), Setting(*SETTINGS[setting])
    inputs = [Sentence(disturbed(hide(each.words, hidden, random), at % KINDS, random)) for at, each in enumerate(gold)]
    plain, hinted = (list(model.order_many(inputs, engine=engine, hint=hint)) for hint in (False, True))
    kept = (found.text == right.text for found, right in list(zip(hinted, gold, strict=True))[::KINDS])
    scores = {"the input": bleu(gold, inputs), "without": bleu(gold, plain), "with `--hint`": bleu(gold, hinted)}
    return scores | {"right input kept, %": 100 * fmean(kept)}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@results.option
def main(folder: Path, folder_of_results: Path) -> None:
    gold = evenly(Treebank.find(folder).gold(), SENTENCES)
    for setting, engine in ROWS:
        Results(folder_of_results, "hints").row("BLEU", f"{setting}, {engine}", partial(measure, gold, setting, engine))


if __name__ == "__main__":
    main()
