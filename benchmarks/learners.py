"""`expand` and `correct` on the lines in `sentences`, and on documents made from the English-PUD in DATA.

Those lines and their answers are model-written, by a writer that had seen neither the rules nor any output.
"""

import re
import tempfile
import textwrap
from collections.abc import Callable
from functools import partial
from operator import eq
from pathlib import Path
from statistics import median
from time import process_time

import click

import linearize
from linearize.finishing.gaps import text_of
from . import results
from .results import Results, Values

SENTENCES = Path(__file__).parent / "sentences"
WIDTH, PARAGRAPH = 72, 4  # characters, and sentences
TIMED_LINE = "me need buy new shoe school tomorrow morning"


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (SENTENCES / name).read_text(encoding="utf-8").splitlines()]


def is_answer(text: str, answer: str) -> bool:
    """An answer may have alternatives in brackets, of which one may be empty."""
    pattern = "".join(piece if piece in "(|)" else re.escape(piece) for piece in answer.replace(" ", ""))
    return bool(re.fullmatch(pattern, text.replace(" ", "")))


def expansions() -> Values:
    model, seconds = linearize.load(), []
    lists = [(model.expansions(line, 3), answers) for line, *answers in rows("telegraphic.tsv")]
    rights = [[any(is_answer(each.text, one) for one in answers) for each in found] for found, answers in lists]
    for _ in range(50):
        started, _ = process_time(), model.expand(TIMED_LINE)
        seconds.append(process_time() - started)
    return {
        "lines": len(rights),
        "right": sum(each[0] for each in rights),
        "among three readings": sum(map(any, rights)),
        "ms for eight words": 1000 * median(seconds),
    }


def counted(answer: Callable[[str], str], cases: list[list[str]]) -> Values:
    """A case with no answer is its own."""
    return {"lines": len(cases), "right": sum(answer(line) in (answers or [line]) for line, *answers in cases)}


def document(texts: list[str], opening: str, size: int) -> Values:
    """Right text, wrapped, with so many sentences in each paragraph or item."""
    wrap = partial(textwrap.fill, width=WIDTH, initial_indent=opening, subsequent_indent=" " * len(opening))
    blocks = [wrap(" ".join(texts[at : at + size]), break_on_hyphens=False) for at in range(0, len(texts), size)]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.txt")).write_text(before := ("\n" if opening else "\n\n").join(blocks), "utf-8")
        linearize.correct_file(path, path)
        lines = [[*filter(None, text.split("\n"))] for text in (before, path.read_text(encoding="utf-8"))]
    return {"lines": len(lines[0]), "right": sum(map(eq, *lines))}


@click.command(help=__doc__)
@click.argument("data", type=Path)
@results.option
def main(data: Path, folder_of_results: Path) -> None:
    model, row = linearize.load(), Results(folder_of_results, "learners").row
    texts = [text_of(sentence) for sentence in linearize.read(data / "en_pud" / "dev.conllu.gz")]

    def corrected(line: str) -> str:
        return model.correct(model.tokenize(line)).text

    row("expand", "telegraphic lines", expansions)
    row(
        "expand",
        "sentences of English-PUD",
        lambda: counted(lambda line: model.expand(line).text, [[t] for t in texts]),
    )
    row("correct", "learners' sentences", partial(counted, corrected, rows("learners.tsv")))
    row("correct", "right sentences, half of them rare", partial(counted, corrected, rows("right.tsv")))
    row("correct", "English-PUD in wrapped paragraphs", partial(document, texts, "", PARAGRAPH))
    row("correct", "English-PUD in wrapped bullets", partial(document, texts, "- ", 1))


if __name__ == "__main__":
    main()
