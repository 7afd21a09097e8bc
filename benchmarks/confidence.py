"""How well `confidence` says whether an order is right, on the treebank FILES."""

from functools import partial
from pathlib import Path

import click
import numpy as np

import linearize
from linearize import Sentence
from . import results
from .data import SEED, SETTINGS
from .results import Results, Values

BINS, SURE = 10, 0.9


def measure(gold: list[Sentence], setting: str) -> Values:
    """The calibration error is the mean gap between confidence and accuracy, over bins of equal width."""
    tags, heads, labels = SETTINGS[setting]
    found = list(
        linearize.load().order_many(linearize.scramble(gold, tags=tags, heads=heads, labels=labels, seed=SEED))
    )
    confidence = np.array([each.confidence for each in found], float)
    is_right = np.array([each.text == sentence.text for each, sentence in zip(found, gold, strict=True)])
    gaps = np.bincount(np.minimum(confidence * BINS, BINS - 1).astype(int), confidence - is_right)
    return {
        "calibration error": float(abs(gaps).sum() / len(gold)),
        "right, %": 100 * float(is_right.mean()),
        f"above {SURE}, %": 100 * float((confidence > SURE).mean()),
        "of those right, %": 100 * float(is_right[confidence > SURE].mean()),
    }


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=Path)
@results.option
def main(files: tuple[Path, ...], folder_of_results: Path) -> None:
    for path in files:
        gold, name = list(linearize.read(path)), f"{path.parent.name}/{path.name.partition('.')[0]}"
        for setting in "bag", "half", "labelled":
            Results(folder_of_results, "confidence").row(
                "calibration", f"{name}, {setting}", partial(measure, gold, setting)
            )


if __name__ == "__main__":
    main()
