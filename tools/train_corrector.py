"""Train the bundled model's corrector on the text in DATA, and write it to PART.

The text is what the engines and the n-gram models never saw. Each sentence is left right, or gets a word moved at
random, or a learner's mistake.
"""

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
from linearize.correction.corrector import Corrector, Swap
from linearize.correction.window import TextWindow, shortlist, swapped
from linearize.model.model import Model
from linearize.scoring._classifier import rank
from linearize.scoring._weights import Learner, Weights
from linearize.storage.model_folder import write_part
from linearize.training.recipe import read_text

SHARES = {"everyday": 40, "blogs": 12, "forums": 14, "fiction": 8, "talk": 4, "guides": 6, "short": 8, "wikipedia": 8}
LENGTHS = range(3, 26)
RANDOM_MOVE, LEARNERS, LONG_RUN = 0.2, 0.35, 0.08  # The rules find no mistake to make in half of their share.
BITS, RATE, DROPOUT = 17, 0.03, 0.15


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
@click.option("--sentences", type=click.IntRange(100), default=120_000)
def main(data: Path, part: Path, sentences: int) -> None:
    model, random, learner = linearize.load().model, Random(0), Learner(BITS, DROPOUT)
    for forms in tqdm(sample(data, sentences, random), disable=None):
        learn(forms, with_mistake(forms, model, random), model, learner)
    corrector = Corrector(Weights.quantize(learner.averaged()))
    write_part(part, corrector.name, corrector.pack(), {corrector.name: {"sentences": sentences, "text": [*SHARES]}})


if __name__ == "__main__":
    main()
