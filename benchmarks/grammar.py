"""The tables of Wang and Zhang's slides, on the treebanks in DATA. Name TABLES to make only those."""

from collections.abc import Iterable
from functools import cache
from itertools import compress
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Unpack

import click

import linearize
from linearize import Evaluation, Linearizer, Scores
from linearize.options import Options
from linearize.training import induce_rules
from linearize.treebank import has_crossing_arcs

from .quality import read_gold, read_inputs
from .robustness import blanked

LANGUAGES = ("en_ewt", "ca_ancora", "es_ancora", "cs_mixed", "zh_gsd", "de_mixed")
UPPER_BOUND = 1000


@cache
def induce(folder: Path, size: int | None = None, coarse: bool = False) -> Linearizer:
    trees = read_gold(folder, "train")
    # The treebank is sorted by genre, so a part of it is taken at even steps.
    trees = trees[:: len(trees) // size][:size] if size else trees
    return linearize.train(blanked(trees, "xpos") if coarse else trees, engine="grammar", epochs=1)


def measure(folder: Path, model: Linearizer, n: int = 1, stride: int = 1, **options: Unpack[Options]) -> Evaluation:
    gold, inputs = read_gold(folder)[::stride], read_inputs(folder, "labelled")[::stride]
    return linearize.evaluate(gold, model.nbest_many(inputs, n, **options), model=model)


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def coverage(result: Evaluation) -> Iterable[str]:
    return f"{result.sentence_coverage:.1%}", f"{result.configuration_coverage:.1%}"


def bounds(scores: Scores) -> Iterable[str]:
    return f"{scores.bleu:.1f} / {scores.upper_bleu:.1f}", f"{scores.ulam:.3f} / {scores.upper_ulam:.3f}"


def parts(data: Path, stride: int) -> None:
    header("treebank", "rules alone", "+ back-off", "+ smoothing", "+ gaps", "+ reranking")
    switches = ("backoff", "smoothing", "gaps", "rerank")
    for folder in (data / name for name in LANGUAGES):
        settings = ({name: index < on for index, name in enumerate(switches)} for on in range(len(switches) + 1))
        row(folder.name, *(measure(folder, induce(folder), **each).bleu for each in settings))  # type: ignore[arg-type]


def languages(data: Path, stride: int) -> None:
    header("treebank", "sentences covered", "configurations", "covered BLEU", "Ulam", "overall BLEU", "Ulam")
    for folder in (data / name for name in LANGUAGES):
        result = measure(folder, induce(folder), UPPER_BOUND, stride, rerank=False)
        row(folder.name, *coverage(result), *bounds(result.subsets["covered"]), *bounds(result))


def tags(data: Path, stride: int) -> None:
    header("tags", "sentences covered", "configurations", "covered BLEU", "overall BLEU")
    folder = data / "en_ewt"
    for name, coarse in (("XPOS", False), ("UPOS", True)):
        model = induce(folder, coarse=True) if coarse else induce(folder)
        inputs, gold = (blanked(each, "xpos", coarse) for each in (read_inputs(folder, "labelled"), read_gold(folder)))
        heads = [model.coverage(sentence, backoff=False) for sentence in inputs]
        outputs = list(model.order_many(inputs, smoothing=False, rerank=False, gaps=False))
        covered = [all(flags) for flags in heads]
        row(
            name,
            f"{fmean(covered):.1%}",
            f"{fmean(flag for flags in heads for flag in flags):.1%}",
            linearize.evaluate(compress(gold, covered), compress(outputs, covered)).bleu,
            linearize.evaluate(gold, outputs).bleu,
        )


def gaps(data: Path, stride: int) -> None:
    header("treebank", "gap rules", "non-projective sentences", "their BLEU", "Ulam")
    for folder in (data / "de_mixed", data / "cs_mixed"):
        pairs = zip(read_gold(folder), read_inputs(folder, "labelled"), strict=True)
        crossing = [pair for pair in pairs if has_crossing_arcs(pair[0])]
        for allowed in (False, True):
            lists = induce(folder).nbest_many([tree for _, tree in crossing], UPPER_BOUND, rerank=False, gaps=allowed)
            row(
                folder.name,
                "on" if allowed else "off",
                len(crossing),
                *bounds(linearize.evaluate([gold for gold, _ in crossing], lists)),
            )


def sizes(data: Path, stride: int) -> None:
    header("training trees", "sentences covered", "configurations", "BLEU")
    folder = data / "en_ewt"
    for size in (100, 300, 1000, 3000, None):
        result = measure(folder, induce(folder, size) if size else induce(folder), rerank=False)
        row(size or "all", *coverage(result), result.bleu)


def speed(data: Path, stride: int) -> None:
    folder, model = data / "en_ewt", linearize.load()
    trees, inputs = [sentence.words for sentence in read_gold(folder, "train")], read_inputs(folder, "labelled")
    started = perf_counter()
    induce_rules(trees, model._language)
    print(f"\ninduction: {perf_counter() - started:.1f} s")
    del trees  # or the garbage collector walks them during the timings below
    started = perf_counter()
    model.order(inputs[0], engine="grammar")
    print(f"loading the grammar: {perf_counter() - started:.2f} s")
    for rerank in (False, True):
        started = perf_counter()
        texts = [each.text for each in model.order_many(inputs, engine="grammar", rerank=rerank)]
        rate = len(inputs) / (perf_counter() - started)
        bleu = linearize.evaluate(read_gold(folder), texts).bleu
        print(f"bundled, rerank={rerank}: {rate:,.0f} sentences/s, BLEU {bleu:.1f}")
    seconds = []
    for sentence in (each for each in inputs if len(each) == 30):
        started = perf_counter()
        model.nbest(sentence, UPPER_BOUND, engine="grammar")
        seconds.append(perf_counter() - started)
    print(f"1,000-best of {len(seconds)} 30-word sentences: mean {fmean(seconds):.3f} s, longest {max(seconds):.3f} s")


TABLES = {table.__name__: table for table in (parts, languages, tags, gaps, sizes, speed)}


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--stride", default=1, help="In the table of languages, take every so many dev sentences.")
def main(data: Path, tables: tuple[str, ...], stride: int) -> None:
    for name in tables or TABLES:
        TABLES[name](data, stride)


if __name__ == "__main__":
    main()
