"""Train the bundled model's network on the folders in DATA, and write it to PART. The other parts stay as they are."""

import logging
import math
from pathlib import Path

import click

import linearize
from linearize.cli import options
from linearize.core.tuning import Weighting
from linearize.scoring.network.layout import Shape
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.files import replacing
from linearize.storage.model_file import RECORD, ModelFile, Part
from linearize.training.checkpoint import Checkpoint
from linearize.training.network.corpus import Source
from linearize.training.network.learning import Learning
from linearize.training.network.recipes import Recipe, recipe_for
from linearize.training.recipe import read_text

RECIPES = {
    # For a CPU, on which too little is read to overfit.
    "small": Recipe(Shape(0, 128, 128, 2, 256, 192, 1, 256), 1, 2500, 0, 0.05, 3e-3, 2e-2, 0.02, 0),
    "large": recipe_for(math.inf)._replace(epochs=30),
}
TREEBANK_WEIGHT, TREEBANK_EMPHASIS = 3, 2.5
# Text that is like people's own sentences counts for more than Wikipedia.
WEIGHTS = {
    "en_text/masc": 1.5,
    "en_text/movie_reviews": 1,
    "en_text/product_reviews": 2,
    "en_text/speeches": 1,
    "en_text_large/dialogues": 1,
    "en_text_large/forums": 1.2,
    "en_text_large/guides": 1,
    "en_text_large/short": 2,
    "en_text_large/wikipedia": 0.7,
}
# Chosen on en_ewt/dev and en_pud.
WEIGHTINGS = {
    "beam": Weighting(2, 32, 12),
    "tree": Weighting(2, 8, 8),
    "best-first": Weighting(0.5, 8),
    "grammar": Weighting(6, 8),
}


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
@click.option("--anew", type=click.Choice(list(RECIPES)), help="Start from nothing.  [default: go on from PART]")
@click.option("--epochs", type=click.FloatRange(0, min_open=True), help="[default: by size]")
@click.option("--device", help="[default: a GPU if any]")
@click.option("--checkpoint", type=Path, help="A file to resume from, and to write after each round.")
def main(
    data: Path, part: Path, anew: str | None, epochs: float | None, device: str | None, checkpoint: Path | None
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    trees = [sentence.words for sentence in linearize.read(data / "en_ewt" / "train.conllu.gz")]
    sources = [Source(([word.form for word in tree] for tree in trees), TREEBANK_WEIGHT, TREEBANK_EMPHASIS)]
    for name, weight in WEIGHTS.items():
        sources.append(Source(map(str.split, read_text([data / f"{name}.txt.gz"], None)), weight))
    start, recipe, earlier = None, RECIPES[anew or "small"], 0
    if not anew:
        file = ModelFile.read(part)
        start, earlier = file.unpack(NetworkScorer.name, NetworkScorer.unpack), file.record["network"]["words_read"]
        recipe = next(each for each in RECIPES.values() if each.shape == start.shape._replace(rows=0))
    state = Checkpoint(checkpoint, [recipe, epochs, earlier, WEIGHTS], resume=True)
    # With the words read so far as its seed, each further training takes the sentences in an order of its own.
    network, record = Learning(device, epochs, earlier, start).run(sources, trees, options.progress, state, recipe)
    record |= {"words_read": earlier + record["words_read"], "text": list(WEIGHTS)}
    network.weightings = WEIGHTINGS
    parts = {network.name: network.pack(), RECORD: Part({network.name: record}, {})}
    with replacing(part) as stream:
        stream.write(ModelFile.assemble(parts).content)
    if checkpoint:
        checkpoint.unlink()


if __name__ == "__main__":
    main()
