import click

from .. import scrambling
from ..formats import read, write
from . import options


@click.command()
@click.argument("treebank", default="-")
@options.output
@options.source_format
@click.option("--to", type=options.FORMAT, default="conllu", show_default=True, help="Output format.")
@click.option("--tags", type=options.SHARE, default=0.0, metavar="SHARE", help="Share of words that keep their tags.")
@click.option("--heads", type=options.SHARE, default=0.0, metavar="SHARE", help="Share of words that keep their heads.")
@click.option("--labels", is_flag=True, help="Also keep labels, lemmas and morphological features.")
@options.seed
def scramble(
    treebank: str, output: str, source_format: str | None, to: str, tags: float, heads: float, labels: bool, seed: int
) -> None:
    """Make test input: shuffle each sentence of TREEBANK and hide its analysis.

    \b
    Examples:
      linearize scramble dev.conllu --to text -o bags.txt
      linearize scramble dev.conllu --tags 1 --heads 0.5 -o partial.conllu
    """
    sentences = read(treebank, format=source_format)
    write(scrambling.scramble(sentences, tags=tags, heads=heads, labels=labels, seed=seed), output, format=to)
