"""Crossing arcs in the tree engine."""

import math
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

import linearize
from benchmarks.constraints import constrained, is_met, random_order
from linearize import Word
from linearize.core.sentence import reordered
from linearize.encoding._bag import Bag
from linearize.engines.tree.lifting import GivenTree, liftings
from linearize.treebank.scrambling import shuffle
from linearize.treebank.trees import has_crossing_arcs


def tree(forms, heads):
    return [Word(form, upos=form, label=form, head=head) for form, head in zip(forms.split(), heads, strict=True)]


SLIDES = tree("g a b c d e f", [4, 7, 7, 5, 2, 4, 0])  # Wang and Zhang's
EXTRAPOSED, PLAIN = tree("A man came smiling", [2, 3, 0, 2]), tree("A man tall came", [2, 4, 2, 0])


@pytest.fixture(scope="module")
def model():
    return linearize.train([SLIDES, EXTRAPOSED, PLAIN], engine="tree")


@pytest.mark.parametrize("words", [SLIDES, EXTRAPOSED, PLAIN], ids=["slides", "extraposed", "plain"])
def test_a_training_sentence_comes_out_with_its_arcs_and_its_score(model, words):
    for seed in range(3):
        best = model.order(shuffle(words, Random(seed)))
        assert [(word.form, word.head) for word in best.words] == [(word.form, word.head) for word in words]
        assert best.score == pytest.approx(model.score(words), abs=1e-3)


def test_a_list_has_crossing_and_nested_orders_with_their_scores(model):
    found = model.nbest(EXTRAPOSED, 50)
    assert {has_crossing_arcs(each.words) for each in found} == {True, False}
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    assert [each.score for each in found] == pytest.approx([model.score(each.words) for each in found], abs=1e-3)


def test_every_order_has_a_score_and_the_best_is_found(model):
    scores = [model.score(reordered(EXTRAPOSED, order)) for order in permutations(range(4))]
    assert all(map(math.isfinite, scores))
    assert max(scores) == pytest.approx(model.order(EXTRAPOSED).score, abs=1e-3)


@pytest.mark.parametrize("constraint", [{"lin": -1}, {"before": [3]}, {"position": 1}], ids=str)
def test_a_constraint_outweighs_a_lift(model, constraint):
    words = [*EXTRAPOSED[:3], replace(EXTRAPOSED[3], **constraint)]
    for each in model.nbest(words, 50):
        assert each.text.index("smiling") < each.text.index("came" if "before" in constraint else "man")
    assert model.score(words) == -math.inf


def test_words_are_lifted_under_constraints_too(model):
    assert model.order([replace(EXTRAPOSED[0], position=1), *EXTRAPOSED[1:]]).text == "A man came smiling"
    random = Random(0)
    for _ in range(30):
        words = constrained(SLIDES, random_order(SLIDES, random, True), random, (0.1, 0.1, 0.2), at_ends=True)
        for each in model.nbest(words, 5):
            order = [word.input_id for word in each.words]
            assert is_met(words, order)
            assert math.isfinite(model.score(reordered(words, [number - 1 for number in order])))


def test_a_crossing_order_that_meets_its_constraints_has_a_score(model):
    for constraint in ({"lin": 1}, {"position": -1}):
        assert math.isfinite(model.score([*EXTRAPOSED[:3], replace(EXTRAPOSED[3], **constraint)]))


def test_a_model_from_before_lifting_cannot_cross_arcs():
    assert linearize.load(Path(__file__).parents[1] / "data" / "format-1.model").score(EXTRAPOSED) == -math.inf


def test_lifts_are_the_lowest_that_leave_no_arcs_crossing(model):
    random, language = Random(0), model.model.language
    for _ in range(200):
        words = shuffle([Word(str(i), head=i and random.randint(1, i)) for i in range(7)], random)
        given, order = GivenTree(words, Bag(words, language)), range(len(words))
        hosts = given.hosts_in(order)
        assert bool(hosts) == has_crossing_arcs(words)
        assert given.lifted(hosts, order).bag.is_nested()
        for word, host in hosts.items():
            lower = given.heads[word]
            while given.heads[lower] != host:
                lower = given.heads[lower]
            assert not given.lifted(hosts | {word: lower}, order).bag.is_nested()


def test_sets_of_lifts_come_best_first():
    found = list(liftings([(2, 0, 5), (0.5, 0, 6), (-1, 1, 5)]))
    assert found == [{0: 5}, {0: 5, 1: 5}, {0: 6}, {}]
