"""BLEU on dev in each of the FOLDERS, with the bundled model's second scheme and without, and what it costs in time."""

from functools import partial
from pathlib import Path
from time import process_time

import click

import linearize
from linearize import Linearizer
from linearize.model.model import Model
from linearize.model.parts import SCHEMES
from linearize.storage.model_file import ModelFile
from . import results
from .data import Treebank
from .results import Results, Values, bleu

ROUNDS, BATCH = 3, 100


def without_second_scheme(model: Linearizer) -> Linearizer:
    file = ModelFile(model.model.file.content)
    parts = {name: file.part(name) for name in file.parts if name != SCHEMES.name}
    return Linearizer(Model(ModelFile.assemble(parts, compress=False)))


def quality(model: Linearizer, treebank: Treebank) -> Values:
    return {
        name: bleu(treebank.gold(), model.order_many(treebank.inputs(name))) for name in ("half", "tree", "labelled")
    }


def speeds(models: dict[str, Linearizer], treebank: Treebank) -> Values:
    """The models take turns at small batches, so that the machine's load falls on all alike."""
    inputs, seconds = treebank.inputs("labelled"), dict.fromkeys(models, 0.0)
    for start in [*range(0, len(inputs), BATCH)] * ROUNDS:
        for name, model in models.items():
            started = process_time()
            list(model.order_many(inputs[start : start + BATCH]))
            seconds[name] += process_time() - started
    return {name: ROUNDS * len(inputs) / spent for name, spent in seconds.items()}


@click.command(help=__doc__)
@click.argument("folders", type=Path, nargs=-1, required=True)
@results.option
def main(folders: tuple[Path, ...], folder_of_results: Path) -> None:
    model, stored = linearize.load(), Results(folder_of_results, "schemes")
    models = {"both schemes": model, "UD parts alone": without_second_scheme(model)}
    for treebank in map(Treebank.find, folders):
        for name, each in models.items():
            stored.row("BLEU", f"{treebank.name}, {name}", partial(quality, each, treebank))
        stored.row("speed", treebank.name, partial(speeds, models, treebank))


if __name__ == "__main__":
    main()
