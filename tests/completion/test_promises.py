"""The four promises under `complete`, on random trees, partial trees and bags with random features."""

import pickle
from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.constraints import constrained, random_order
from linearize import Sentence, Word
from linearize.treebank.scrambling import shuffle

LEMMAS = ["dog", "dog", "chase", "be", "do", "not", "the", "of", "who", "zyx", "New York", ",", "?", "will"]
TAGS = ["NOUN", "NOUN", "VERB", "VERB", "AUX", "ADJ", "PRON", "PUNCT", "ODD", None]
LABELS = ["nsubj", "nsubj:pass", "obj", "obl", "conj", "aux", "cop", "advmod", "det", "acl:relcl", "ccomp", "odd", None]
DEEP_LABELS = ["A1", "A2", "AM", "A1INV", "A2INV", "LIST", "NAME"]
FEATURES = [
    ["Definite=Def", "Definite=Ind"],
    ["Number=Plur"],
    ["Tense=Pres", "Tense=Past", "Tense=Fut", "Tense=Odd"],
    ["Aspect=Prog", "Aspect=Perf,Prog"],
    ["Polarity=Neg"],
    ["Voice=Pass"],
    ["Mood=Imp", "Mood=Pot"],
    ["ClauseType=Int", "ClauseType=Exc"],
    ["VerbForm=Part", "VerbForm=Inf"],
]


@st.composite
def inputs(draw):
    random, length = Random(draw(st.integers(0, 2**32))), draw(st.integers(1, 9) | st.sampled_from([3, 5, 40]))
    heads, featured = draw(st.sampled_from([1, 1, 1, 0.7, 0])), draw(st.sampled_from([0, 0.15, 0.4]))
    labels, has_alternatives = draw(st.sampled_from([LABELS, LABELS, DEEP_LABELS])), draw(st.sampled_from([0, 0, 0.2]))
    words = []
    for index in range(length):
        form, head = random.choice(LEMMAS), random.randint(1, index) if index and random.random() < 0.95 else 0
        word = Word(
            form,
            lemma=form if random.random() < 0.8 else None,
            upos=random.choice(TAGS),
            label=random.choice(labels),
            feats="|".join(random.choice(each) for each in FEATURES if random.random() < featured) or None,
            head=head if random.random() < heads else None,
            optional=random.random() < has_alternatives,
            choices=["big", "large"] if random.random() < has_alternatives else None,
        )
        words.append(word)
    shares = [draw(st.sampled_from([0, 0, 0, 0.3])) for _ in range(3)]
    return shuffle(constrained(words, random_order(words, random, True), random, shares, True), random)


def assert_faithful(words, ordering):
    out = ordering.words
    place = {word.input_id: index for index, word in enumerate(out) if word.input_id}
    assert len(place) == sum(word.misc != "Added=Yes" for word in out)
    assert place.keys() >= {number for number, word in enumerate(words, 1) if not word.optional}
    assert ordering.text == " ".join(word.form for word in out)
    assert all(None not in (word.upos, word.head, word.label) for word in out)
    Sentence(out)  # refuses cycles
    assert sum(word.head == 0 for word in out) == max(1, sum(word.head == 0 for word in words))
    for number, index in place.items():
        source, word = words[number - 1], out[index]
        assert all(getattr(source, name) in (None, getattr(word, name)) for name in ("lemma", "upos", "label", "feats"))
        assert source.head in (None, word.head and out[word.head - 1].input_id)
        assert source.position in (None, index + 1, index - len(out))
        assert all(index < place[later] for later in source.before or ())
        assert not (source.lin and source.head) or (source.lin > 0) == (index > place[source.head])
    if not any("Polarity=Neg" in (word.feats or "") for word in words):
        assert not any(word.form.lower() in ("not", "n't", "no", "never") for word in out if not word.input_id)


@settings(max_examples=100)
@given(words=inputs(), budget=st.sampled_from([{}, {"beam": 1}, {"timeout": 0}]), n=st.sampled_from([1, 1, 4]))
def test_given_words_arcs_and_constraints_are_kept(english, words, budget, n):
    orderings = english.nbest(words, n, complete=True, **budget)
    assert 1 <= len(orderings) == len({each.text for each in orderings}) <= n
    assert orderings == sorted(orderings, key=lambda each: -each.score)
    for ordering in orderings:
        assert_faithful(words, ordering)


@settings(max_examples=50)
@given(words=inputs(), seed=st.integers())
def test_input_order_does_not_matter(english, words, seed):
    others = [replace(word, choices=word.choices and word.choices[::-1]) for word in shuffle(words, Random(seed))]
    assert english.order(words, complete=True).text == english.order(others, complete=True).text


def test_no_time_gives_a_whole_sentence_as_a_fallback(english):
    words = [Word(lemma="bark", upos="VERB", feats="Tense=Fut", head=0), Word(lemma="it", label="nsubj", head=1)]
    ordering = english.order([*words, Word("soon", label="advmod", head=1)], complete=True, timeout=0)
    assert ordering.fallback
    assert sorted(ordering.text.lower().split()) == [".", "bark", "it", "soon", "will"]


def test_threads_samples_and_pickles_keep_the_added_words(english):
    trees = [
        [Word(lemma="bark", feats="Tense=Past", head=0), Word(lemma=noun, feats="Definite=Ind", label="nsubj", head=1)]
        for noun in ("dog", "elk")
    ]
    found = list(english.order_many(trees * 50, complete=True, jobs=2))
    assert [each.text for each in found] == ["A dog barked .", "An elk barked ."] * 50
    assert pickle.loads(pickle.dumps(found[0])).words == found[0].words
    assert [len(each.words) for each in english.sample(trees[0], 3, complete=True)] == [4, 4, 4]
