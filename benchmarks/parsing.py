"""The parser's accuracy on the words of the treebank FILES, with nothing given. Punctuation and subtypes count."""

from functools import partial
from pathlib import Path
from statistics import fmean
from time import process_time

import click

import linearize
from linearize import Word
from . import results
from .results import Results, Values

FIELDS = {"UPOS": ["upos"], "XPOS": ["xpos"], "features": ["feats"], "UAS": ["head"], "LAS": ["head", "label"]}


def measure(model_path: Path | None, path: Path) -> Values:
    model, gold, started = linearize.load(model_path).model, list(linearize.read(path)), process_time()
    pairs = [pair for each in gold for pair in zip(each, model.parse([Word(word.form) for word in each]), strict=True)]
    speed = len(pairs) / (process_time() - started)
    return {
        name: 100
        * fmean(all(getattr(right, field) == getattr(found, field) for field in fields) for right, found in pairs)
        for name, fields in FIELDS.items()
    } | {"words/s": speed}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("-m", "--model", type=Path)
@results.option
def main(files: tuple[Path, ...], model: Path | None, folder_of_results: Path) -> None:
    for path in files:
        Results(folder_of_results, "parsing").row("accuracy", path.parent.name, partial(measure, model, path))


if __name__ == "__main__":
    main()
