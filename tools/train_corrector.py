"""Train the bundled model's corrector on the text in DATA, and write it to PART.

The text is what the engines and the n-gram models never saw. Each sentence is left right, or gets a word moved at
random, or a learner's mistake.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
from learner_errors import draw_mistake
from tqdm import tqdm

import linearize
from linearize import Word
from linearize.core.budget import Budget
from linearize.core.steps import run_alone
from linearize.correction.capitals import without_opening_capital
from linearize.correction.corrector import Corrector
from linearize.correction.window import TextWindow, shortlist, swapped
from linearize.model.model import Model
from linearize.scoring._classifier import rank
from linearize.scoring._weights import Learner, Weights
from linearize.storage.model_folder import write_part
from linearize.training.recipe import read_text

SHARES = {"everyday": 40, "blogs": 12, "forums": 14, "fiction": 8, "talk": 4, "guides": 6, "short": 8, "wikipedia": 8}
LENGTHS = range(3, 26)
RIGHT, RANDOM_MOVE = 0.28, 0.09  # shares of the sentences; the rules make a mistake in a fifth of the others
LONG_RUN = 0.08  # the share of the random moves that take two words
BITS, RATE, DROPOUT = 17, 0.03, 0.15


def sample(data: Path, count: int, random: Random) -> list[list[str]]:
    lines = []
    for name, share in SHARES.items():
        text = read_text([data / "en_text_large" / f"{name}.txt.gz"], None)
        lines += random.sample([line for line in text if line.count(" ") + 1 in LENGTHS], count * share // 100)
    return [line.split() for line in random.sample(lines, len(lines))]


def with_random_move(forms: list[str], random: Random) -> list[str]:
    size = 1 + (random.random() < LONG_RUN)
    start, goal = random.sample(range(len(forms) - size + 1), 2)
    return swapped(forms, (goal, start, start + size) if goal < start else (start, start + size, goal + size))


def with_learners_mistake(forms: list[str], model: Model, random: Random) -> list[str] | None:
    if not (swap := draw_mistake(model.analyse([*map(Word, forms)]), random)):
        return None
    if not swap[0]:
        forms = [forms[0] if model.language.is_name(forms[0].lower()) else forms[0].lower(), *forms[1:]]
        forms[swap[1]] = forms[swap[1]].capitalize()
    return swapped(forms, swap)


def pairs(sentences: list[list[str]], model: Model, random: Random) -> Iterator[tuple[list[str], list[str]]]:
    """Right sentences, each with what the corrector is given for it. Those in which no rule errs are passed over."""
    for forms in tqdm(sentences, disable=None):
        if (draw := random.random()) < RIGHT + RANDOM_MOVE:
            yield forms, forms if draw < RIGHT else with_random_move(forms, random)
        elif given := with_learners_mistake(forms, model, random):
            yield forms, given


def learn(right: list[str], given: list[str], model: Model, learner: Learner) -> None:
    """In each stage that has the right sentence among its candidates."""
    order, small, wanted = [*range(len(given))], [form.lower() for form in given], [form.lower() for form in right]
    window = TextWindow(model, without_opening_capital([*map(Word, given)], model), Budget())
    found, kinds = run_alone(window.candidates(order, 0, len(order))), window.kinds(order)
    best = shortlist(found, window.odds(found, kinds, learner))
    for each in filter(None, [found, best and run_alone(window.with_network(order, best))]):
        if wanted in (texts := [small, *(swapped(small, move.swap) for move in each)]):
            learner.tick()
            rank(learner, *window.choice(each, kinds), texts.index(wanted), RATE)


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("part", type=Path)
@click.option("--sentences", type=click.IntRange(100), default=170_000)
def main(data: Path, part: Path, sentences: int) -> None:
    model, random, learner = linearize.load().model, Random(0), Learner(BITS, DROPOUT)
    for right, given in pairs(sample(data, sentences, random), model, random):
        learn(right, given, model, learner)
    corrector = Corrector(Weights.quantize(learner.averaged()))
    write_part(part, corrector.name, corrector.pack(), {corrector.name: {"sentences": sentences, "text": [*SHARES]}})


if __name__ == "__main__":
    main()
