"""BLEU by the share of given heads and on input as people have it, and the accuracy of the predicted trees."""

from dataclasses import replace
from pathlib import Path
from random import Random

import click

import linearize
from linearize import Linearizer, Sentence

from .quality import read_gold, read_inputs


def bleu(model: Linearizer, gold: list[Sentence], inputs: list[Sentence]) -> str:
    return f"{linearize.evaluate(gold, model.order_many(inputs, jobs=2)).bleu:.1f}"


def lower_cased(sentences: list[Sentence]) -> list[Sentence]:
    return [Sentence([replace(word, form=word.form.lower()) for word in sentence]) for sentence in sentences]


def blanked(sentences: list[Sentence], field: str, share: float = 1) -> list[Sentence]:
    random = Random(0)
    return [
        Sentence([replace(word, **{field: None}) if random.random() < share else word for word in sentence])  # type: ignore[arg-type]
        for sentence in sentences
    ]


def one_head_missing(sentences: list[Sentence]) -> list[Sentence]:
    random, cut = Random(0), []
    for sentence in sentences:
        attached = [index for index, word in enumerate(sentence) if word.head]
        chosen = random.choice(attached or [0])
        cut.append(
            Sentence([replace(word, head=None) if index == chosen else word for index, word in enumerate(sentence)])
        )
    return cut


def report_trees(model: Linearizer, gold: list[Sentence], bags: list[Sentence]) -> None:
    pairs = [
        pair
        for reference, output in zip(gold, model.order_many(bags, jobs=2), strict=True)
        if len(reference) >= 5 and output.text == reference.text
        for pair in zip(reference, output.words, strict=True)
    ]
    for field in ("upos", "head", "label"):
        right = sum(getattr(expected, field) == getattr(found, field) for expected, found in pairs)
        print(f"{field} right in exact bags of five or more words: {right / len(pairs):.1%} of {len(pairs)}")


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("-m", "--model", "path", type=Path)
def main(folder: Path, path: Path | None) -> None:
    model, gold = linearize.load(path), read_gold(folder)
    bags, trees, labelled = (read_inputs(folder, setting) for setting in ("bag", "tree", "labelled"))
    for tags in (0, 1):
        for heads in (0, 0.25, 0.5, 0.75, 0.9, 1):
            inputs = list(linearize.scramble(gold, tags=tags, heads=heads))
            print(f"tags {tags:.0%}, heads {heads:.0%}: {bleu(model, gold, inputs)}")
    print(f"tree, one head missing: {bleu(model, gold, one_head_missing(trees))}")
    print(f"labelled, one head missing: {bleu(model, gold, one_head_missing(labelled))}")
    print(f"bag, lower-cased: {bleu(model, lower_cased(gold), lower_cased(bags))}")
    print(f"labelled, no XPOS: {bleu(model, gold, blanked(labelled, 'xpos'))}")
    print(f"labelled, no UPOS: {bleu(model, gold, blanked(labelled, 'upos'))}")
    print(f"labelled, half the labels: {bleu(model, gold, blanked(labelled, 'label', 0.5))}")
    report_trees(model, gold, bags)


if __name__ == "__main__":
    main()
