"""Draws by the grammar and by the network."""

import json
import math
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import linearize
from linearize import InputError, ModelError, Word
from linearize.treebank.scrambling import shuffle
from ..conftest import run
from .test_baselines import chi_square

DRAWS = 2000
DOG = [
    Word("dog", upos="NOUN", xpos="NN", head=0, label="root"),
    Word("the", upos="DET", xpos="DT", head=1, label="det"),
    Word("old", upos="ADJ", xpos="JJ", head=1, label="amod"),
    Word("wet", upos="ADJ", xpos="JJ", head=1, label="amod"),
]


def assert_drawn_by(draws, weights):
    """Rare texts are pooled, which the test needs."""
    total, pooled = sum(weights.values()), Counter()
    names = {text: text if weight / total * len(draws) > 5 else "rare" for text, weight in weights.items()}
    for text, weight in weights.items():
        pooled[names[text]] += weight / total
    assert len(pooled) > 2
    assert chi_square(Counter(names[each.text] for each in draws), pooled) < 4


@pytest.mark.parametrize("options", [{}, {"smoothing": False}, {"smoothing": False, "backoff": False}], ids=str)
@pytest.mark.parametrize("lin", [None, 1])
def test_the_grammar_draws_by_its_probabilities(tiny, options, lin):
    words = [*DOG[:3], replace(DOG[3], lin=lin), Word("very", upos="ADV", head=3, label="advmod")]
    scores = {each.text: each.score for each in tiny.nbest(words, 100, engine="grammar", rerank=False, **options)}
    draws = tiny.sample(words, DRAWS, **options)
    assert_drawn_by(draws, {text: math.exp(score) for text, score in scores.items()})
    assert [each.score for each in draws] == pytest.approx([scores[each.text] for each in draws])


def test_splits_and_gaps_are_drawn_only_together_and_duplicates_count_twice(tiny):
    words = [Word("ran", upos="VERB", head=0, label="root"), *[Word("dog", upos="NOUN", head=1, label="nsubj")] * 2]
    words += [Word("the", upos="DET", head=head, label="det") for head in (2, 3)]
    rules = ["nsubj/NOUN nsubj/NOUN#1 [VERB] nsubj/NOUN#2", "det/DET | [NOUN]", "[NOUN] det/DET"]
    split, closed, after, gap, plain = 0.5 * 0.75, 0.5 * 0.25, 0.5, 0.75, 0.25
    whole = {"the dog": closed, "dog the": after}
    weights = {f"{a} {b} ran": plain * whole[a] * whole[b] for a in whole for b in whole}
    weights |= {f"{a} the ran dog": gap * whole[a] * split for a in whole}
    assert_drawn_by(tiny.sample(words, DRAWS, rules=rules), weights)


@pytest.mark.parametrize(
    "words",
    [["a", "a", "big", "cat"], [Word(choices=["cat", "cats"]), "sat", Word("the", optional=True)]],
    ids=["twins", "choices"],
)
def test_the_network_draws_by_its_probabilities(english, words):
    draws = english.sample(words, DRAWS)
    weights = {each.text: math.exp(each.score) for each in draws}
    assert sum(weights.values()) == pytest.approx(1, abs=0.01)
    assert_drawn_by(draws, weights)
    assert {each.engine for each in draws} == {"network"}


def test_a_draw_is_never_empty(english):
    assert all(each.text for each in english.sample([Word("of", optional=True), Word("an", optional=True)], 200))


@pytest.mark.parametrize("engine", ["beam", "grammar", "random"])
def test_draws_depend_on_the_seed_alone(english, engine):
    words = [Word(word.form) for word in DOG] if engine == "beam" else DOG

    def texts(sentences, count=70, **options):
        lists = english.sample_many(sentences, count, engine=engine, **options)
        return [[each.text for each in draws] for draws in lists]

    (first,) = texts([words], seed=1)
    assert texts([shuffle(words, Random(seed)) for seed in range(4)], seed=1, jobs=2) == [first] * 4
    assert texts([words], 5, seed=1) == [first[:5]]
    assert texts([words], seed=2) != [first]


def test_where_nothing_can_sample(english, tiny):
    with pytest.raises(InputError, match="cannot sample, as word 2 has a head"):
        english.sample([Word("dog"), Word("the", head=1), Word("ran")], 2)
    with pytest.raises(InputError, match="cannot sample, as word 1 has `position`"):
        english.sample([Word("dog", position=1), Word("the")], 2)
    with pytest.raises(InputError, match="only the network"):
        english.sample("dog the", 2, network=False)
    with pytest.raises(ModelError, match="has no network"):
        tiny.sample("dog the", 2)
    with pytest.raises(ValueError, match="the tree engine has no probabilities"):
        tiny.sample(DOG, 2, engine="tree")
    with pytest.raises(ValueError, match="seed must be"):
        tiny.sample(DOG, 2, seed="1")
    with pytest.raises(ValueError, match="either the n best or a sample"):
        linearize.order_file("missing", model=tiny, nbest=2, sample=2)


def test_the_command_writes_draws_as_a_list(english):
    done = run("order", "--sample", 30, "--seed", 3, "--to", "jsonl", input="you Thank\n")
    texts = [each["text"] for each in json.loads(done.stdout)["orderings"]]
    assert texts == [each.text for each in english.sample("Thank you", 30, seed=3)]
    assert len(texts) == 30


def test_a_sample_that_is_overdue_before_its_first_draw_falls_back(english, monkeypatch):
    monkeypatch.setattr("linearize.core.budget.Budget.is_overdue", lambda budget: True)
    monkeypatch.setattr("linearize.engines.grammar.engine.GrammarEngine.draws", lambda *_: iter([None]))
    (drawn,) = english.sample([Word("ran", head=0), Word("dog", head=1)], 2, timeout=0)
    assert drawn.fallback
