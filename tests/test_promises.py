"""The four promises, on random partial forests with constraints drawn from random orders."""

from dataclasses import replace
from itertools import count
from random import Random
from time import perf_counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linearize
from benchmarks.constraints import constrained, is_met, random_order
from linearize import Sentence, Word
from linearize.encoding._bag import Bag
from linearize.treebank.scrambling import shuffle

FORMS = ["the", "the", "The", "dog", "dogs", "ran", ",", ".", "of", "zyx", "New York", "é", "e\u0301"]
TAGS = [("DET", "DT"), ("NOUN", None), (None, "VBD"), ("PUNCT", "NN"), ("ODD", "ODD")]
LABELS = ["det", "nsubj", "punct", "odd", "root"]
ENGINES = ["best-first", "beam", "tree", "grammar"]
ORDERERS = [*ENGINES, "auto"]
STARVED = [{}, {"steps": 1, "beam": 1}, {"steps": 300, "beam": 3}]


@st.composite
def forests(draw, engine):
    length = draw(st.integers(1, 12) | st.integers(1, 12) | st.sampled_from([31, 33, 63, 64, 65, 127, 128, 129]))
    tags, heads, labels = (draw(st.sampled_from([0, 0.5, 0.9, 1])) for _ in range(3))
    heads = 1 if engine in ("tree", "grammar", "random", "shortest") else 0 if engine == "network" else heads
    roots = draw(st.sampled_from([0, 0, 0.2, 0.6]))
    random = Random(draw(st.integers(0, 2**32)))
    forms = draw(st.sampled_from([FORMS, FORMS[:3], [f"w{index}" for index in range(500)]]))
    words = []
    for index in range(length):
        upos, xpos = random.choice(TAGS) if random.random() < tags else (None, None)
        head = random.randint(1, index) if index and random.random() >= roots else 0
        label = random.choice(LABELS) if random.random() < labels else None
        given_head = head if random.random() < heads else None
        words.append(Word(random.choice(forms), upos=upos, xpos=xpos, head=given_head, label=label, lemma=label))
    if engine in ("beam", "best-first", "auto", "network"):
        optional, chosen = (draw(st.sampled_from([0, 0, 0.3, 1])) for _ in range(2))
        for index, word in enumerate(words):
            choices = [*random.sample(forms, 2), Word("ran", upos="VERB")] if random.random() < chosen else None
            words[index] = replace(word, choices=choices, optional=random.random() < optional)
    marks, positions, precedences = (draw(st.sampled_from([0, 0, 0.1, 0.4, 1])) for _ in range(3))
    if engine in ("best-first", "random", "shortest", "network"):
        marks, positions, precedences = 0 if engine == "shortest" else marks, 0, 0
    blocks = engine in ("tree", "grammar") or draw(st.booleans())
    order = random_order(words, random, blocks)
    return shuffle(constrained(words, order, random, (marks, positions, precedences), blocks), random)


def assert_faithful(words, ordering):
    out = ordering.words
    place = {word.input_id: index for index, word in enumerate(out)}
    assert len(place) == len(out) > 0
    assert place.keys() >= {number for number, word in enumerate(words, 1) if not word.optional}
    assert place.keys() >= {word.head for word in words if word.head}
    assert is_met(words, list(place))
    assert ordering.text == " ".join(word.form for word in out)
    for word in out:
        source = words[word.input_id - 1]
        if source.choices:
            assert word.form in [choice.form for choice in source.choices]
            source = replace(source, form=word.form, upos=source.upos if word.form != "ran" else None)
        assert (word.form, word.lemma, word.feats) == (source.form, source.lemma, source.feats)
        assert None not in (word.upos, word.xpos, word.label)
        for name in ("upos", "xpos", "label"):
            assert getattr(source, name) in (None, getattr(word, name))
        assert source.head in (None, word.head and out[word.head - 1].input_id)
    Sentence(out)  # refuses cycles
    assert sum(word.head == 0 for word in out) == max(1, sum(word.head == 0 for word in words))


@pytest.mark.parametrize("engine", ORDERERS)
@settings(max_examples=200)
@given(
    data=st.data(), budget=st.sampled_from([*STARVED, {"timeout": 0}, {"timeout": 0.001}]), n=st.sampled_from([1, 4])
)
def test_words_tags_and_heads_are_kept(english, engine, data, budget, n):
    words = data.draw(forests(engine))
    orderings = english.nbest(words, n, engine=engine, **budget)
    assert 1 <= len(orderings) == len({each.text for each in orderings}) <= n
    assert orderings == sorted(orderings, key=lambda each: -each.score)
    for ordering in orderings:
        assert_faithful(words, ordering)


