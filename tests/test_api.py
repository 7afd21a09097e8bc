import itertools
import pickle

import pytest

import linearize
from linearize import InputError, Word


def test_the_bundled_model_orders_a_bag():
    best = linearize.order("arrived dog The .")
    assert [(word.form, word.upos, word.head) for word in best.words] == [
        ("The", "DET", 2),
        ("dog", "NOUN", 3),
        ("arrived", "VERB", 0),
        (".", "PUNCT", 3),
    ]


def test_no_words_give_an_empty_ordering():
    assert (linearize.order("").text, linearize.order([]).words) == ("", ())


def test_an_ordering_can_be_pickled(tiny):
    best = tiny.order("dog The")
    assert pickle.loads(pickle.dumps(best)).words == best.words


def test_order_many_is_lazy(tiny):
    assert next(tiny.order_many(itertools.repeat("dog The"))).text == "The dog"


@pytest.mark.parametrize(
    "words",
    [
        5,
        [5],
        [""],
        [" "],
        ["\ud800"],
        [Word("a", head=1)],
        [Word("a", head=-1)],
        [Word("a", head="0")],
        [Word("a", upos=1)],
    ],
)
def test_bad_words(words):
    with pytest.raises(InputError):
        linearize.order(words)


@pytest.mark.parametrize("options", [{"engine": "magic"}, {"steps": 0}, {"timeout": -1}, {"timeout": float("nan")}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        linearize.order("a b", **options)


def test_scramble_keeps_only_what_is_asked_for(treebank):
    def arcs(sentence):
        return sorted((word.form, (word.head and sentence.words[word.head - 1].form) or "") for word in sentence)

    bags = list(linearize.scramble(treebank))
    assert all(word == Word(word.form) for bag in bags for word in bag)
    assert sum(bag.text == gold.text for bag, gold in zip(bags, treebank, strict=True)) <= 2
    trees = list(linearize.scramble(treebank, tags=1, heads=1, labels=True))
    assert [(tree.id, arcs(tree)) for tree in trees] == [(gold.id, arcs(gold)) for gold in treebank]
    assert all(word.upos and word.label and word.lemma for tree in trees for word in tree)
    (half,) = linearize.scramble(treebank[2:3], tags=0.5, heads=0.5)
    assert sum(word.upos is not None for word in half) == sum(word.head is not None for word in half) == 3


def test_evaluate():
    result = linearize.evaluate(["a b c d e", "f g", "h i"], ["a b c d e", "g f", "h h"])
    assert (result.sentences, result.exact, result.not_permutations) == (3, 1, 1)
    assert result.bleu == pytest.approx(100 * (8 / 9 * 4 / 6) ** 0.25)
    with pytest.raises(InputError, match="1 outputs for 2 references"):
        linearize.evaluate(["a", "b"], ["a"])


@pytest.mark.parametrize(("setting", "floor"), [("bag", 20), ("tree", 70)])
def test_the_bundled_model_on_real_input(english, shared_data, setting, floor):
    gold = list(linearize.read(shared_data / "en_ewt/dev.conllu.gz"))[::5]
    inputs = list(linearize.read(shared_data / f"en_ewt/inputs/dev.{setting}.conllu.gz"))[::5]
    result = linearize.evaluate(gold, english.order_many(inputs))
    assert result.bleu > floor
    assert result.not_permutations == 0
