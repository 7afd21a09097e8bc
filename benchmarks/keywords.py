"""Keywords: sentences of up to 20 words lose their function words and punctuation, and `complete` restores them."""

from functools import partial
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

import click

import linearize
from linearize import Linearizer, Sentence, Word
from linearize.treebank.alternatives import FUNCTION_TAGS
from linearize.treebank.scrambling import Setting, hide, shuffle
from . import results
from .data import SEED, Treebank, evenly
from .results import Results, Values, bleu

MAX_LENGTH = 20
READ = 50
ROWS: dict[str, tuple[str, dict[str, Any]]] = {  # what is given, and the options
    "forms, without `--complete`": ("forms", {}),
    "forms": ("forms", {"complete": True}),
    "forms, `--no-network`": ("forms", {"complete": True, "network": False}),
    "forms in their order, `--hint`": ("typed", {"complete": True, "hint": True}),
    "forms with tags": ("tags", {"complete": True}),
    "forms with tags, and a quarter of the heads": ("arcs", {"complete": True}),
    "lemmas, without `--complete`": ("lemmas", {}),
    "lemmas": ("lemmas", {"complete": True}),
}


def content_words(sentence: Sentence) -> list[Word]:
    """A word whose head is gone has none."""
    kept = [number for number, word in enumerate(sentence, 1) if word.upos not in {*FUNCTION_TAGS, "PUNCT"}]
    heads = {old: new for new, old in enumerate([0, *kept])}
    return [
        Word(word.form, lemma=word.lemma, upos=word.upos, xpos=word.xpos, head=heads.get(word.head or 0))
        for word in (sentence.words[number - 1] for number in kept)
    ]


def keywords(sentence: Sentence, given: str, random: Random) -> list[Word]:
    if given == "typed":
        return [Word(word.form) for word in content_words(sentence)]
    words = shuffle(content_words(sentence), random)
    if given == "lemmas":
        return [Word(word.lemma or word.form) for word in words]
    return hide(words, Setting(given != "forms", 0.25 * (given == "arcs")), random)


def measure(model: Linearizer, gold: list[Sentence], given: str, options: dict[str, Any]) -> Values:
    random = Random(SEED)
    bags = [keywords(sentence, given, random) for sentence in gold]
    model.order(bags[0], **options)  # loads the parts
    started = process_time()
    outputs = [model.order(bag, **options).text for bag in bags]
    speed, words = len(bags) / (process_time() - started), sum(len(text.split()) for text in outputs)
    return {"BLEU": bleu(gold, outputs), "length, %": 100 * words / sum(map(len, gold)), "bags/s": speed}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.option("-m", "--model", "path", type=Path)
@click.option("--split", type=click.Choice(["dev", "test"]), default="dev", show_default=True)
@click.option("--read", is_flag=True, help=f"Only print {READ} bags, drawn at even steps, with their outputs.")
@results.option
def main(folder: Path, path: Path | None, split: str, read: bool, folder_of_results: Path) -> None:
    model, sentences = linearize.load(path), Treebank.find(folder).gold(split)
    gold = [sentence for sentence in sentences if len(sentence) <= MAX_LENGTH and content_words(sentence)]
    for sentence in evenly(gold, READ) if read else ():
        bag = keywords(sentence, "forms", Random(SEED))
        print(Sentence(bag).text, model.order(bag, complete=True).text, sep="\t")
    for label, row in {} if read else ROWS.items():
        Results(folder_of_results, "keywords").row(split, label, partial(measure, model, gold, *row))


if __name__ == "__main__":
    main()