@pytest.mark.parametrize("engine", ORDERERS)
@given(data=st.data(), budget=st.sampled_from(STARVED), seed=st.integers())
def test_input_order_does_not_matter(english, engine, data, budget, seed):
    words = data.draw(forests(engine))
    others = [replace(word, choices=word.choices and word.choices[::-1]) for word in shuffle(words, Random(seed))]
    assert english.order(words, engine=engine, **budget) == english.order(others, engine=engine, **budget)


@pytest.mark.parametrize("engine", ["grammar", "network", "random", "shortest"])
@settings(max_examples=30)
@given(data=st.data(), seed=st.integers())
def test_samples_and_baselines_keep_the_promises(english, engine, data, seed):
    words, make = data.draw(forests(engine)), english.nbest if engine == "shortest" else english.sample
    options = {"engine": "beam" if engine == "network" else engine, "seed": seed}
    orderings = make(words, 2, **options)
    assert orderings == make(shuffle(words, Random(seed)), 2, **options)
    for ordering in orderings + make(words, 2, timeout=0, **options):
        assert_faithful(words, ordering)


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=20)
@given(data=st.data())
def test_no_time_gives_a_fallback(english, engine, data):
    assert english.order(data.draw(forests(engine)), engine=engine, timeout=0).fallback


@pytest.mark.parametrize("engine", ENGINES)
def test_a_search_stops_at_the_first_look_at_the_clock_past_its_deadline(english, engine, monkeypatch):
    """The clock goes a second at each look, so the machine's speed does not matter."""
    looks, star = count(), [Word(f"w{index}", head=min(index, 1)) for index in range(40)]
    monkeypatch.setattr("linearize.core.budget.clock", lambda: next(looks))
    assert english.order(star, engine=engine, timeout=3, beam=200).fallback
    is_greedy = next(looks)
    english.order(star, engine=engine, timeout=10**6, beam=200, steps=10**6)
    assert 3 < is_greedy < (next(looks) - is_greedy) / 3


def test_a_timeout_lifts_the_step_limit_unless_steps_are_given():
    words = "the of a dog cat ran and quickly house in over , . big was"
    for network, least in ((False, 0.3), (None, 0.26)):  # a tenth is kept for the network
        started = perf_counter()
        linearize.order(words, engine="best-first", timeout=0.3, network=network)
        assert perf_counter() - started >= least
    limited = linearize.order(words, engine="best-first", steps=500)
    assert linearize.order(words, engine="best-first", steps=500, timeout=600) == limited


# Trees whose arcs the tree engine likes to cross: a stranded preposition, and a clause that leaves its noun.
CROSSING = [
    "What/4/obl are/4/aux you/4/nsubj searching/0/root for/1/case ?/4/punct",
    "Who/4/obl did/4/aux she/4/nsubj talk/0/root to/1/case ?/4/punct",
    "the/2/det man/0/root that/5/obl I/5/nsubj spoke/2/acl:relcl with/3/case",
    "A/2/det letter/3/nsubj came/0/root today/3/obl that/6/nsubj surprised/2/acl:relcl us/6/obj",
]


@pytest.mark.parametrize("engine", ORDERERS)
@settings(max_examples=80)
@given(tree=st.sampled_from(CROSSING), seed=st.integers(0, 2**32), n=st.sampled_from([1, 5]))
def test_crossing_trees_with_options_and_constraints(english, engine, tree, seed, n):
    random, rows = Random(seed), [each.split("/") for each in tree.split()]
    words, heads = [Word(form, head=int(head), label=label) for form, head, label in rows], {row[1] for row in rows}
    for index, word in enumerate(words):
        is_open = engine != "grammar" and random.random() < 0.15
        optional = random.random() < 0.5 if str(index + 1) in heads else is_open and random.random() < 0.5
        words[index] = replace(word, optional=optional, choices=[word.form, "the"] if is_open else None)
    shares = random.choice([0, 0.2]), *(random.choice([0, 0, 0.3]) * (engine in ("beam", "auto")) for _ in range(2))
    words = shuffle(constrained(words, random_order(words, random, True), random, shares, True), random)
    for ordering in english.nbest(words, n, engine=engine):
        assert_faithful(words, ordering)


def test_a_mark_on_the_root_constrains_nothing(english):
    words = [Word("ran", head=0, lin=-1), Word("dog", head=1, lin=-1)]
    assert Bag(words, english.model.language).pairs == [(0, 1, 0)]
    assert english.order(words).text == "dog ran"
