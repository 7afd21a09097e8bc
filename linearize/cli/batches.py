"""What the commands that answer each sentence of a file share: opening the model, the progress bar, the summary."""

import os
import sys
from collections.abc import Callable
from typing import Any

import click

from linearize.batch.run import Summary
from linearize.core.lazy import clock
from linearize.linearizer import load
from . import options


def run(
    answer_file: Callable[..., Summary],
    file: str,
    output: str,
    model: str | None,
    lm: str | None = None,
    device: str | None = None,
    searches: bool = False,
    **choices: Any,
) -> None:
    """Only a command that `searches` has fallbacks to count."""
    if device and not lm:
        raise click.UsageError("--device needs --lm")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    linearizer, started = load(model, lm=lm, device=device), clock()
    # A bar would garble results on the same terminal.
    progress = options.progress if output != "-" or not sys.stdout.isatty() else None
    done = answer_file(file, output, model=linearizer, progress=progress, **choices)
    seconds = clock() - started
    speed = (done.sentences - done.resumed) / seconds
    counts = {"resumed": done.resumed, "skipped": done.skipped, "changed": done.changed}
    facts = [f"sentences: {done.sentences}", f"time: {seconds:.2f} s", f"speed: {speed:.0f}/s"]
    facts += [f"fallbacks: {done.fallbacks}"] * searches + [f"{name}: {n}" for name, n in counts.items() if n]
    click.echo(", ".join(facts), err=True)
    if choices.get("check") and done.changed:
        sys.exit(1)
