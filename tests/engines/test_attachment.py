"""The tree engine on nearly full trees."""

import math
from dataclasses import replace
from itertools import count, permutations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linearize
from linearize import InputError, Word
from linearize.core.sentence import reordered
from linearize.engines.attachment.engine import MAX_UNATTACHED
from linearize.treebank.scrambling import shuffle
from tests.test_promises import assert_faithful, forests

ROWS = [
    "The DET DT 3 det",
    "old ADJ JJ 3 amod",
    "dogs NOUN NNS 5 nsubj",
    "were AUX VBD 5 aux",
    "sleeping VERB VBG 0 root",
    "in ADP IN 8 case",
    "an DET DT 8 det",
    "office NOUN NN 5 obl",
    ". PUNCT . 5 punct",
]
TREE = [
    Word(form, upos=upos, xpos=xpos, head=int(head), label=label)
    for form, upos, xpos, head, label in map(str.split, ROWS)
]
TEXT = " ".join(word.form for word in TREE)


def edited(changes, words=TREE):
    return [replace(word, **changes.get(word.form, {})) for word in words]


NEARLY_FULL = {
    "a loose word": edited({"in": {"head": None}}),
    "a loose subtree": edited({"office": {"head": None}}),
    "no root either": edited({"dogs": {"head": None}, "sleeping": {"head": None, "label": None}}),
    "missing labels": edited({form: {"label": None} for form in ("The", "dogs", "in", "office")}),
    "choices": edited(
        {"were": {"choices": ["was", "were"], "xpos": None}, "office": {"choices": ["offices", "office"], "xpos": None}}
    ),
    "optional words": [
        *edited({"in": {"optional": True}, "an": {"optional": True}}),
        Word("the", upos="DET", xpos="DT", head=5, label="det", optional=True),
        Word("of", upos="ADP", xpos="IN", head=8, label="case", optional=True),
    ],
}


@pytest.mark.parametrize("network", [None, False])
@pytest.mark.parametrize("kind", NEARLY_FULL)
def test_what_is_open_is_settled(english, kind, network):
    best = english.order(shuffle(NEARLY_FULL[kind], Random(0)), network=network)
    assert (best.text, best.engine, best.fallback) == (TEXT, "tree", False)
    assert [(word.head, word.label) for word in best.words] == [(word.head, word.label) for word in TREE]


@pytest.mark.parametrize("kind", [kind for kind in NEARLY_FULL if kind != "optional words"])
def test_the_best_order_has_its_score(english, kind):
    words = NEARLY_FULL[kind]
    assert english.score(words) == pytest.approx(english.order(words).score, abs=0.01)
    assert english.score(reordered(words, range(len(words))[::-1])) < english.score(words)


def test_any_order_that_the_given_arcs_allow_has_a_score(english):
    words = [Word("ran", head=0), Word("dog", head=1), Word("the"), Word("old")]
    for order in permutations(range(len(words))):
        assert english.score(reordered(words, order), engine="tree", network=False) > -math.inf


def test_a_list_has_other_orders_and_other_completions(english):
    forms = ["ran", "runs", "run", "running", "zyx"]
    words = [Word(choices=forms, head=0), Word("He", head=1), Word("home", optional=True)]
    texts = {each.text for each in english.nbest(words, 100, engine="tree")}
    assert len(texts) == len(forms) * (2 + 6)
    assert len(english.nbest(NEARLY_FULL["a loose word"], 50)) == 50


def test_many_unattached_words_go_to_the_beam_unless_the_tree_engine_is_asked_for(english):
    words = edited({form: {"head": None} for form in ("The", "were", "in", ".")})
    assert english.order(words).engine == "beam"
    assert english.order(words, engine="tree").text == TEXT
    for too_unattached in ("ran dog The", [*TREE, *["very"] * (MAX_UNATTACHED + 1)]):
        with pytest.raises(InputError, match="has no head"):
            english.order(too_unattached, engine="tree")


def test_a_position_is_met(english):
    words = edited({"old": {"position": -1}}, NEARLY_FULL["a loose word"])
    assert english.order(words).text.endswith(" old")


def test_a_model_of_the_tree_engine_alone_learns_to_mend(treebank):
    model, sentence = linearize.train(treebank, engine="tree", epochs=30), treebank[0]
    words = [replace(sentence.words[0], head=None), *sentence.words[1:]]
    assert model.order(shuffle(words, Random(0))).text == sentence.text


def test_a_model_without_the_part_uses_its_beam(tiny_path):
    assert linearize.load(tiny_path.with_name("format-1.model")).order(NEARLY_FULL["a loose word"]).engine == "beam"


def test_the_best_so_far_comes_out_whenever_the_time_is_up(english, monkeypatch):
    words, looks, fallbacks = edited({"in": {"head": None}}, NEARLY_FULL["choices"]), count(), set()
    monkeypatch.setattr("linearize.core.budget.clock", lambda: next(looks))
    for timeout in [*range(40), 10**6]:
        best = english.order(words, timeout=timeout)
        assert_faithful(words, best)
        fallbacks.add(best.fallback)
    assert fallbacks == {True, False}


@st.composite
def nearly_full_trees(draw):
    words = [replace(word, position=None, before=None) for word in draw(forests("tree"))]
    random = Random(draw(st.integers(0, 2**32)))
    optional, chosen = (draw(st.sampled_from([0, 0, 0.3, 1])) for _ in range(2))
    unattached = random.sample(range(len(words)), min(draw(st.integers(0, 5)), len(words) - 1))
    for index, word in enumerate(words):
        choices = ["dog", "The", Word("ran", upos="VERB")] if random.random() < chosen else None
        word = replace(word, choices=choices, optional=random.random() < optional)
        words[index] = replace(word, head=None, lin=None) if index in unattached else word
    return words


@settings(max_examples=50)
@given(words=nearly_full_trees(), n=st.sampled_from([1, 4]), seed=st.integers())
def test_the_promises_hold(english, words, n, seed):
    options = {"engine": "tree", "network": len(words) < 9}
    orderings = english.nbest(words, n, **options)
    assert 1 <= len(orderings) <= n
    assert orderings == sorted(orderings, key=lambda each: -each.score)
    for ordering in orderings:
        assert_faithful(words, ordering)
    others = [replace(word, choices=word.choices and word.choices[::-1]) for word in shuffle(words, Random(seed))]
    assert english.nbest(others, n, **options) == orderings
