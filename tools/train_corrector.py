"""Train the bundled model's corrector on the text in DATA, and write it to PART.

The text is what the engines and the n-gram models never saw. Each sentence is left right, or gets a word moved at
random, or a learner's mistake.
"""

import logging
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
from learner_errors import draw_mistake

import linearize
from linearize import Word
from linearize.core.budget import Budget
from linearize.core.steps import run_alone
from linearize.correction.capitals import without_opening_capital
from linearize.correction.corrector import Corrector, Kinds, Swap
from linearize.correction.window import SECOND, Candidate, TextWindow, shortlist, stage_of, swapped
from linearize.model.model import Model
from linearize.scoring._classifier import rank
from linearize.scoring._weights import Learner, Weights
from linearize.storage.model_folder import write_part
from linearize.training.recipe import read_text

SHARES = {"everyday": 40, "blogs": 12, "forums": 14, "fiction": 8, "talk": 4, "guides": 6, "short": 8, "wikipedia": 8}
LENGTHS = range(3, 26)
RANDOM_MOVE, LEARNERS, LONG_RUN = 0.2, 0.5, 0.1  # The rules find no mistake to make in half of their share.
BITS, EPOCHS, DROPOUT = 17, 2, 0.15


class Example(NamedTuple):
    features: list[bytes]  # of staying, and of each move
    stage: str
    leads: list[float]
    right: int


def sample(data: Path, count: int, random: Random) -> list[list[str]]:
    lines = []
    for name, share in SHARES.items():
        text = read_text([data / "en_text_large" / f"{name}.txt.gz"], None)
        lines += random.sample([line for line in text if line.count(" ") + 1 in LENGTHS], count * share // 100)
    return [line.split() for line in random.sample(lines, len(lines))]


def with_mistake(forms: list[str], model: Model, random: Random) -> list[str]:
    if (draw := random.random()) < RANDOM_MOVE:
        size = 1 + (random.random() < LONG_RUN)
        start, goal = random.sample(range(len(forms) - size + 1), 2)
        swap: Swap | None = (goal, start, start + size) if goal < start else (start, start + size, goal + size)
    else:
        swap = draw_mistake(model.analyse([*map(Word, forms)]), random) if draw < RANDOM_MOVE + LEARNERS else None
        if swap and not swap[0]:
            forms = [forms[0] if model.language.is_name(forms[0].lower()) else forms[0].lower(), *forms[1:]]
            forms[swap[1]] = forms[swap[1]].capitalize()
    return swapped(forms, swap) if swap else forms


def examples(right: list[str], given: list[str], model: Model, learner: Learner) -> Iterator[Example]:
    """One for each stage that has the right sentence among its candidates."""
    words, order = without_opening_capital([*map(Word, given)], model), [*range(len(given))]
    window, wanted = TextWindow(model, words, Budget()), [form.lower() for form in right]
    found, kinds = run_alone(window.candidates(order, 0, len(order))), window.kinds(order)
    yield from example(window, kinds, found, [form.lower() for form in given], wanted)
    if found := shortlist(found, window.odds(found, kinds, learner)):
        found = run_alone(window.with_network(order, found))
        yield from example(window, kinds, found, [form.lower() for form in given], wanted)


def example(
    window: TextWindow, kinds: Kinds, found: list[Candidate], given: list[str], right: list[str]
) -> list[Example]:
    texts = [given, *(swapped(given, each.swap) for each in found)]
    if not found or right not in texts:
        return []
    features = [b"", *(kinds.of(*each) for each in found)]
    return [Example(features, stage_of(found), [0, *map(window.lead, found)], texts.index(right))]


def learn(learner: Learner, each: Example) -> None:
    learner.tick()
    rank(learner, *each)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
@click.option("--sentences", type=click.IntRange(100), default=160_000)
def main(data: Path, part: Path, sentences: int) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    model, random, learner, seen = linearize.load().model, Random(0), Learner(BITS, DROPOUT), list[Example]()
    for forms in sample(data, sentences, random):
        for each in examples(forms, with_mistake(forms, model, random), model, learner):
            learn(learner, each)
            seen += [each] * (each.stage == SECOND)
    for _ in range(EPOCHS - 1):
        for each in random.sample(seen, len(seen)):
            learn(learner, each)
    corrector = Corrector(Weights.quantize(learner.averaged()))
    write_part(part, corrector.name, corrector.pack(), {corrector.name: {"sentences": sentences, "text": [*SHARES]}})


if __name__ == "__main__":
    main()
