from typing import Any

import click

from linearize.batch.commands import score_file
from . import batches, options


@click.command()
@click.argument("file", default="-")
@options.output
@options.model
@options.source_format
@options.encoding
@options.text_or_json("JSON Lines adds each word's share.")
@options.network
@options.lm
@options.device
@options.jobs
@options.on_error
@options.resume
def score(**choices: Any) -> None:
    """Score each sentence in FILE, or in standard input, in the order given.

    Higher is better, among orders of the same words.

    \b
    Examples:
      printf "The dog barks .\\ndog The barks .\\n" | linearize score
      linearize score typed.txt --to jsonl
      linearize score candidates.txt --lm openai-community/gpt2 -o scores.tsv
    """
    batches.run(score_file, **choices)
