"""Options and progress bars that several commands share."""

import math
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from linearize.core.budget import MAX_WIDTH
from linearize.formats.registry import READERS, WRITERS
from linearize.storage.lines import check_encoding

T = TypeVar("T")


class FiniteRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


def known_encoding(name: str) -> str:
    check_encoding(name)
    return name


COUNT = click.IntRange(min=1)
WIDTH = click.IntRange(1, MAX_WIDTH)
SECONDS = FiniteRange(min=0)
SHARE = FiniteRange(0, 1)
SOURCE = click.Choice(list(READERS))
TARGET = click.Choice(list(WRITERS))

source_format = click.option("--from", "format", type=SOURCE, help="Input format.  [default: by file name or content]")
encoding = click.option(
    "--encoding", type=known_encoding, metavar="NAME", help="Of the input.  [default: UTF-8, or by its byte-order mark]"
)
output = click.option("-o", "--output", default="-", metavar="OUT", help="File to write.  [default: standard output]")
phrases = click.option("--phrases", is_flag=True, help="Make each base noun phrase one unit.")
seed = click.option("--seed", default=0, show_default=True, help="Seed of the random choices.")
model = click.option("-m", "--model", metavar="MODEL", help="Model file.  [default: the bundled English model]")
network = click.option(
    "--network/--no-network", default=None, help="Use the model's neural network.  [default: wherever it helps]"
)
lm = click.option("--lm", metavar="NAME_OR_FOLDER", help="A causal language model, from Hugging Face or a folder.")
device = click.option(
    "--device", metavar="DEVICE", help="Where --lm runs, such as cpu or cuda.  [default: a GPU if any]"
)
diff = click.option("--diff", is_flag=True, help="Write the changes as a unified diff.")
check = click.option("--check", is_flag=True, help="Change nothing, but exit with 1 if anything would change.")
jobs = click.option("--jobs", type=COUNT, default=1, metavar="N", help="Threads to use.")
on_error = click.option(
    "--on-error", type=click.Choice(["stop", "skip"]), default="stop", show_default=True, help="At a bad sentence."
)
resume = click.option("--resume", is_flag=True, help="Refuse to start anew if another run's work is saved for -o.")


def text_or_json(difference: str) -> Callable[[Any], Any]:
    usual = "[default: by the output's name, or text]"
    return click.option("--to", type=click.Choice(["text", "jsonl"]), help=f"{difference}  {usual}")


def progress(items: Iterable[T], description: str) -> Iterable[T]:
    """A progress bar, on a terminal only."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm  # slow to import

    return tqdm(items, description, unit=" sentences", leave=False, delay=0.5)
