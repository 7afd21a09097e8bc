"""The input's order as evidence."""

from itertools import combinations

import pytest

from linearize import Word
from linearize.core.errors import OptionError
from linearize.core.sentence import reordered
from tests.conftest import run

LIST = [
    Word("Kim", upos="PROPN", head=0, label="root"),
    Word(",", head=3, label="punct"),
    Word("Max", upos="PROPN", head=1, label="conj"),
    Word(",", head=5, label="punct"),
    Word("Lee", upos="PROPN", head=1, label="conj"),
    Word("and", head=7, label="cc"),
    Word("Sam", upos="PROPN", head=1, label="conj"),
]
TREE = [
    Word("big", head=3, label="amod"),
    Word("the", head=3, label="det"),
    Word("dog", head=4, label="nsubj"),
    Word("barks", head=0, label="root"),
]


@pytest.mark.parametrize("engine", ["tree", "beam", "best-first", "grammar"])
@pytest.mark.parametrize("network", [None, False])
def test_what_nothing_else_tells_apart_stays_in_turn(english, engine, network):
    for order in range(7), [0, 3, 4, 1, 2, 5, 6]:
        words = reordered(LIST, order)
        found = english.order(words, hint=True, engine=engine, network=network)
        assert found.text == " ".join(word.form for word in words)


@pytest.mark.parametrize("engine", ["tree", "beam", "best-first", "grammar"])
def test_a_word_moves_where_that_is_clearly_better(english, engine):
    assert english.order(TREE, hint=True, engine=engine).text == "the big dog barks"


@pytest.mark.parametrize(
    ("engine", "words"),
    [
        ("tree", TREE),
        ("grammar", TREE),
        ("beam", [Word("dogs"), Word("often", optional=True), Word(choices=["barks", "bark"]), Word("loudly")]),
    ],
)
def test_each_inverted_pair_costs_the_same(english, engine, words):
    options = {"engine": engine, "network": False, "gaps": False}
    plain = {each.text: each.score for each in english.nbest(words, 100, **options)}
    hinted, cost = english.nbest(words, 6, hint=True, **options), getattr(english.model.tuning, f"hint_{engine}")
    pairs = [sum(a.input_id > b.input_id for a, b in combinations(each.words, 2)) for each in hinted]
    assert len(set(pairs)) > 1
    assert [plain[each.text] - each.score for each in hinted] == pytest.approx([cost * n for n in pairs], abs=0.01)


def test_it_reaches_a_tree_with_loose_and_optional_words(english):
    for order in range(7), [0, 3, 4, 1, 2, 5, 6]:
        words = [*reordered(LIST, order), Word("of", head=1, label="case", optional=True), Word(".")]
        found = english.order(words, hint=True)
        assert (found.engine, found.text.replace("of ", "")) == (
            "tree",
            " ".join(w.form for w in words if not w.optional),
        )


def test_constraints_outweigh_it(english):
    words = [Word("The"), Word("dog"), Word("barks", position=1)]
    assert english.order(words, hint=True).text == "barks The dog"


def test_a_crossing_arc_that_was_typed_is_tried(english):
    heads = {"A": 2, "man": 3, "came": 0, "yesterday": 3, "with": 6, "flowers": 2}
    words = [Word(form, head=head) for form, head in heads.items()]
    assert " ".join(heads) in [each.text for each in english.nbest(words, 3, hint=True)]


@pytest.mark.parametrize("network", [None, False])
def test_keywords_keep_their_roles(english, network):
    for first, second in ("Kim", "Lee"), ("Lee", "Kim"):
        text = english.order(f"{first} saw {second}", hint=True, complete=True, network=network).text
        assert text.index(first) < text.index("saw") < text.index(second)


def test_a_search_that_runs_out_of_time_leaves_the_order(english):
    text = " ".join(f"w{index}" for index in range(300))
    found = english.order(text, hint=True, timeout=1e-4)
    assert (found.text, found.fallback) == (text, True)


def test_the_flag(english):
    assert run("order", "--hint", input="Kim saw Lee .\nLee saw Kim .").stdout == "Kim saw Lee .\nLee saw Kim .\n"
    with pytest.raises(OptionError, match="hint"):
        english.sample("a b", 2, hint=True)
