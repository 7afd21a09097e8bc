"""Two searches for a sentence of keywords: the network's, and the linear one for a model without such a network.

Both give results with an index past the keywords for each added word, and the list that those indices are into.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from linearize.core._word import MAX_WORDS
from linearize.core.budget import OutOfTime, Steps
from linearize.core.sentence import Word
from linearize.core.tuning import Weighting
from linearize.encoding.task import Result, Task
from linearize.engines.beam.engine import BeamEngine
from linearize.scoring._hint import Inversions
from linearize.scoring._incremental import IncrementalScorer
from linearize.scoring._weights import Weights
from linearize.scoring.network._insertion import InsertionSearch
from linearize.scoring.network.scorer import NetworkScorer
from ._bias import Bias
from .inserter import Inserter
from .inventory import FINAL_MARK

INSERTED_PER_WORD, MIN_INSERTED = 2, 6  # These limit the words that the network inserts.

Found = tuple[list[Result], Sequence[Word]]


def insert(
    task: Task,
    costs: Sequence[float],
    bonuses: Mapping[str, float],
    network: NetworkScorer,
    weighting: Weighting,
    count: int,
) -> Steps[Found]:
    """The network orders the keywords, and inserts those of its insertable words that have a bonus.

    `costs` has one for each keyword, should it take another form than its own.
    """
    words, forms, vocabulary = task.words, task.bag.forms(), network.vocabulary
    classes = [name for name, members in vocabulary.classes.items() if not bonuses.keys().isdisjoint(members)]
    decoder = network.incremental_scorer(task, 1, classes)
    offered = [vocabulary.insertable[index] for index in decoder.items.offered]
    biases = [-costs[index] * (choice > 0) for index, choice, _ in forms]
    biases += [bonuses.get(form, -math.inf) for form in offered]
    search = InsertionSearch(
        decoder,
        np.array([[biases], [biases]], np.float32),
        width=max(weighting.width, 2 * count),
        threshold=weighting.threshold if count == 1 else math.inf,
        most_inserted=min(MIN_INSERTED + INSERTED_PER_WORD * len(words), MAX_WORDS - len(words)),
        inversions=task.hint and Inversions(task.bag, task.hint),
    )
    if not (yield from task.budget.spend(search)):
        return [], words
    moves = [(index, choice) for index, choice, _ in forms] + [(len(words) + at, 0) for at in range(len(offered))]
    results = [
        Result(score, [moves[move][0] for move in path], [moves[move][1] for move in path], logprob=logprob)
        for score, logprob, path in search.results()
    ]
    return results, [*words, *map(Word, offered)]


class BiasedBeam(BeamEngine):
    def __init__(self, weights: Weights, bias: Bias) -> None:
        super().__init__(weights, {})
        self.bias = bias

    def incrementals(self, task: Task) -> list[IncrementalScorer]:
        return [self.bias, *super().incrementals(task)]


def select(task: Task, costs: Sequence[float], inserter: Inserter, count: int) -> Steps[Found]:
    """The beam engine searches the keywords together with the inventory, which the task has as optional words.

    There are no results if time runs out, since a search that finishes greedily adds words at random.
    """
    forms, tuning, kind = task.bag.forms(), task.tuning, inserter.inventory.kind
    bonus = sum(tuning.keyword_add_bonus * each.weight for each in task.scorers) - tuning.keyword_add_cost
    amounts = [bonus if index >= len(costs) else -costs[index] * (choice > 0) for index, choice, _ in forms]
    finals = [index >= len(costs) and kind(task.words[index].form) == FINAL_MARK for index, _, _ in forms]
    try:
        results = yield from BiasedBeam(inserter.weights, Bias(amounts, finals)).search(task, count)
    except OutOfTime:
        results = []
    return [each for each in results if not each.fallback], task.words
