"""Train the bundled model's parser on the folders in DATA, and write it to PART.

It learns from the treebank and from text that a slow neural parser has labelled, which is worth about two points of
attachment score over the treebank alone.
"""

import logging
from heapq import nsmallest
from pathlib import Path
from random import Random

import click
import torch
from parser_teacher import Teacher

import linearize
from linearize import Word
from linearize.cli import options
from linearize.engines.parser.parser import Parser
from linearize.language.corpus import Corpus
from linearize.model.parts import NETWORK
from linearize.storage.model_folder import write_part
from linearize.training.checkpoint import Checkpoint
from linearize.training.epochs import Trainer
from linearize.training.recipe import read_text
from linearize.treebank.trees import Tree, gold_trees

COUNTED = "masc", "movie_reviews", "product_reviews", "speeches"  # the text of the bundled model's Language
LINES = {"forums": 60_000, "everyday": 50_000, "wikipedia": 30_000, "talk": 20_000, "blogs": 15_000, "short": 15_000}
MAX_LENGTH = 45
CURRICULUM = Parser.curriculum._replace(epochs=2, dropout=0.05)


def sample_text(data: Path, random: Random) -> list[Tree]:
    lines = []
    for name, count in LINES.items():
        text = read_text([data / "en_text_large" / f"{name}.txt.gz"], None)
        lines += nsmallest(count, (line for line in text if line.count(" ") < MAX_LENGTH), lambda _: random.random())
    return [tuple(map(Word, line.split())) for line in lines]


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
def main(data: Path, part: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    torch.manual_seed(0)
    random, trees = Random(0), gold_trees(linearize.read(data / "en_ewt" / "train.conllu.gz"))
    teacher = Teacher(linearize.load().model[NETWORK], trees)
    teacher.fit(trees, random)
    labelled = list(teacher.parse(sample_text(data, random)))
    text = read_text([data / "en_text" / f"{name}.txt.gz" for name in COUNTED], None)
    language, folds = Corpus(trees, text, None, False).languages()
    trainer = Trainer([*trees, *labelled], None, language, folds, 0, options.progress, Checkpoint(None, [], False))
    parser, record = trainer.fit(Parser, {"parses": True, **Parser.options_for(trees, language)}, CURRICULUM, None)
    write_part(part, Parser.name, parser, {Parser.name: {**record, "extra_text": [*LINES]}})


if __name__ == "__main__":
    main()
