"""An update of the tree and beam engines must be the gradient of what their searches score.

Scores are linear in the weights. So the gradient must always give the gold order's lead over one alternative,
or for the tree engine over the mean of its alternatives.
"""

from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np
import pytest

from linearize import Word
from linearize.core.budget import Budget
from linearize.core.sentence import reordered
from linearize.core.steps import run_alone
from linearize.encoding._bag import Bag
from linearize.encoding.task import Task
from linearize.engines.beam.engine import BeamEngine
from linearize.engines.tree.engine import TreeEngine
from linearize.scoring._weights import Learner
from linearize.treebank.trees import Gold

BITS = 12
WORDS = [("The", "DET", "DT"), ("dog", "NOUN", "NN"), ("arrived", "VERB", "VBD"), (".", "PUNCT", ".")]


def random_learner(kind, seed, scale):
    learner = Learner(BITS, version=kind.version)
    learner.array[:] = np.random.default_rng(seed).normal(scale=scale, size=len(learner.array))
    return learner


def leads(language, kind, heads, mark, seed, orders):
    """Under a few random weights: the gold order's lead by the gradient, and its lead over each of the orders."""
    words = [Word(form, upos=upos, xpos=xpos, head=head) for (form, upos, xpos), head in zip(WORDS, heads, strict=True)]
    words[0] = replace(words[0], lin=mark)
    # With weights so far below the handicaps, the gold order is furthest behind at its end.
    learner, tags = random_learner(kind, seed, 1e-6), [language.lexicon.tag_index(*word[1:]) for word in WORDS]
    before = learner.array.copy()
    kind(learner, {}).learn(learner, Bag(words, language), Gold(tags, heads, [None] * 4))
    gradient = np.sign(learner.array - before) * np.sqrt(learner.pack_state()["sums"][:, 0])
    assert gradient.any()

    probes = [random_learner(kind, 10 + index, 1) for index in range(4)]

    def scores(order):
        ordered = reordered(words, order)
        task = Task(ordered, Bag(ordered, language), Budget(), {})
        return np.array([run_alone(kind(probe, {}).score(task)) for probe in probes])

    gold = scores(range(4))
    return [gradient @ probe.array for probe in probes], [gold - scores(order) for order in orders]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("heads", [[None] * 4, [2, None, None, None], [2, 3, 0, 3]], ids=str)
def test_the_beam_s_update_is_the_gold_order_s_features_less_an_alternative_s(tiny, heads, seed):
    predicted, found = leads(tiny.model.language, BeamEngine, heads, None, seed, permutations(range(4)))
    assert sum(np.allclose(lead, predicted, atol=0.01) for lead in found) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_s_update_weighs_the_alternatives_by_a_softmax_of_their_handicaps(tiny, seed):
    """The mark leaves "The dog" one order, so only the family above learns."""
    blocks, families = [(0, 1), (2,), (3,)], list(permutations(range(3)))
    orders = [[word for member in family for word in blocks[member]] for family in families]
    odds = np.exp([sum(b != a + 1 for a, b in pairwise((-1, *family))) for family in families])
    predicted, found = leads(tiny.model.language, TreeEngine, [2, 3, 0, 3], -1, seed, orders)
    assert predicted == pytest.approx(odds @ found / odds.sum(), abs=0.05)
