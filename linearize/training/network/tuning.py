"""Finding, on held-out sentences, the network's weight and its calibration for each engine and kind of input."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise, product
from math import hypot
from random import Random
from typing import NamedTuple

from linearize.completion.keywords.function_words import RELATIVE, class_of
from linearize.completion.keywords.proposer import KEYWORDS
from linearize.core.casing import with_capital
from linearize.core.errors import InputError
from linearize.core.sentence import Sentence, Word
from linearize.core.steps import run_alone
from linearize.core.tuning import Weighting
from linearize.encoding.task import Result
from linearize.english.telegraphic.cutting import telegraphed
from linearize.english.telegraphic.writing import typed_sentences
from linearize.evaluation.report import corpus_bleu
from linearize.jobs.completing import CompleteJob
from linearize.jobs.expanding import EXPANSION, ExpandJob
from linearize.jobs.ordering import OrderJob
from linearize.model.model import Model
from linearize.model.parts import ENGINES, INFLECTOR, INSERTER, NETWORK, PARSER
from linearize.pipeline.prepare import Item
from linearize.pipeline.scorers import case_of
from linearize.scoring.confidence import Calibration, doubts
from linearize.treebank.alternatives import Alternatives
from linearize.treebank.scrambling import Setting, hide, shuffle
from linearize.treebank.trees import Tree

logger = logging.getLogger(__name__)

MAX_HELD_OUT, HELD_OUT_SHARE = 400, 0.05
HELD_OUT_RUN = 20  # neighbouring sentences share their rare words, so they are held out together
CLEAR_GAIN, CAUTION = 1.5, 1  # standard deviations
MIN_CALIBRATED = 50  # sentences
MAX_KEYWORD_LENGTH = 20
BAG, LABELLED = Setting(0, 0), Setting(1, 1, 1)
TREES = LABELLED, Setting(1, 1), Setting(1, 0.9, 1), Setting(1, 1, 1, choices=1)
PARTIAL = Setting(1, 0), Setting(0.5, 0.5), Setting(0, 0, choices=1), Setting(0.5, 0.5, choices=1)
SETTINGS = {"auto": (BAG, *PARTIAL, *TREES), "beam": TREES[:2], "best-first": (BAG,), "grammar": (LABELLED,)}
CANDIDATES = {
    "beam": [Weighting(weight, 32, 8 + 2 * weight) for weight in (0.5, 1, 2, 4)],
    "tree": [Weighting(weight, 8, 8) for weight in (0.5, 1, 2, 4)],
    "best-first": [Weighting(weight, 8) for weight in (0.1, 0.5)],
    "grammar": [Weighting(weight, 8) for weight in (1.5, 6)],
    KEYWORDS: [Weighting(bonus, 16, 8) for bonus in (0.1, 0.5, 1)],
}
UNCALIBRATED = Calibration(0, 0, [0] * len(doubts(Result(0, []))))

Outputs = tuple[list[str], list[Result]]  # texts and their results, best first


class Trial(NamedTuple):
    reference: str
    order: Callable[[], Outputs]  # with the weighting that the network has at the time


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Split the sentences into those to train on and evenly spread runs of held-out ones."""
    period = max(round(HELD_OUT_RUN / HELD_OUT_SHARE), len(sentences) * HELD_OUT_RUN // MAX_HELD_OUT)
    run = min(HELD_OUT_RUN, int(HELD_OUT_SHARE * len(sentences)))
    kept = [sentence for index, sentence in enumerate(sentences) if index % period >= run]
    return kept, [sentence for index, sentence in enumerate(sentences) if index % period < run]


def list_trials(model: Model, held_out: Sequence[Tree], trees: Sequence[Tree], seed: int) -> dict[str, list[Trial]]:
    """Shuffled inputs, by the case that the model takes them as. The training `trees` supply the choices."""
    random, alternatives, trials = Random(seed), Alternatives(trees), defaultdict(list)
    engines = [name for name in SETTINGS if name == "auto" or ENGINES[name] in model]
    for engine, settings in [(name, SETTINGS[name]) for name in engines] if PARSER in model else [("auto", [BAG])]:
        job = OrderJob(model, {"engine": engine})
        for setting, tree in product(settings, held_out):
            words = hide(alternatives.with_choices(tree, setting.choices, random), setting, random)
            item = job.prepare(Sentence(shuffle(words, random)))
            with suppress(InputError):  # None of the model's engines may take such input.
                orderer, task = run_alone(job.begin(item))
                trials[case_of(orderer.name, task.bag)].append(Trial(Sentence(tree).text, partial(order, job, item)))
    if INSERTER in model and model[NETWORK].vocabulary.classes:
        for tree in held_out:
            keywords = [Word(word.form) for word in tree if class_of(word, False) in (None, RELATIVE)]
            if keywords and len(tree) <= MAX_KEYWORD_LENGTH:
                trials[KEYWORDS].append(Trial(Sentence(tree).text, partial(complete, model, shuffle(keywords, random))))
    return trials


def calibrate_expansion(model: Model, held_out: Sequence[Tree]) -> None:
    """For an English model, on the sentences that keep their tense and mood when they are made telegraphic."""
    if INFLECTOR in model and model[INFLECTOR].is_english and model[NETWORK].vocabulary.insertable:
        job, lines = ExpandJob(model), ((tree, telegraphed(tree, model.forms)) for tree in held_out)
        trials = [Trial(Sentence(tree).text, partial(expand, job, line)) for tree, line in lines if line]
        calibrate(model, EXPANSION, trials)


def expand(job: ExpandJob, line: str) -> Outputs:
    item = job.prepare(Sentence(line))
    assert item.split
    readings = run_alone(job.readings(item, [*chain(*typed_sentences(item.split))]))
    texts = [with_capital(" ".join(token.seen for token in each.tokens)) for each in readings]
    return texts, [each.result for each in readings]


def order(job: OrderJob, item: Item) -> Outputs:
    _, task, search = run_alone(job.search(item, 1))
    results = run_alone(search)
    return [" ".join(result.forms(task.words)) for result in results], results


def complete(model: Model, keywords: Sequence[Word]) -> Outputs:
    """Only the network's search has results to give."""
    job = CompleteJob(model, {}, 1, OrderJob)
    results, offered = run_alone(job.keywords.search(keywords, [0] * len(keywords), job.budget, 1))
    texts = [" ".join(model[INFLECTOR].with_first_capital(result.forms(offered))) for result in results]
    return texts, results


def tune(
    model: Model,
    trials: Mapping[str, Sequence[Trial]],
    candidates: Mapping[str, Sequence[Weighting]] = CANDIDATES,
    caution: float = CAUTION,
) -> None:
    """Give the model's network a weighting for each case in which it helps, and calibrate it there.

    The candidates are listed by case, or else by engine. On few sentences a high weight may win by chance and then do
    harm, so the lowest is taken that comes within `caution` standard deviations of the best.
    """
    weightings = model[NETWORK].weightings
    for case, tried in trials.items():
        references, outputs = [trial.reference for trial in tried], {}
        weightings.pop(case, None)
        plain = best_texts(tried)
        for candidate in candidates.get(case) or candidates[case.partition(",")[0]]:
            weightings[case] = candidate
            outputs[candidate] = best_texts(tried)
        best = max(outputs.values(), key=lambda texts: sum(map(count_right_pairs, references, texts)))
        close = [each for each in outputs if not is_gain(references, outputs[each], best, caution)]
        chosen = weightings[case] = min(close)
        if is_gain(references, plain, best, CLEAR_GAIN):
            change = f"from {corpus_bleu(references, plain):.1f} to {corpus_bleu(references, outputs[chosen]):.1f}"
            logger.info(f"network ({case}): weight {chosen.weight}; held-out BLEU goes {change}")
            calibrate(model, case, tried)
        else:
            del weightings[case]
            logger.info(f"network ({case}): no weight, as it does not help on {len(tried)} held-out sentences")
    if not weightings:
        logger.warning("the network helps with no input, so it will not be used; give more --text")


def calibrate(model: Model, case: str, trials: Sequence[Trial]) -> None:
    """With too few sentences, there is no confidence."""
    if len(trials) >= MIN_CALIBRATED:
        calibrations = model[NETWORK].calibrations
        calibrations[case] = UNCALIBRATED  # Searches hand on their rivals only if there is a calibration.
        found = [(trial.reference, *trial.order()) for trial in trials]
        lists = ((results, texts.index(right) if right in texts else None) for right, texts, results in found)
        calibrations[case] = Calibration.fit(lists)


def best_texts(trials: Sequence[Trial]) -> list[str]:
    return [trial.order()[0][0] for trial in trials]


def count_right_pairs(reference: str, output: str) -> int:
    return (Counter(pairwise(reference.split())) & Counter(pairwise(output.split()))).total()


def is_gain(references: Sequence[str], before: Sequence[str], after: Sequence[str], deviations: float) -> bool:
    """Whether the gain in correct bigrams exceeds so many standard deviations of what chance would give."""
    triples = zip(references, before, after, strict=True)
    gains = [count_right_pairs(text, new) - count_right_pairs(text, old) for text, old, new in triples]
    return sum(gains) > deviations * hypot(*gains)
