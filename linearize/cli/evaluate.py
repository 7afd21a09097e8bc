import json
from dataclasses import asdict

import click

from .. import evaluation
from ..errors import input_error
from ..files import source_name
from ..formats import read, read_nbest
from ..linearizer import load
from . import options


@click.command()
@click.argument("gold")
@click.argument("output", default="-")
@click.option(
    "--from", "source_format", type=options.FORMAT, help="Format of GOLD.  [default: by file name or content]"
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("-m", "--model", metavar="MODEL", help="Also report how much of GOLD this model's grammar covers.")
def evaluate(gold: str, output: str, source_format: str | None, model: str | None, as_json: bool) -> None:
    """Score the sentences or n-best lists of OUTPUT against those of GOLD.

    \b
    Examples:
      linearize evaluate dev.conllu ordered.txt
      linearize order bags.txt | linearize evaluate dev.conllu - --json
      linearize evaluate dev.conllu nbest.txt -m my.model
    """
    references, outputs = list(read(gold, format=source_format)), list(read_nbest(output))
    if len(outputs) != len(references) or not outputs:
        message = f"{len(outputs)} outputs for {len(references)} references; give one for each, in order"
        raise input_error(source_name(output), None, message)
    result = evaluation.evaluate(references, outputs, model=None if model is None else load(model))
    if as_json:
        click.echo(json.dumps(asdict(result)))
        return
    click.echo(f"BLEU: {result.bleu:.2f}")
    click.echo(f"signature: {result.signature}")
    click.echo(f"sentences: {result.sentences}")
    click.echo(f"exact matches: {result.exact} ({result.exact / result.sentences:.1%})")
    click.echo(f"not permutations: {result.not_permutations}")
    if model is not None:
        sentences, configurations = result.sentence_coverage, result.configuration_coverage
        click.echo(f"coverage: {sentences:.1%} of sentences, {configurations:.1%} of configurations")
    has_lists = any(len(orders) > 1 for orders in outputs)
    for name, scores in {"overall": result, **result.subsets}.items():
        line = f"{name.replace('_', '-')} ({scores.sentences}): BLEU {scores.bleu:.2f}, Ulam {scores.ulam:.3f}"
        if has_lists:
            line += f"; upper bound: BLEU {scores.upper_bleu:.2f}, Ulam {scores.upper_ulam:.3f}"
        click.echo(line)
