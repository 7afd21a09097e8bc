import math
import pickle
import re
from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from benchmarks.constraints import is_met, random_case
from linearize import InputError, Sentence, Word
from linearize.core._windows import pairs_of_marks
from linearize.core.sentence import reordered
from linearize.encoding._bag import Bag
from linearize.engines.fallback import fallback_result
from linearize.treebank.scrambling import shuffle
from linearize.treebank.trees import has_crossing_arcs

CASES = 150


def arbitrary(random, optional=0.0, heads=0.5):
    """A few distinct words, with constraints that may well contradict each other."""
    size = random.randint(2, 5)
    places = [*range(-size, 0), *range(1, size + 1)]
    words = []
    for index, lin in enumerate(random.sample(places, size)):
        head = random.randint(min(index, 1), index) if random.random() < heads else None
        position = random.choice(places) if random.random() < 0.3 else None
        before = [random.randint(1, size)] if random.random() < 0.25 else None
        fixed = {"lin": lin if head and random.random() < 0.2 else None, "position": position, "before": before}
        words.append(Word("abcde"[index], head=head, optional=random.random() < optional, **fixed))
    return words if any(word.position or word.before for word in words) else arbitrary(random, optional, heads)


def all_orders(words):
    """By brute force, as the words' numbers."""
    numbers = range(1, len(words) + 1)
    required = {word.head for word in words if word.head}
    required |= {number for number, word in enumerate(words, 1) if word.head == 0 or not word.optional}
    orders = (order for length in numbers for order in permutations(numbers, length))
    return [order for order in orders if required <= set(order) and is_met(words, order)]


def spelt(words, order):
    return " ".join(words[number - 1].form for number in order)


def crosses(words, order):
    return has_crossing_arcs(reordered(words, [number - 1 for number in order]))


def test_marks_become_pairs():
    marks = [(0, 5, 3), (0, -1, 1), (0, 2, 2), (3, -4, 4)]
    assert sorted(pairs_of_marks(marks)) == [(0, 0, 2), (0, 0, 3), (0, 1, 0), (0, 1, 2), (0, 2, 3), (3, 4, 3)]


@pytest.mark.parametrize("engine", ["tree", "beam", "best-first", "grammar"])
def test_each_engine_reaches_all_the_orders_that_marks_allow_and_no_other(tiny, engine):
    star = [Word(form, upos="NOUN", xpos="NN", head=min(index, 1)) for index, form in enumerate("habc")]
    words = [replace(word, lin=lin) for word, lin in zip(star, [None, 1, 4, None], strict=True)]
    allowed = {" ".join(order) for order in permutations("habc") if "".join(order).replace("c", "") == "hab"}
    assert {each.text for each in tiny.nbest(words, 50, engine=engine)} == allowed


def test_the_beam_reaches_all_the_orders_that_constraints_allow_and_the_rest_is_an_error(tiny):
    random, refused = Random(0), 0
    for _ in range(CASES):
        words = arbitrary(random, optional=random.choice([0, 0.6]))
        if orders := all_orders(words):
            found = tiny.nbest(words, 400, engine="beam")
            assert {each.text for each in found} == {spelt(words, order) for order in orders}
        else:
            refused += 1
            with pytest.raises(InputError, match="no order meets"):
                tiny.order(words)
    assert CASES / 5 < refused < CASES * 4 / 5


def test_arcs_cross_only_where_they_must(tiny):
    random, crossing = Random(0), 0
    for _ in range(4 * CASES):
        words = arbitrary(random, heads=1)
        if orders := all_orders(words):
            ordering, blocks = tiny.order(words), [order for order in orders if not crosses(words, order)]
            assert ordering.text in [spelt(words, order) for order in blocks or orders]
            crossing += not blocks
    assert crossing


@pytest.mark.parametrize("engine", ["tree", "grammar"])
def test_an_engine_for_full_trees_reaches_all_projective_orders_or_says_why_not(tiny, engine):
    random, causes = Random(0), set()
    for _ in range(4 * CASES):
        words = arbitrary(random, heads=1)
        if orders := all_orders(words):
            try:
                found = {each.text for each in tiny.nbest(words, 200, engine=engine, gaps=False)}
            except InputError as error:
                causes.add(re.fullmatch(rf"word \d has .*(middle|cross).* the {engine} engine .*", str(error))[1])
            else:
                blocks = {spelt(words, order) for order in orders if not crosses(words, order)}
                assert blocks <= found <= {spelt(words, order) for order in orders}
    assert causes == {"middle", "cross"}


