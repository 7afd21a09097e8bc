"""Scoring and correcting: FOLDER's sentences of 5 to 25 words, each also with one word moved at random."""

from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

import click

import linearize
from linearize import Linearizer, Sentence
from linearize.core._word import MAX_WORDS
from linearize.model.model import Model
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import ModelFile
from . import results
from .data import SEED, Treebank
from .results import Results, Values

LENGTHS = range(5, 26)
MARGINS = 0, 3
Pair = tuple[str, str]  # a sentence, and the same with mistakes


def misplace(forms: list[str], random: Random, size: int = 1) -> list[str]:
    """So many neighbours go to another place. A move that leaves the text as it was is drawn again."""
    while True:
        start, goal = random.sample(range(len(forms) - size + 1), 2)
        rest = forms[:start] + forms[start + size :]
        if (moved := rest[:goal] + forms[start : start + size] + rest[goal:]) != forms:
            return moved


def make_pairs(gold: list[Sentence], *sizes: int) -> list[Pair]:
    random, pairs = Random(SEED), []
    for sentence in gold:
        forms = [word.form for word in sentence]
        if len(forms) in LENGTHS and len(set(forms)) > 1:
            for size in sizes:
                forms = misplace(forms, random, size)
            pairs.append((sentence.text, " ".join(forms)))
    return pairs


def measure(model: Linearizer, pairs: list[Pair], margin: float | None = None, scores: bool = True) -> Values:
    model.correct(pairs[0][1])  # unpacks the parts
    started = process_time()
    rights = [[model.correct(text, margin=margin).text == pair[0] for text in pair] for pair in pairs]
    speed = 2 * len(pairs) / (process_time() - started)
    alone, restored = (100 * fmean(column) for column in zip(*rights, strict=True))
    values = {"originals left alone, %": alone, "others restored, %": restored, "sentences/s": speed}
    if scores:
        values["original scores higher, %"] = 100 * fmean(model.score(one) > model.score(other) for one, other in pairs)
    return values


def without(model: Linearizer, name: str) -> Linearizer:
    file = ModelFile(model.model.file.content)
    parts = {each: file.part(each) for each in file.parts if each != name}
    return Linearizer(Model(ModelFile.assemble(parts, compress=False)))


def longest(model: Linearizer, gold: list[Sentence]) -> Values:
    forms, values = [word.form for word in islice(chain.from_iterable(gold), MAX_WORDS)], {}
    for call in (model.score, model.correct):
        started = process_time()
        call(forms)
        values[f"{call.__name__}, seconds"] = process_time() - started
    return values


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("--split", type=click.Choice(["dev", "test"]), default="dev", help="Test gets the first row alone.")
@click.option("--other", type=Path, help="A treebank file of another genre.")
@click.option("-m", "--model", "path", type=Path)
@results.option
def main(folder: Path, split: str, other: Path | None, path: Path | None, folder_of_results: Path) -> None:
    gold, model = Treebank.find(folder).gold(split), linearize.load(path)
    stored = Results(folder_of_results, "correction")
    pairs, row = make_pairs(gold, 1), partial(stored.row, "moves")
    row(split, partial(measure, model, pairs))
    if split == "test":
        return
    stored.row("length", f"{MAX_WORDS:,} words", partial(longest, model, gold))
    row("without the network", lambda: measure(without(model, NetworkScorer.name), pairs))
    row("two words moved together", partial(measure, model, make_pairs(gold, 2)))
    row("two words moved apart", partial(measure, model, make_pairs(gold, 1, 1)))
    if other:
        row("other genre", partial(measure, model, make_pairs(list(linearize.read(other)), 1)))
    for margin in MARGINS:
        row(f"--margin {margin}", partial(measure, model, pairs, margin, scores=False))


if __name__ == "__main__":
    main()
