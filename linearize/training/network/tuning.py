"""Finding the network's weight for each engine on held-out sentences."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from random import Random

from linearize.core.budget import Budget
from linearize.core.sentence import Sentence
from linearize.core.steps import run_alone
from linearize.core.tuning import Weighting
from linearize.encoding._bag import Bag
from linearize.encoding.task import Task
from linearize.engines.base import Engine
from linearize.evaluation.report import corpus_bleu
from linearize.language._language import Language
from linearize.pipeline.scorers import discounted
from linearize.scoring.network.scorer import NetworkScorer
from linearize.treebank.scrambling import Setting, hide, shuffle

logger = logging.getLogger(__name__)

MAX_HELD_OUT, HELD_OUT_SHARE = 400, 0.05
HELD_OUT_RUN = 20  # neighbouring sentences share their rare words, so they are held out together
MAX_TRIED = 1000  # sentences
BAG, LABELLED = Setting(0, 0), Setting(1, 1, 1)
# For each engine, the input setting to tune on and the candidate weightings.
TRIALS = {
    "beam": (BAG, [Weighting(weight, 32, 8 + 2 * weight) for weight in (0.5, 1, 2, 4)]),
    "tree": (LABELLED, [Weighting(weight, 8, 8) for weight in (0.5, 1, 2, 4)]),
    "best-first": (BAG, [Weighting(weight, 8) for weight in (0.1, 0.5)]),
    "grammar": (LABELLED, [Weighting(weight, 8) for weight in (1.5, 6)]),
}


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Split the sentences into those to train on and evenly spread runs of held-out ones."""
    period = max(round(HELD_OUT_RUN / HELD_OUT_SHARE), len(sentences) * HELD_OUT_RUN // MAX_HELD_OUT)
    run = min(HELD_OUT_RUN, int(HELD_OUT_SHARE * len(sentences)))
    kept = [sentence for index, sentence in enumerate(sentences) if index % period >= run]
    return kept, [sentence for index, sentence in enumerate(sentences) if index % period < run]


def tune(
    network: NetworkScorer, engines: Sequence[Engine], language: Language, held_out: Sequence[Sentence], seed: int
) -> dict[str, Weighting]:
    """The best weighting of the network for each engine that it helps."""
    random, tunings = Random(seed), {}
    sentences = random.sample(held_out, min(len(held_out), MAX_TRIED))
    references = [sentence.text for sentence in sentences]
    for engine in engines:
        setting, candidates = TRIALS[engine.name]
        inputs = [shuffle(hide(sentence.words, setting, random), random) for sentence in sentences]
        tasks = [Task(words, Bag(words, language), Budget(), {}) for words in inputs]
        plain = order_all(engine, tasks)
        outputs = {
            each: order_all(engine, [with_network(task, network, each) for task in tasks]) for each in candidates
        }
        best = max(candidates, key=lambda each: sum(map(count_right_pairs, references, outputs[each])))
        if is_clear_gain(references, plain, outputs[best]):
            tunings[engine.name] = best
            change = f"from {corpus_bleu(references, plain):.1f} to {corpus_bleu(references, outputs[best]):.1f}"
            logger.info(f"network: weight {best.weight} for the {engine.name} engine; held-out BLEU goes {change}")
        else:
            cause = f"it does not help on {len(sentences)} held-out sentences"
            logger.warning(f"network: no weight for the {engine.name} engine, as {cause}; give more --text")
    return tunings


def order_all(engine: Engine, tasks: Sequence[Task]) -> list[str]:
    return [" ".join(run_alone(engine.order(task, 1))[0].forms(task.words)) for task in tasks]


def with_network(task: Task, network: NetworkScorer, weighting: Weighting) -> Task:
    return task._replace(scorers=[discounted(network, weighting, task.bag, task.tuning)])


def count_right_pairs(reference: str, output: str) -> int:
    return (Counter(pairwise(reference.split())) & Counter(pairwise(output.split()))).total()


def is_clear_gain(references: Sequence[str], before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the gain in correct bigrams exceeds one standard deviation of what chance would give."""
    triples = zip(references, before, after, strict=True)
    gains = [count_right_pairs(text, new) - count_right_pairs(text, old) for text, old, new in triples]
    return sum(gains) > hypot(*gains)
