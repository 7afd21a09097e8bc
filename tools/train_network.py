"""Train the bundled model's network on the folders in DATA. It goes on from PART, and writes that after each round.

PART keeps the position in the schedule, so a stopped training resumes from it alone. Once a schedule has ended, the
next run begins another. The bundled parser labels the text.
"""

import logging
import math
from pathlib import Path
from time import monotonic
from typing import Any

import click

import linearize
from linearize.cli import options
from linearize.scoring.devices import find_device
from linearize.scoring.network.scorer import NetworkScorer
from linearize.storage.model_file import ModelFile
from linearize.storage.model_folder import write_part
from linearize.training.checkpoint import Checkpoint
from linearize.training.network.corpus import Source, TrainingCorpus
from linearize.training.network.learning import Learning
from linearize.training.network.recipes import recipe_for
from linearize.training.recipe import read_text
from linearize.treebank.trees import gold_trees

EPOCHS = 1.55
# Text that is like people's own sentences counts for more.
WEIGHTS = {
    "en_text/masc": 2,
    "en_text/movie_reviews": 0.6,
    "en_text/product_reviews": 2,
    "en_text/speeches": 1,
    "en_text_large/blogs": 1.5,
    "en_text_large/dialogues": 0.7,
    "en_text_large/everyday": 1.2,
    "en_text_large/fiction": 0.7,
    "en_text_large/forums": 1.4,
    "en_text_large/guides": 1,
    "en_text_large/short": 1.5,
    "en_text_large/simple": 0.7,
    "en_text_large/talk": 0.9,
    "en_text_large/wikipedia": 1,
}


def read_corpus(data: Path) -> TrainingCorpus:
    first, second = (gold_trees(linearize.read(data / name / "train.conllu.gz")) for name in ("en_ewt", "en_spacy"))
    return TrainingCorpus(
        [
            Source(trees=first, weight=5, emphasis=6, with_arcs=0.5),
            Source(trees=second, weight=1, emphasis=6, is_second=True),
            *(Source(read_text([data / f"{name}.txt.gz"], None), weight=each) for name, each in WEIGHTS.items()),
        ]
    )


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
@click.option("--anew", is_flag=True, help="Start from nothing.")
@click.option("--epochs", type=click.FloatRange(0, min_open=True), default=EPOCHS, help="Of a new schedule.")
@click.option("--minutes", type=click.FloatRange(0), default=math.inf, help="Begin no round after this long.")
@click.option("--device", help="[default: a GPU if any]")
@click.option("--checkpoint", type=Path, help="A file for the exact state, of which PART has only rounded weights.")
def main(
    data: Path, part: Path, anew: bool, epochs: float, minutes: float, device: str | None, checkpoint: Path | None
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    deadline, file = monotonic() + 60 * minutes, None if anew else ModelFile.read(part)
    start = file.unpack(NetworkScorer.name, NetworkScorer.unpack) if file else None
    record: dict[str, Any] = file.record[NetworkScorer.name] if file else {"words_read": 0}
    schedule: dict[str, Any] = record.get("schedule") or {
        "epochs": epochs,
        "words_before": record["words_read"],
        "losses": [],
    }
    corpus, earlier = read_corpus(data), schedule["words_before"]
    recipe = recipe_for(len(corpus.words), schedule["epochs"], is_continued=earlier > 0)
    # With the words read before as its seed, each schedule takes the sentences in an order of its own.
    learning = Learning(corpus, linearize.load().model, recipe, start, earlier, find_device(device))
    learning.losses = schedule["losses"]
    for done in learning.run(options.progress, Checkpoint(checkpoint, [recipe, earlier, WEIGHTS], resume=False)):
        record = {"words": len(corpus.words), "words_read": earlier + learning.words_read(done), "text": [*WEIGHTS]}
        record |= {"schedule": {**schedule, "rounds": learning.rounds, "losses": learning.losses}} if done < 1 else {}
        network = learning.network()
        if start:  # These serve until tune_network.py has found better ones.
            network.weightings, network.calibrations = start.weightings, start.calibrations
        write_part(part, network.name, network.pack(), {network.name: record})
        if monotonic() > deadline:
            break


if __name__ == "__main__":
    main()
