from collections.abc import Iterator
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Any

import click

from linearize.core.errors import OptionError, input_error
from linearize.core.sentence import Sentence
from linearize.formats import list_files, read
from linearize.formats.registry import format_by_name
from linearize.model.parts import ENGINES
from linearize.storage.files import FilePath, beside, is_replaceable, source_name
from linearize.storage.guard import check_output
from linearize.training import recipe
from . import options

INPUT = click.Path(readable=False, allow_dash=True)  # The readers say what is wrong with a path.


@click.command()
@click.argument("treebanks", metavar="[TREEBANK...]", nargs=-1, type=INPUT)
@click.option("-o", "--output", required=True, metavar="MODEL", help="Model file to write.")
@options.source_format
@options.encoding
@click.option("--dev", type=INPUT, metavar="FILE", help="Treebank on which to score each epoch and keep the best.")
@click.option(
    "--second-scheme", type=INPUT, metavar="FILE", help="Treebank in another annotation scheme, to serve as well."
)
@click.option(
    "--deep", type=INPUT, metavar="FILE", help="The shared task's deep training file for the treebanks, for --complete."
)
@click.option("--engine", type=click.Choice(["auto", *ENGINES]), multiple=True, help="Repeatable.  [default: all]")
@click.option("--epochs", type=options.COUNT, metavar="N", help="Passes over the treebank.  [default: by engine]")
@options.seed
@click.option(
    "--text", multiple=True, type=INPUT, metavar="FILE", help="Tokenised text, a sentence a line. Repeatable."
)
@click.option("--raw-text", multiple=True, type=INPUT, metavar="FILE", help="Such text as people type it. Repeatable.")
@click.option(
    "--extra-text", multiple=True, type=INPUT, metavar="FILE", help="Text that the n-gram model leaves out. Repeatable."
)
@click.option("--arpa", type=INPUT, metavar="FILE", help="An n-gram model to use instead of estimating one.")
@click.option(
    "--lexicon", multiple=True, type=INPUT, metavar="FILE", help="Lemmas, forms and features for --inflect. Repeatable."
)
@options.phrases
@click.option("--delexicalize", is_flag=True, help="Ignore forms, lemmas and XPOS, to order another language's trees.")
@click.option("--tags", type=options.SHARE, metavar="SHARE", help="Share of words with given tags.  [default: a mix]")
@click.option("--heads", type=options.SHARE, metavar="SHARE", help="Share of words with given heads.  [default: a mix]")
@click.option("--unscaled", is_flag=True, help="Do not divide best-first's scores by the size of the hypothesis.")
@click.option("--ngram", is_flag=True, help="Give best-first the n-gram models as features.")
@click.option("--network", is_flag=True, help="Also train a neural network; this needs PyTorch.")
@click.option("--network-epochs", type=options.COUNT, metavar="N", help="Its passes over the text.  [default: by size]")
@click.option("--network-from", type=INPUT, metavar="MODEL", help="Go on from the network of this model.")
@click.option("--device", metavar="DEVICE", help="Where it trains, such as cpu or cuda.  [default: a GPU if any]")
@click.option("--resume", is_flag=True, help="Refuse to start anew if another training's work is saved for -o.")
def train(
    treebanks: tuple[str, ...], output: str, format: str | None, dev: str | None, resume: bool, **choices: Any
) -> None:
    """Train a model on treebanks, on text, or on both.

    \b
    Examples:
      linearize train train.conllu -o my.model
      linearize train a.conllu b.conllu.gz --dev dev.conllu --text news.txt -o my.model
      linearize train train.conllu --engine tree --delexicalize -o delex.model
      linearize train ud.conllu --second-scheme sud.conllu -o both.model
      linearize train train.conllu --raw-text typed.txt -o my.model
      linearize train --text corpus.txt --network -o my.model
    """
    started = perf_counter()
    has_text = choices["text"] or choices["raw_text"]
    if not treebanks and not has_text:
        raise click.UsageError("give a TREEBANK or --text or --raw-text")
    if choices["delexicalize"] and (has_text or choices["extra_text"] or choices["arpa"] or choices["network"]):
        raise click.UsageError("--delexicalize leaves no words for --text, --arpa or --network to score")
    if not choices["network"] and (choices["network_epochs"] or choices["network_from"] or choices["device"]):
        raise click.UsageError("--network-epochs, --network-from and --device need --network")
    check_output(output, files_read(click.get_current_context()), resume)
    if named := format_by_name(output):
        raise OptionError(f"the name {output} stands for {named}, and the output is a model; give another name")
    checkpoint = beside(output, "checkpoint") if is_replaceable(output) else None
    read_file = partial(read_treebank, format=format, encoding=choices["encoding"])
    if choices["second_scheme"] is not None:
        choices["second_scheme"] = read_file(choices["second_scheme"])
    if choices["deep"] is not None:
        choices["deep"] = read_file(choices["deep"], format="sr")
    model = recipe.train(
        chain.from_iterable(map(read_file, treebanks)),
        dev=None if dev is None else read_file(dev),
        checkpoint=checkpoint,
        resume=resume,
        progress=options.progress,
        **choices,
    )
    model.save(output)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    sentences = model.info["training"]["sentences"]
    click.echo(f"sentences: {sentences}, time: {perf_counter() - started:.1f} s, model: {output}", err=True)


def files_read(context: click.Context) -> Iterator[FilePath]:
    """All that the options of the type `INPUT` name, so that none can be forgotten."""
    for parameter in context.command.params:
        if parameter.type is INPUT and (value := context.params[parameter.name or ""]):
            for path in [value] if isinstance(value, str) else value:
                yield from list_files(path)


def read_treebank(path: str, format: str | None, encoding: str | None) -> Iterator[Sentence]:
    is_empty = True
    for sentence in read(path, format=format, encoding=encoding):
        is_empty = is_empty and not sentence
        yield sentence
    if is_empty:
        raise input_error(source_name(path), None, "the file has no sentences; give a treebank")
