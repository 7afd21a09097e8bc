"""Timeout against BLEU for best-first, with the other engines' time against BLEU."""

from collections.abc import Sequence
from functools import partial
from time import perf_counter

from linearize import Linearizer, Sentence
from linearize.core.budget import Budget
from linearize.model.parts import BEST_FIRST
from .data import SETTINGS, Treebank, evenly, task_for
from .results import Results, Values, bleu, bleu_with_interval, timed

TIMEOUTS = (0.0002, 0.0005, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 5, 10, 30, 60)
WIDTHS = {"beam": (1, 4, 16, 32, 128), "tree": (1, 2, 8, 32), "grammar": (1, 8, 64)}
PAPERS_TIMEOUT = 5
LONG_LENGTHS = range(12, 31)  # shorter sentences are soon searched to the end


def anytime(model: Linearizer, sentence: Sentence, timeouts: Sequence[float]) -> list[tuple[str, bool]]:
    """The text, and whether it is a fallback, at each timeout.

    One search serves for all: what it does never depends on its timeout, and reading its result leaves it as it is.
    """
    engine, spent, over, points = model.model[BEST_FIRST], 0.0, False, []
    search = engine.start(task_for(model, sentence, Budget(timeout=timeouts[-1])), 1)
    for timeout in timeouts:
        started = perf_counter()
        over = over or Budget(timeout=max(0, timeout - spent)).started().run(search)
        spent += perf_counter() - started
        best = engine.results(search)[0]
        points.append((" ".join(best.forms(sentence.words)), best.fallback))
    return points


def curve(model: Linearizer, gold: list[Sentence], inputs: list[Sentence], longest: float) -> Values:
    timeouts = [timeout for timeout in TIMEOUTS if timeout <= longest]
    points = list(zip(*(anytime(model, sentence, timeouts) for sentence in inputs), strict=True))
    scores = [bleu_with_interval(gold, [text for text, _ in outputs]) for outputs in points]
    return {
        "sentences": len(gold),
        "seconds": timeouts,
        "BLEU": [score["value"] for score in scores],
        "confidence": [score["confidence"] for score in scores],
        "fallbacks, %": [100 * sum(fallback for _, fallback in outputs) / len(gold) for outputs in points],
    }


def widths(model: Linearizer, gold: list[Sentence], inputs: list[Sentence], engine: str) -> Values:
    model.order(inputs[0], engine=engine)  # unpacks it
    runs = [timed(model.order_many(inputs, engine=engine, beam=width, network=False)) for width in WIDTHS[engine]]
    return {
        "widths": WIDTHS[engine],
        "seconds": [1 / speed for _, speed in runs],
        "BLEU": [bleu(gold, outputs) for outputs, _ in runs],
    }


def measure(results: Results, treebank: Treebank, model: Linearizer, middle: int, long: int) -> None:
    """All of dev up to 30 ms, `middle` sentences up to the paper's timeout, and `long` ones up to a minute."""
    gold = treebank.gold()
    for setting, (_, heads, _) in SETTINGS.items():
        inputs = treebank.inputs(setting)
        results.row("timeouts", setting, partial(curve, model, gold, inputs, 0.03))
        for engine in model.engines:
            if engine == "beam" or (engine in WIDTHS and heads == 1):
                results.row(f"widths of {engine}", setting, partial(widths, model, gold, inputs, engine))
        sample = partial(curve, model, evenly(gold, middle), evenly(inputs, middle), PAPERS_TIMEOUT)
        results.row("timeouts to 5 s", setting, sample)
    for setting in SETTINGS:
        inputs = treebank.inputs(setting)
        fitting = [index for index, sentence in enumerate(inputs) if len(sentence) in LONG_LENGTHS]
        references, sentences = (evenly([each[index] for index in fitting], long) for each in (gold, inputs))
        if sentences:
            results.row("timeouts to a minute", setting, partial(curve, model, references, sentences, 60))
