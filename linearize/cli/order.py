import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Unpack

import click

from ..engines import ENGINES
from ..formats import read, write
from ..linearizer import load
from ..options import Options
from ..sentence import Ordering
from . import options


@click.command()
@click.argument("file", default="-")
@options.output
@click.option("-m", "--model", metavar="MODEL", help="Model file.  [default: the bundled English model]")
@options.source_format
@click.option("--to", type=options.FORMAT, default="text", show_default=True, help="Output format.")
@click.option("--engine", type=click.Choice(["auto", *ENGINES]), default="auto", show_default=True, help="The search.")
@click.option(
    "--timeout", type=options.SECONDS, metavar="SECONDS", help="Time for each sentence; lifts the step limit."
)
@click.option("--steps", type=options.COUNT, metavar="N", help="Hypotheses that best-first may score for a sentence.")
@click.option(
    "--beam",
    type=options.WIDTH,
    metavar="K",
    help="Width of the beam and tree engines' search; orders that the grammar reranks.",
)
@click.option("--nbest", type=options.WIDTH, default=1, metavar="N", help="Orders to list for each sentence.")
@click.option("--jobs", type=options.COUNT, default=1, metavar="N", help="Threads to use.")
@click.option("--backoff/--no-backoff", default=True, help="Grammar: fall back on coarse tags, then on pairs.")
@click.option("--smoothing/--no-smoothing", default=True, help="Grammar: mix the rules with n-grams of dependents.")
@click.option("--rerank/--no-rerank", default=True, help="Grammar: rerank its best orders with the n-gram model.")
@click.option("--gaps/--no-gaps", default=True, help="Grammar: use non-projective rules.")
def order(
    file: str,
    output: str,
    model: str | None,
    source_format: str | None,
    to: str,
    nbest: int,
    jobs: int,
    **search: Unpack[Options],
) -> None:
    """Order the words of each sentence in FILE, or in standard input.

    \b
    Examples:
      echo "arrived . dog The" | linearize order
      linearize order trees.conllu --to conllu -o ordered.conllu
      linearize order bags.txt --nbest 5 --jobs 2 --to jsonl
      linearize order bags.txt -m my.model --engine best-first --timeout 0.1
    """
    linearizer = load(model)
    started, tally = perf_counter(), Counter[str]()
    lists: Iterable[list[Ordering]] = linearizer.nbest_many(
        read(file, format=source_format), nbest, jobs=jobs, **search
    )
    if output != "-" or not sys.stdout.isatty():  # a bar would garble results on the same terminal
        lists = options.progress(lists, "ordering")
    lists = counted(lists, tally)
    write(lists if nbest > 1 else (orderings[0] for orderings in lists), output, format=to)
    seconds = perf_counter() - started
    click.echo(
        f"sentences: {tally['sentences']}, time: {seconds:.2f} s, speed: {tally['sentences'] / seconds:.0f}/s, "
        f"fallbacks: {tally['fallbacks']}",
        err=True,
    )


def counted(lists: Iterable[list[Ordering]], tally: Counter[str]) -> Iterator[list[Ordering]]:
    for orderings in lists:
        tally["sentences"] += 1
        tally["fallbacks"] += orderings[0].fallback
        yield orderings
