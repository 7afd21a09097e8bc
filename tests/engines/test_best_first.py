from itertools import combinations
from random import Random

import numpy as np
import pytest

import linearize
from linearize import Word
from linearize._search import Search
from linearize.core.budget import UNLIMITED, Budget
from linearize.encoding._bag import Bag
from linearize.engines.best_first._default import default_output
from linearize.engines.best_first._learning import LearningSearch
from linearize.language.corpus import Corpus
from linearize.scoring._weights import Learner, Weights
from . import table1

BITS = 16
TAGS = [("A", None), ("B", None), ("C", None)]
FORMS = ["the", "The", "dog", "naïve", "3.5", ",", "counterrevolution"]


def language_of(words):
    return Corpus([tuple(words) + tuple(Word("other", upos=upos) for upos, _ in TAGS)], [], None, False).language(None)


# Each word is seen too seldom for the tag dictionary, and the tags' frequencies put them in the order of TAGS.
NO_DICTIONARY = language_of([Word(form, upos="A") for form in [*FORMS, "ran"]])


def random_weights(seed):
    learner = Learner(BITS)
    learner.array[:] = np.random.default_rng(seed).normal(size=len(learner.array))
    return learner


def random_derivation(indices, random):
    if len(indices) == 1:
        return indices[0], random.randrange(len(TAGS))
    cut = random.randrange(1, len(indices))
    return random_derivation(indices[:cut], random), random_derivation(indices[cut:], random), random.randrange(2)


def derivations(indices, words):
    """Every derivation that keeps the given tags and heads, with its root."""
    if len(indices) == 1:
        for tag, (upos, _) in enumerate(TAGS):
            if words[indices[0]].upos in (None, upos):
                yield (indices[0], tag), indices[0]
    for size in range(1, len(indices)):
        for part in combinations(indices, size):
            rest = list(derivations([index for index in indices if index not in part], words))
            for head, root in derivations(part, words):
                for dependent, modifier in rest:
                    if words[modifier].head in (None, root + 1):
                        yield from (((head, dependent, side), root) for side in (0, 1))


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize("length", [1, 2, 3, 4, 6, 9, 15, 30, 70])
def test_incremental_score_agrees_with_table_1(length, scaled):
    random, weights = Random(length), random_weights(length)
    forms = random.choices(FORMS, k=length)
    search = Search(Bag([Word(form) for form in forms], NO_DICTIONARY), weights, unscaled=not scaled, steps=1)
    for size in [length] * 4 + [random.randint(1, length)]:  # one search for all, so that its memos are used
        derivation = random_derivation(random.sample(range(length), size), random)
        expected = table1.score(derivation, forms, weights.array, BITS, scaled)
        assert search.score_derivation(derivation) == pytest.approx(expected, abs=2e-3)


def test_one_byte_weights_score_nearly_as_floats_do():
    exact, bag = random_weights(0), Bag([Word(form) for form in FORMS], NO_DICTIONARY)
    derivation = random_derivation(range(len(FORMS)), Random(0))
    rounded = Search(bag, Weights.quantize(exact.array), unscaled=True, steps=1).score_derivation(derivation)
    assert rounded == pytest.approx(table1.score(derivation, FORMS, exact.array, BITS, scaled=False), abs=0.5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "words",
    [
        [Word("dog")],
        [Word("the"), Word("dog"), Word(",", upos="C")],
        [Word("the", upos="A")] * 3 + [Word("dog", upos="B")],
        [Word("the", upos="A", head=2), Word("dog", upos="B"), Word("the", upos="A"), Word("ran", head=0)],
        [Word(",", upos="C", head=3)] * 2 + [Word("dog", upos="B", head=4), Word("ran", upos="A")],
    ],
)
def test_unpruned_search_finds_what_brute_force_finds(words, seed):
    weights, forms = random_weights(seed), [word.form for word in words]
    search = Search(Bag(words, NO_DICTIONARY), weights, steps=UNLIMITED, chart=10**6)
    Budget().run(search)
    complete = [each for each, root in derivations(range(len(words)), words) if not words[root].head]
    best = max(table1.score(each, forms, weights.array, BITS) for each in complete)
    assert search.results()[0][0] == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("scaled", [True, False])
