"""Train the tree engine on each FOLDER's train split, and order its labelled dev trees."""

from pathlib import Path
from time import perf_counter

import click

import linearize

from .quality import read_gold, read_inputs


@click.command(help=__doc__)
@click.argument("folders", type=Path, nargs=-1, required=True)
def main(folders: tuple[Path, ...]) -> None:
    print("| treebank | BLEU | training, s |\n| --- | --- | --- |")
    for folder in folders:
        started = perf_counter()
        model = linearize.train(read_gold(folder, "train"), engine="tree")
        seconds = perf_counter() - started
        bleu = linearize.evaluate(read_gold(folder), model.order_many(read_inputs(folder, "labelled"))).bleu
        print(f"| {folder.name} | {bleu:.1f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
