from itertools import chain
from time import perf_counter

import click

from .. import training
from ..engines import ENGINES
from ..errors import input_error
from ..files import check_writable, source_name
from ..formats import read
from ..sentence import Sentence
from . import options


@click.command()
@click.argument("treebanks", metavar="TREEBANK...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="Model file to write.")
@options.source_format
@click.option("--dev", metavar="FILE", help="Treebank on which to score each epoch and keep the best.")
@click.option("--engine", type=click.Choice(["auto", *ENGINES]), multiple=True, help="Repeatable.  [default: all]")
@click.option("--epochs", type=options.COUNT, metavar="N", help="Passes over the treebank.  [default: by engine]")
@options.seed
@click.option("--text", multiple=True, metavar="FILE", help="Tokenised text for the n-gram model. Repeatable.")
@click.option("--arpa", metavar="FILE", help="An n-gram model to use instead of estimating one.")
@click.option("--delexicalize", is_flag=True, help="Ignore forms, lemmas and XPOS, to order another language's trees.")
@click.option("--tags", type=options.SHARE, metavar="SHARE", help="Share of words with given tags.  [default: a mix]")
@click.option("--heads", type=options.SHARE, metavar="SHARE", help="Share of words with given heads.  [default: a mix]")
@click.option("--unscaled", is_flag=True, help="Do not divide best-first's scores by the size of the hypothesis.")
def train(
    treebanks: tuple[str, ...],
    output: str,
    source_format: str | None,
    dev: str | None,
    engine: tuple[str, ...],
    epochs: int | None,
    seed: int,
    text: tuple[str, ...],
    arpa: str | None,
    delexicalize: bool,
    tags: float | None,
    heads: float | None,
    unscaled: bool,
) -> None:
    """Train a model on one or more treebanks.

    \b
    Examples:
      linearize train train.conllu -o my.model
      linearize train a.conllu b.conllu.gz --dev dev.conllu --text news.txt -o my.model
      linearize train train.conllu --engine tree --delexicalize -o delex.model
    """
    started = perf_counter()
    if delexicalize and (text or arpa):
        raise click.UsageError("--delexicalize leaves no words for --text or --arpa to score")
    check_writable(output)
    model = training.train(
        chain.from_iterable(read_treebank(path, source_format) for path in treebanks),
        dev=None if dev is None else read_treebank(dev, source_format),
        engine=engine,
        epochs=epochs,
        seed=seed,
        text=text,
        arpa=arpa,
        delexicalize=delexicalize,
        tags=tags,
        heads=heads,
        unscaled=unscaled,
        progress=options.progress,
    )
    model.save(output)
    sentences = model.info["training"]["sentences"]
    click.echo(f"sentences: {sentences}, time: {perf_counter() - started:.1f} s, model: {output}", err=True)


def read_treebank(path: str, format: str | None) -> list[Sentence]:
    sentences = list(read(path, format=format))
    if not any(sentences):
        raise input_error(source_name(path), None, "the file has no sentences; give a treebank")
    return sentences