def test_an_update_puts_gold_ahead_by_the_margin(scaled):
    learner, forms = random_weights(0), ["the", "dog", "ran"]
    search = LearningSearch(
        Bag([Word(form) for form in forms], NO_DICTIONARY), learner, [0, 1, 2], [2, 3, 0], unscaled=not scaled
    )
    pair = [((1, 1), (0, 0), 0), (((0, 2), (2, 0), 1), (1, 1), 0)]
    gold, wrong = sorted(pair, key=lambda each: table1.score(each, forms, learner.array, BITS, scaled))
    search.update_between(gold, wrong)
    lead = table1.score(gold, forms, learner.array, BITS, scaled) - table1.score(
        wrong, forms, learner.array, BITS, scaled
    )
    assert lead == pytest.approx(1, abs=1e-4)


def test_equal_features_leave_the_weights_alone():
    learner = Learner(BITS)
    search = LearningSearch(Bag([Word("a"), Word("A")], NO_DICTIONARY), learner, [0, 0], [2, 0])
    search.update_between((0, 0), (0, 0))
    assert not learner.array.any()


def test_averaging_weighs_each_example_equally():
    learner = Learner(BITS)
    search = LearningSearch(Bag([Word("a"), Word("b")], NO_DICTIONARY), learner, [0, 0], [2, 0])
    for _ in range(3):
        learner.tick()
    search.update_between((0, 0), (0, 1))
    learner.tick()
    assert learner.array.any()
    assert learner.averaged() == pytest.approx(learner.array / 4)


@pytest.mark.parametrize(("occurrences", "tags"), [(4, {0, 1, 2}), (5, {0})])
def test_the_dictionary_binds_words_seen_five_times(occurrences, tags):
    bag = Bag([Word("dog")], language_of([Word("dog", upos="A")] * occurrences))
    searches = [Search(bag, random_weights(seed), steps=10) for seed in range(30)]
    for search in searches:
        Budget().run(search)
    assert {search.results()[0][3][0] for search in searches} == tags


def test_garbage_collection_changes_nothing():
    bag = Bag([Word(form) for form in FORMS], NO_DICTIONARY)
    searches = [
        Search(bag, random_weights(1), steps=50_000, count=5, agenda=2000, collect_from=phrases)
        for phrases in (50, 10**9)
    ]
    for search in searches:
        Budget().run(search)
    assert [bool(search.collections) for search in searches] == [True, False]
    assert searches[0].results() == searches[1].results()
    assert default_output(searches[0], UNLIMITED) == default_output(searches[1], UNLIMITED)


def test_a_starved_search_is_marked_as_a_fallback(english):
    assert english.order("arrived . dog The", engine="best-first", steps=1).fallback
    assert not english.order("arrived . dog The", engine="best-first").fallback


def test_unknown_words_get_sensible_tags(english):
    words = [Word("The", head=2), Word("zibbles", head=3), Word("blorfed", head=0), Word(".", head=3)]
    tags = {word.form: word.upos for word in english.order(words, engine="best-first").words}
    assert (tags["zibbles"], tags["blorfed"]) == ("NOUN", "VERB")


def test_unscaled_training_is_recorded_and_used(treebank):
    scaled, unscaled = (linearize.train(treebank, engine="best-first", unscaled=flag) for flag in (False, True))
    assert unscaled.info["training"]["best-first"]["unscaled"]
    assert unscaled.order("arrived . dog The").text == "The dog arrived ."
    assert unscaled.order("arrived . dog The").score != scaled.order("arrived . dog The").score
