"""Choosing the network's weight, on trials whose outcomes are known."""

from functools import partial
from types import SimpleNamespace

import pytest

from linearize.model.parts import NETWORK
from linearize.training.network.tuning import Trial, tune

CASE = "tree, full tree"


def chosen_weight(needs, **options):
    """Each sentence comes out right from the weight that it needs upwards."""
    network = SimpleNamespace(weightings={})

    def order(needed):
        is_right = CASE in network.weightings and network.weightings[CASE].weight >= needed
        return ["a b c" if is_right else "c b a"], []

    tune({NETWORK: network}, {CASE: [Trial("a b c", partial(order, needed)) for needed in needs]}, **options)
    return network.weightings[CASE].weight if network.weightings else None


@pytest.mark.parametrize(
    ("needs", "weight"),
    [([1] * 10 + [4], 1), ([1] * 10 + [4] * 5, 4), ([0.5] * 10, 0.5), ([4, 9, 9], None)],
    ids=["one lucky sentence", "a clear gain", "a tie", "no more than chance"],
)
def test_a_higher_weight_must_gain_more_than_chance(needs, weight):
    assert chosen_weight(needs) == weight


def test_without_caution_the_best_weight_is_taken():
    assert chosen_weight([1] * 10 + [4], caution=0) == 4
