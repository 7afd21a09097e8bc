"""Options and progress bars that several commands share."""

import math
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

import click

from ..budget import MAX_WIDTH
from ..formats import FORMATS

T = TypeVar("T")


class FiniteRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


COUNT = click.IntRange(min=1)
WIDTH = click.IntRange(1, MAX_WIDTH)
SECONDS = FiniteRange(min=0)
SHARE = FiniteRange(0, 1)
FORMAT = click.Choice(list(FORMATS))

source_format = click.option(
    "--from", "source_format", type=FORMAT, help="Input format.  [default: by file name or content]"
)
output = click.option("-o", "--output", default="-", metavar="OUT", help="File to write.  [default: standard output]")
seed = click.option("--seed", default=0, show_default=True, help="Seed of the random choices.")


def progress(items: Iterable[T], description: str) -> Iterable[T]:
    """A progress bar, on a terminal only."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm  # slow to import

    return tqdm(items, description, unit=" sentences", leave=False, delay=0.5)
