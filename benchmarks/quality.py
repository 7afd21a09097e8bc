"""BLEU and speed on the five input settings."""

from pathlib import Path
from time import perf_counter

import click

import linearize

SETTINGS = {
    "bag": (0, 0, False),
    "pos": (1, 0, False),
    "half": (0.5, 0.5, False),
    "tree": (1, 1, False),
    "labelled": (1, 1, True),
}


def read_gold(folder: Path, split: str = "dev") -> list[linearize.Sentence]:
    return list(linearize.read(folder / f"{split}.conllu.gz"))


def read_inputs(folder: Path, setting: str, split: str = "dev") -> list[linearize.Sentence]:
    """The folder's own shuffled input if it has one, and else a scramble with seed 0."""
    path = folder / "inputs" / f"{split}.{setting}.conllu.gz"
    if path.exists():
        return list(linearize.read(path))
    tags, heads, labels = SETTINGS[setting]
    return list(linearize.scramble(read_gold(folder, split), tags=tags, heads=heads, labels=labels))


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("-m", "--model", type=Path)
@click.option("--engine", default="auto")
@click.option("--split", default="dev")
def main(folder: Path, model: Path | None, engine: str, split: str) -> None:
    linearizer, gold = linearize.load(model), read_gold(folder, split)
    print("| setting | BLEU | exact | sentences/s | fallbacks |\n| --- | --- | --- | --- | --- |")
    for setting in SETTINGS:
        inputs = read_inputs(folder, setting, split)
        linearizer.order(inputs[0], engine=engine)  # unpacks the engine
        started = perf_counter()
        outputs = list(linearizer.order_many(inputs, engine=engine))
        speed = len(inputs) / (perf_counter() - started)
        result = linearize.evaluate(gold, outputs)
        fallbacks = sum(output.fallback for output in outputs) / len(gold)
        print(f"| {setting} | {result.bleu:.1f} | {result.exact / len(gold):.0%} | {speed:,.0f} | {fallbacks:.0%} |")
    print(result.signature)


if __name__ == "__main__":
    main()
