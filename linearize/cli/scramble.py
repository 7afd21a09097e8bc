from typing import Any

import click

from linearize.formats import list_files, read, write
from linearize.formats.registry import WRITERS, output_format
from linearize.storage.guard import check_output
from linearize.treebank import scrambling
from . import options


@click.command()
@click.argument("treebank", default="-")
@options.output
@options.source_format
@options.encoding
@click.option("--to", type=options.TARGET, help="Output format.  [default: by the output's name, or conllu]")
@click.option("--tags", type=options.SHARE, default=0.0, metavar="SHARE", help="Share of words that keep their tags.")
@click.option("--heads", type=options.SHARE, default=0.0, metavar="SHARE", help="Share of words that keep their heads.")
@click.option("--labels", is_flag=True, help="Also keep labels, lemmas and morphological features.")
@options.phrases
@options.seed
def scramble(
    treebank: str, output: str, format: str | None, encoding: str | None, to: str | None, **choices: Any
) -> None:
    """Make test input: shuffle each sentence of TREEBANK and hide its analysis.

    \b
    Examples:
      linearize scramble dev.conllu --to text -o bags.txt
      linearize scramble dev.conllu --tags 1 --heads 0.5 -o partial.conllu
    """
    to = output_format(output, to, WRITERS, "conllu")
    check_output(output, list_files(treebank))
    sentences = read(treebank, format=format, encoding=encoding)
    write(scrambling.scramble(sentences, **choices), output, format=to)
