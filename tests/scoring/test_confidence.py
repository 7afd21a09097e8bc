"""The probability that an order is right."""

import json
import math
from random import Random

import pytest

from linearize import Word
from linearize.encoding.task import Result
from linearize.scoring.confidence import Calibration
from tests.conftest import run


def test_a_fit_finds_the_true_probabilities():
    random, truth, lists = Random(0), Calibration(0.5, 1, [-3, 0, 1, 0, 0, 0, 1, 0]), []
    for _ in range(2000):
        order, logprob = list(range(random.randint(2, 30))), random.choice([None, -random.uniform(0, 20)])
        results = [Result(-gap, order, logprob=logprob) for gap in (0, *sorted(random.sample(range(1, 12), 3)))]
        shares = truth.confidences(results)
        lists.append((results, *random.choices([0, 1, 2, 3, None], [*shares, 1 - sum(shares)])))
    fitted = Calibration.fit(lists)
    errors = [abs(fitted.confidences(results)[0] - truth.confidences(results)[0]) for results, _ in lists]
    assert sum(errors) / len(errors) < 0.03


def test_it_is_high_where_one_order_is_plainly_right(english):
    plain, open_ = (english.order(text).confidence for text in (". you Thank", "Kim Lee Sam , and met . Max"))
    assert 1 >= plain > 0.9
    assert 0 < open_ < 0.5


@pytest.mark.parametrize("words", ["cat The the saw dog .", [Word("cars", head=0), Word("big", head=1), "red"]])
def test_the_orders_of_a_list_share_one_probability(english, words):
    confidences = [each.confidence for each in english.nbest(words, 5)]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < math.fsum(confidences) <= 1
    assert english.order(words).confidence == pytest.approx(confidences[0], abs=0.05)


def test_there_is_none_without_the_network(english, tiny):
    assert english.order("dog The ran", network=False).confidence is None
    assert tiny.order("dog The ran").confidence is None


@pytest.mark.parametrize("words", ["cat The the saw dog .", [Word("cars", head=0), Word("big", head=1), "red"]])
def test_there_is_none_from_a_search_without_rivals(english, words):
    assert english.order(words, beam=1).confidence is None
    assert english.order(words, beam=2).confidence > 0


def test_json_lines_have_it(english):
    line = json.loads(run("order", "--to", "jsonl", input="dog The ran").stdout)
    assert line["orderings"][0]["confidence"] == pytest.approx(english.order("dog The ran").confidence, abs=1e-3)
