"""Report sentences from phrases, beside pyrealb: how many are right, the typing that they take, and the speed."""

import re
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

import click

from linearize import phrases
from . import results
from .results import Results, Values

CASES, RUNS = Path(__file__).parent / "sentences" / "reports.txt", 7


class Case(NamedTuple):
    sources: tuple[str, ...]  # ours, and pyrealb's
    right: list[str]


def read_cases() -> Iterator[Case]:
    for block in CASES.read_text(encoding="utf-8").split("\n\n")[1:]:
        ours, theirs, *rows = block.splitlines()
        for row in rows:
            values, _, right = row.partition(" => ")
            fill = partial(re.sub, r"\$(\d)", partial(value_for, values.split("; ")))
            yield Case((fill(ours), fill(theirs)), right.split(" | "))


def value_for(values: list[str], placeholder: re.Match[str]) -> str:
    return values[int(placeholder[1]) - 1]


def realisers(sources: list[str], names: dict[str, Any], ending: str) -> list[Callable[[], str]]:
    """Each builds its phrase anew, as a program would for new data."""
    return [eval(f"lambda: ({source}){ending}.strip()", names) for source in sources]


def measure(turn: int, names: dict[str, Any], ending: str, shows: bool) -> Values:
    cases, seconds = list(read_cases()), []
    functions = realisers([case.sources[turn] for case in cases], names, ending)
    with redirect_stderr(StringIO()):  # pyrealb's warnings
        for _ in range(RUNS):
            started = process_time()
            texts = [function() for function in functions]
            seconds.append(process_time() - started)
    wrong = [(text, case.right[0]) for text, case in zip(texts, cases, strict=True) if text not in case.right]
    for pair in wrong if shows else ():
        print(*pair, sep="\t")
    return {
        "sentences": len(cases),
        "right": len(cases) - len(wrong),
        "characters a sentence": fmean(len(case.sources[turn]) for case in cases),
        "sentences/s": len(cases) / min(seconds),
    }


@click.command(help=__doc__)
@click.option("--read", is_flag=True, help="Also print each wrong sentence beside a right one.")
@results.option
def main(read: bool, folder_of_results: Path) -> None:
    stored, pyrealb = Results(folder_of_results, "reports"), import_module("pyrealb")
    pyrealb.loadEn()
    stored.row("phrases", "linearize", partial(measure, 0, vars(phrases), ".text", read))
    stored.row("phrases", "pyrealb", partial(measure, 1, vars(pyrealb), ".realize()", read))


if __name__ == "__main__":
    main()
