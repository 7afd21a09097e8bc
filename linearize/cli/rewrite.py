from typing import Any

import click

from linearize.batch.commands import REWRITTEN, rewrite_file
from linearize.core.changes import VALUES
from . import batches, options


@click.command()
@click.argument("file", default="-")
@options.output
@options.model
@options.source_format
@options.encoding
@click.option(
    "--to", type=click.Choice(list(REWRITTEN)), help="Output format.  [default: by the output's name, or text]"
)
@click.option("--tense", type=click.Choice(VALUES["tense"]), help="Put the main clause in this tense.")
@click.option("--aspect", type=click.Choice(VALUES["aspect"]), help="Give it this aspect.")
@click.option("--negate", is_flag=True, help="Add `not`.")
@click.option("--affirm", is_flag=True, help="Remove `not`.")
@click.option("--question", is_flag=True, help="Make it a question.")
@click.option("--statement", is_flag=True, help="Make a question a statement.")
@click.option("--passive", is_flag=True, help="Make its object the subject.")
@click.option("--active", is_flag=True, help="Make the agent of a passive the subject.")
@click.option("--subject", type=click.Choice(VALUES["subject"]), help="Give its subject this number.")
@options.diff
@options.check
@options.jobs
@options.on_error
@options.resume
def rewrite(**choices: Any) -> None:
    """Change the main clause of each English sentence of FILE, or of standard input.

    All else stays as it came. So does a sentence that cannot take the change, which gets a warning.

    \b
    Examples:
      echo "The dog barks." | linearize rewrite --tense past --negate
      linearize rewrite parsed.conllu --passive -o passive.conllu
    """
    batches.run(rewrite_file, **choices)
