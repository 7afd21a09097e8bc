from typing import Any

import click

from linearize.batch.commands import correct_file
from linearize.jobs.correcting import MARGIN
from . import batches, options


@click.command()
@click.argument("file", default="-")
@options.output
@options.model
@options.source_format
@options.encoding
@options.text_or_json("JSON Lines lists the moves.")
@click.option(
    "--margin",
    type=options.FiniteRange(min=0),
    default=MARGIN,
    show_default=True,
    metavar="X",
    help="What a move must gain; a larger one changes less.",
)
@options.diff
@options.check
@options.jobs
@options.on_error
@options.resume
def correct(**choices: Any) -> None:
    """Move clearly misplaced words in each sentence of FILE, or of standard input.

    Text may be wrapped, or be Markdown. All but the mended sentences comes out exactly as it came.

    \b
    Examples:
      echo "I don't where know she lives." | linearize correct
      linearize correct essay.md --diff
      linearize correct tokenised.txt --to jsonl --margin 4 --jobs 2 -o moves.jsonl
    """
    batches.run(correct_file, **choices)
