"""`rewrite` on the typed text of treebank FILES: with no change, and with a change followed by its opposite."""

import logging
from functools import partial
from pathlib import Path
from time import process_time

import click

import linearize
from linearize.finishing.gaps import text_of
from . import results
from .results import Results, Values

MAX_LENGTH = 20
ROUND_TRIPS = {"negate, affirm": ("negate", "affirm"), "question, statement": ("question", "statement")}


def unchanged(lines: list[str]) -> Values:
    started, model = process_time(), linearize.load()
    same = sum(model.parse(line).text == line for line in lines)
    return {
        "sentences": len(lines),
        "given back, %": 100 * same / len(lines),
        "sentences/s": len(lines) / (process_time() - started),
    }


def round_trip(lines: list[str], there: str, back: str, shows: bool) -> Values:
    """A change applies to a sentence if it makes another text of it. The way back parses that text anew."""
    model = linearize.load()
    changed = [(line, model.rewrite(line, **{there: True}).text) for line in lines]  # type: ignore[arg-type]
    trips = [(line, other, model.rewrite(other, **{back: True}).text) for line, other in changed if other != line]  # type: ignore[arg-type]
    lost = [trip for trip in trips if trip[0] != trip[2]]
    for trip in lost if shows else ():
        print(*trip, sep="\t")
    return {"sentences": len(trips), "given back, %": 100 - 100 * len(lost) / len(trips)}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--read", is_flag=True, help="Also print each sentence that does not come back, with its two changes.")
@results.option
def main(files: tuple[Path, ...], read: bool, folder_of_results: Path) -> None:
    logging.disable(logging.WARNING)
    stored = Results(folder_of_results, "rewriting")
    for path in files:
        sentences, name = list(linearize.read(path)), path.parent.name
        short = [text_of(sentence) for sentence in sentences if len(sentence) <= MAX_LENGTH]
        stored.row("round trips", f"{name}: no change", partial(unchanged, [*map(text_of, sentences)]))
        for label, changes in ROUND_TRIPS.items():
            stored.row("round trips", f"{name}: {label}", partial(round_trip, short, *changes, read))


if __name__ == "__main__":
    main()
