"""The tree and beam engines against brute force over every order."""

import math
from dataclasses import replace
from itertools import permutations

import pytest

from linearize import Word
from linearize.encoding._bag import Bag


def reorder(words, order):
    new_id = {None: None, 0: 0} | {old + 1: new for new, old in enumerate(order, 1)}
    return [replace(words[old], head=new_id[words[old].head]) for old in order]


def is_nested(model, words):
    return Bag(words, model.model.language).is_nested()


def brute_force(model, words, crossing=False, **options):
    """Each text that the engine allows, by default without crossing arcs, with its best score."""
    scores = {}
    for order in permutations(range(len(words))):
        if not (crossing or is_nested(model, reorder(words, order))):
            continue
        text, score = " ".join(words[i].form for i in order), model.score(reorder(words, order), **options)
        if score > scores.get(text, -math.inf):
            scores[text] = score
    return scores


def tree(forms, heads):
    return [Word(form, head=head) for form, head in zip(forms.split(), heads, strict=True)]


TREES = [
    tree("Hello", [0]),
    tree("The old dog saw us .", [3, 3, 4, 0, 4, 4]),
    tree("very very good , , man", [3, 3, 6, 6, 6, 0]),
    tree("the cat saw the cat", [2, 3, 0, 5, 3]),
    tree("I want to go home", [2, None, 4, 2, 4]),
]
PARTIAL = [
    tree("that is the thing .", [None] * 5),
    tree("the the dog saw cat", [None] * 5),
    tree("The dog saw a cat .", [2, None, None, 5, 3, None]),
    tree("in the old house today", [4, 4, None, None, None]),
]


@pytest.mark.parametrize(
    ("engine", "words"), [("tree", each) for each in TREES] + [("beam", each) for each in TREES + PARTIAL]
)
def test_a_long_enough_list_has_every_order_with_its_score(english, engine, words):
    expected = brute_force(english, words, engine=engine)
    found = [each for each in english.nbest(words, 2000, engine=engine) if is_nested(english, each.words)]
    assert {each.text: each.score for each in found} == pytest.approx(expected, abs=2e-3)
    assert english.order(words, engine=engine, beam=500).text == max(expected, key=expected.get)


@pytest.mark.parametrize("words", [TREES[1], PARTIAL[2]])
def test_best_first_scores_its_own_order_as_it_found_it(english, words):
    best = english.order(words, engine="best-first")
    ordered = reorder(words, [word.input_id - 1 for word in best.words])
    assert english.score(ordered, engine="best-first") == pytest.approx(best.score, abs=1e-3)
    assert english.score(reorder(ordered, range(len(words))[::-1]), engine="best-first") < best.score


@pytest.mark.parametrize("engine", ["beam", "best-first"])
def test_crossing_arcs_score_minus_infinity(english, engine):
    assert english.score(tree("A man came smiling", [2, 3, 0, 2]), engine=engine) == -math.inf


def test_best_first_scores_an_order_too_long_to_search(english):
    assert math.isfinite(english.score("the big dog , and " * 20, engine="best-first"))
