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


def test_auto_picks_an_engine_for_each_sentence(english, treebank):
    full, rootless = [Word("ran", head=0), Word("He", head=1)], [Word("ran"), Word("He", head=1)]
    assert [each.engine for each in english.order_many([full, rootless, "ran He"])] == ["tree", "tree", "beam"]
    assert linearize.train(treebank, engine="best-first").order(full).engine == "best-first"
    with pytest.raises(InputError, match=r"word 2 has no head.*beam"):
        english.order("ran He", engine="tree")


@pytest.mark.parametrize("engine", ["best-first", "beam", "tree"])
def test_nbest_fills_its_list(english, treebank, engine):
    orderings = english.nbest(treebank[6], 5, engine=engine)
    assert len({each.text for each in orderings}) == 5
    assert orderings[0].text == english.order(treebank[6], engine=engine).text


def test_equal_texts_do_not_crowd_a_list(english):
    assert len(english.nbest("back that up", 6)) == 6
    commas = [Word("a", head=0), *(Word(",", head=1, lemma=str(index)) for index in range(3)), Word("b", head=1)]
    assert len(english.nbest(commas, 4)) == 4


@pytest.mark.parametrize("engine", ["beam", "best-first"])
def test_the_root_and_its_label_go_together(english, engine):
    words = english.order([Word("The", label="root"), "dog", "arrived", "."], engine=engine).words
    assert [(word.form, word.head) for word in words if word.label == "root" or word.head == 0] == [("The", 0)]


def test_unseen_tags_and_labels_are_kept_with_a_warning(tiny, caplog):
    for odd in ("ODD", "ODDER"):
        first, second = tiny.order([Word("dog", upos=odd, head=0), Word("The", head=1, label=odd)]).words
        assert (first.label, second.upos) == (odd, odd)
    assert len(caplog.messages) == 4
    assert "never saw the UPOS 'ODD'" in caplog.text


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


@pytest.mark.parametrize(
    "options", [{"engine": "magic"}, {"steps": 0}, {"beam": 0}, {"timeout": -1}, {"timeout": float("nan")}]
)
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


@pytest.mark.parametrize(("setting", "floor"), [("bag", 32), ("half", 46), ("labelled", 88)])
def test_the_bundled_model_on_real_input(english, shared_data, setting, floor):
    gold = list(linearize.read(shared_data / "en_ewt/dev.conllu.gz"))[::5]
    inputs = list(linearize.read(shared_data / f"en_ewt/inputs/dev.{setting}.conllu.gz"))[::5]
    result = linearize.evaluate(gold, english.order_many(inputs))
    assert result.bleu > floor
    assert result.not_permutations == 0
