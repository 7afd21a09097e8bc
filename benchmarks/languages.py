"""Train the tree engine on each FOLDER's train split; then order and inflect its dev split."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import fmean
from time import process_time

import click

import linearize
from linearize import Linearizer, Ordering, Sentence
from linearize.treebank.trees import has_crossing_arcs
from . import results
from .data import Treebank
from .results import Results, Values, bleu, bleu_with_interval


def inflection(model: Linearizer, gold: list[Sentence]) -> float | None:
    """The share of right forms, case aside, from lemmas in the right order. A word without a lemma counts as wrong."""
    if not any(word.lemma for sentence in gold for word in sentence):
        return None
    made = (model.inflect([replace(word, form=word.lemma or "_", phrase_head=0) for word in each]) for each in gold)
    pairs = (pair for both in zip(gold, made, strict=True) for pair in zip(*both, strict=True))
    return 100 * fmean(expected.form.lower() == found.form.lower() for expected, found in pairs)


def scores(gold: list[Sentence], outputs: Sequence[Ordering | Sentence]) -> Values:
    crossing = list(map(has_crossing_arcs, gold))
    return {
        "BLEU": bleu_with_interval(gold, outputs),
        "crossing, %": 100 * fmean(crossing),
        "their BLEU": bleu(compress(gold, crossing), compress(outputs, crossing)) if any(crossing) else None,
    }


def measure(treebank: Treebank) -> Values:
    started = process_time()
    model = linearize.train(treebank.gold("train"), engine="tree")
    seconds, gold = process_time() - started, treebank.gold()
    outputs = list(model.order_many(treebank.inputs("labelled")))
    return {**scores(gold, outputs), "right forms, %": inflection(model, gold), "training, s": round(seconds)}


@click.command(help=__doc__)
@click.argument("folders", type=Path, nargs=-1, required=True)
@results.option
def main(folders: tuple[Path, ...], folder_of_results: Path) -> None:
    stored = Results(folder_of_results, "languages")
    for treebank in map(Treebank.find, folders):
        stored.row("tree", treebank.name, partial(measure, treebank))


if __name__ == "__main__":
    main()
