import json
from dataclasses import asdict

import click

from .. import evaluation
from ..errors import InputError, input_error
from ..files import source_name
from ..formats import read
from . import options


@click.command()
@click.argument("gold")
@click.argument("output", default="-")
@click.option(
    "--from", "source_format", type=options.FORMAT, help="Format of GOLD.  [default: by file name or content]"
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def evaluate(gold: str, output: str, source_format: str | None, as_json: bool) -> None:
    """Score the sentences of OUTPUT against those of GOLD.

    \b
    Examples:
      linearize evaluate dev.conllu ordered.txt
      linearize order bags.txt | linearize evaluate dev.conllu - --json
    """
    references, outputs = list(read(gold, format=source_format)), list(read(output))
    try:
        result = evaluation.evaluate(references, outputs)
    except InputError as error:
        raise input_error(source_name(output), None, str(error)) from None
    if as_json:
        click.echo(json.dumps(asdict(result)))
        return
    click.echo(f"BLEU: {result.bleu:.2f}")
    click.echo(f"signature: {result.signature}")
    click.echo(f"sentences: {result.sentences}")
    click.echo(f"exact matches: {result.exact} ({result.exact / result.sentences:.1%})")
    click.echo(f"not permutations: {result.not_permutations}")
