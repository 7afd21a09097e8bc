from typing import Any

import click

from linearize.batch.commands import order_file
from linearize.pipeline.engines import NAMES
from . import batches, options


@click.command()
@click.argument("file", default="-")
@options.output
@options.model
@options.source_format
@options.encoding
@click.option("--to", type=options.TARGET, help="Output format.  [default: by the output's name, or text]")
@click.option("--engine", type=click.Choice(NAMES), default="auto", show_default=True, help="The search.")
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
@click.option("--sample", type=options.WIDTH, metavar="N", help="Orders to draw by their probability instead.")
@options.seed
@options.network
@click.option("--hint", is_flag=True, help="Keep the order of the input, except where another is clearly better.")
@click.option("--complete", is_flag=True, help="Add the missing function words and punctuation; implies --inflect.")
@click.option("--inflect", is_flag=True, help="Make the forms from lemmas, tags and features.")
@click.option("--detokenize", is_flag=True, help="Space and contract the words as people write them.")
@options.lm
@options.device
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster.")
@options.on_error
@options.resume
@click.option("--rules", metavar="FILE", help="Grammar: edited lines of `linearize rules`, which replace its own.")
@click.option("--backoff/--no-backoff", default=True, help="Grammar: fall back on coarse tags, then on pairs.")
@click.option("--smoothing/--no-smoothing", default=True, help="Grammar: mix the rules with n-grams of dependents.")
@click.option("--rerank/--no-rerank", default=True, help="Grammar: rerank its best orders with the n-gram model.")
@click.option("--gaps/--no-gaps", default=True, help="Grammar: use non-projective rules.")
def order(**choices: Any) -> None:
    """Order the words of each sentence in FILE, or in standard input.

    \b
    Examples:
      echo "arrived . dog The" | linearize order
      linearize order trees.conllu -o ordered.conllu
      linearize order bags.txt --nbest 5 --jobs 2 --to jsonl
      linearize order lemmas.jsonl --inflect --detokenize --lm openai-community/gpt2
      linearize order content.jsonl --complete --detokenize
      linearize order bags.txt -m my.model --engine best-first --timeout 0.1
      linearize order trees.conllu --rules edited.txt --sample 10 --seed 1
    """
    batches.run(order_file, searches=True, **choices)
