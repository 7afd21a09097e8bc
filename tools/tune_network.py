"""Choose the weights of the network in PART on English-EWT dev and English-PUD, and calibrate it on the first alone."""

import logging
from pathlib import Path
from random import Random

import click

import linearize
from linearize.completion.keywords.proposer import KEYWORDS
from linearize.core.tuning import Weighting
from linearize.linearizer import DATA
from linearize.model.model import Model
from linearize.model.parts import NETWORK
from linearize.storage.model_file import ModelFile
from linearize.storage.model_folder import ModelFolder, write_part
from linearize.training.network.tuning import calibrate, calibrate_expansion, list_trials, tune
from linearize.training.recipe import read_text
from linearize.treebank.trees import gold_trees

EVERYDAY = 4000  # sentences, of which a third can be made telegraphic
# The widths and thresholds are set for speed, and only the weights are chosen here.
CANDIDATES = {
    "beam": [Weighting(weight, 32, 6 + 3 * weight) for weight in (3, 4.5, 7)],
    "beam, bag": [Weighting(weight, 20, 3 + 3 * weight) for weight in (3, 4.5, 7)],
    "tree": [Weighting(weight, 16, 7) for weight in (2.5, 4, 6)],
    "best-first": [Weighting(0.5, 8)],
    "grammar": [Weighting(6, 8)],
    KEYWORDS: [Weighting(bonus, 16, 8) for bonus in (0.2, 0.5)],
}


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
@click.option("--step", type=click.IntRange(1), default=1, help="Tune on every so many sentences.")
@click.option("--keep-weights", is_flag=True, help="Only calibrate, which takes a fifth of the time.")
def main(data: Path, part: Path, step: int, keep_weights: bool) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    names = "en_ewt/train", "en_ewt/dev", "en_pud/dev"
    trees, dev, other = (gold_trees(linearize.read(data / f"{name}.conllu.gz")) for name in names)
    (folder := ModelFolder(DATA / "english")).parts[NETWORK.name] = part
    network = (model := Model(folder))[NETWORK]
    if not keep_weights:
        network.weightings = {}
        tune(model, list_trials(model, [*dev, *other][::step], trees, seed=0), CANDIDATES, caution=0)
    network.calibrations = {}
    for case, trials in list_trials(model, dev, trees, seed=1).items():
        if case in network.weightings:
            calibrate(model, case, trials)
    # Telegraphic lines are about everyday things, as the treebanks are not.
    lines = Random(0).sample([*read_text([data / "en_text_large" / "everyday.txt.gz"], None)], EVERYDAY)
    calibrate_expansion(model, [(*model.analyse([*map(linearize.Word, line.split())]),) for line in lines])
    write_part(part, network.name, network.pack(), ModelFile.read(part).record)


if __name__ == "__main__":
    main()
