from typing import Any

import click

from linearize.batch.commands import expand_file
from . import batches, options


@click.command()
@click.argument("file", default="-")
@options.output
@options.model
@options.encoding
@options.text_or_json("JSON Lines has the confidence, and marks the added words.")
@click.option("--nbest", type=options.WIDTH, default=1, metavar="N", help="Different readings to list for each line.")
@options.jobs
@options.on_error
@options.resume
def expand(**choices: Any) -> None:
    """Make a sentence of each telegraphic line of English in FILE, or in standard input.

    Function words and marks are added, and words are inflected. A line that is a sentence already stays as it is.

    \b
    Examples:
      echo "me need new phone" | linearize expand
      linearize expand notes.txt --nbest 3 --to jsonl
    """
    batches.run(expand_file, **choices)