def test_an_error_names_words_whose_constraints_alone_cannot_be_met():
    random = Random(0)
    for words in [words for _ in range(CASES) if not all_orders(words := arbitrary(random, heads=0))]:
        with pytest.raises(InputError) as error:
            Sentence(words)
        named = {int(number) for number in re.findall(r"(\d) \('", str(error.value))}
        alone = [
            replace(word, before=list(named.intersection(word.before or ()))) if number in named else Word(word.form)
            for number, word in enumerate(words, 1)
        ]
        assert not all_orders(alone)


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ([{"position": 1}, {"position": 2}, {}, {"position": -3}], r"words 2 \('b'\) and 4 \('d'\), as they leave"),
        ([{"before": [2]}, {"before": [3]}, {"before": [2, 4]}, {}], r"words 2 \('b'\) and 3 \('c'\), as a word would"),
        ([{}, {"before": [2]}], r"on word 2 \('b'\)"),
        ([{"head": 2, "lin": 1, "position": 1}, {}, {}], r"words 1 \('a'\) and 2 \('b'\)"),
        ([{"position": 3}, {}], "word 1 has the position 3, out of range"),
        ([{"position": 0}], "word 1 has the position 0"),
        ([{"position": "1"}], "give a whole number"),
        ([{"before": 2}, {}], "give a list"),
        ([{"before": [3]}, {}], "word 1 is to come before 3"),
        ([{"choices": [Word("x", position=1)]}], "has its own position"),
    ],
)
def test_errors(constraints, message):
    with pytest.raises(InputError, match=message):
        Sentence([Word(form, **fields) for form, fields in zip("abcd", constraints, strict=False)])


def test_best_first_says_that_it_cannot(tiny):
    with pytest.raises(InputError, match="word 2 has `position` or `before`, which the best-first engine"):
        tiny.order(["a", Word("b", position=1)], engine="best-first")


def test_the_fallback_meets_them(tiny):
    random = Random(0)
    for _ in range(CASES):
        words = random_case(random)
        order = fallback_result(Bag(words, tiny.model.language)).order
        assert is_met(words, [index + 1 for index in order])
        assert {index for index, word in enumerate(words) if not word.optional} <= set(order)


def test_a_score_is_that_of_the_ordering_and_a_broken_constraint_has_none(english):
    random = Random(0)
    for _ in range(CASES):
        words = [replace(word, optional=None, choices=None, position=None) for word in random_case(random)]
        best = english.order(words)
        order = [word.input_id - 1 for word in best.words]
        assert english.score(reordered(words, order)) == pytest.approx(best.score, abs=0.01)
        if any(word.before for word in words):
            assert english.score(reordered(words, order[::-1])) == -math.inf


def test_equal_words_are_told_apart_by_their_constraints_alone(english):
    random = Random(0)
    for _ in range(CASES):
        size = random.randint(4, 12)
        later = [random.sample(range(number + 1, size + 1), number < size) for number in range(1, size + 1)]
        words = [Word(random.choice(["the", "dog"]), before=each * random.randint(0, 1)) for each in later]
        assert english.order(words, beam=2) == english.order(shuffle(words, random), beam=2)


def test_equal_words_with_equally_many_links_are_told_apart_too(english):
    """The links form a cycle of four words and one of eight."""
    links = [[7, 8], [7, 8], [9, 10], [10, 11], [11, 12], [12, 9]]
    words = [*[Word("the", before=each) for each in links], *[Word("dog")] * 6]
    assert len({english.order(shuffle(words, Random(seed)), beam=2, network=False).text for seed in range(30)}) == 1


def test_they_steer_the_search(english):
    words = ["I", "went", "home", Word("yesterday", position=1), "."]
    assert english.order(words, beam=4).text == "yesterday I went home ."
    assert pickle.loads(pickle.dumps(words)) == words


def test_a_word_that_is_named_is_required_and_others_fill_the_places_before_it(english):
    extras = [Word(form, optional=True) for form in ("zyx", "of", "the")]
    assert english.order([Word("Hello", before=[2]), *extras]).text.startswith("Hello zyx")
    assert len(english.order([Word("Hello", position=4), *extras]).words) == 4
