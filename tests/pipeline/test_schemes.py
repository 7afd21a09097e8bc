import pickle
from dataclasses import replace
from itertools import permutations

import pytest

import linearize
from linearize import InputError, Word
from linearize.core.sentence import reordered


def tree(text):
    parts = [[*word.split("/"), None][:3] for word in text.split()]
    return [Word(form, head=int(head) if head else None, label=label) for form, head, label in parts]


def text_of(words):
    return " ".join(word.form for word in words)


BARNS = tree("Cows/2/nsubj sleep/0/ROOT in/2/prep barns/3/pobj ./2/punct")
TREES = [
    BARNS,
    tree("She/2/nsubj bought/0/ROOT apples/2/dobj and/3/cc pears/3/conj ./2/punct"),
    tree("Tom/4/nsubj and/1/cc I/1/conj left/0/root ./4/punct"),  # both schemes have these labels
    tree("Tom/4/nsubj and/3/cc I/1/conj left/0/ROOT ./4/punct"),
    tree("Cows/2/nsubj sleep/0/ROOT in/4/case barns/2/obl ./2/punct"),
    tree("We/2 went/0 to/2 the/5 end/3 of/5 it/6 ./2"),
    tree("We/2 went/0 to/5 the/5 end/2 of/7 it/5 ./2"),
]


@pytest.mark.parametrize("words", TREES, ids=range(len(TREES)))
def test_both_schemes_are_ordered_and_kept(english, words, caplog):
    best = english.order(reordered(words, range(len(words))[::-1]))
    assert (best.text, caplog.messages) == (text_of(words), [])
    assert all(a.head == b.head and a.label in (None, b.label) for a, b in zip(words, best.words, strict=True))
    assert english.score(words) == pytest.approx(best.score, abs=1e-3)


@pytest.mark.parametrize("engine", ["auto", "beam", "grammar"])
def test_each_engine_serves_the_second_scheme(english, engine):
    assert english.nbest(BARNS, 3, engine=engine)[0].text == text_of(BARNS)


def test_gaps_are_filled_in_the_same_scheme(english):
    best = english.order(tree("Cows/ sleep/0/ROOT in/2/prep barns/3 ./2/punct"))
    assert [(word.form, word.head, word.label) for word in best.words] == [(w.form, w.head, w.label) for w in BARNS]


def test_constraints_hold(english):
    words = [replace(word, position=1) if word.form == "in" else word for word in BARNS]
    assert english.order(words).text.startswith("in barns")


def test_the_input_s_order_is_no_evidence(english):
    assert len({english.order(reordered(BARNS, order)).score for order in permutations(range(len(BARNS)))}) == 1


def headed_by_determiners(sentence):
    words = list(sentence)
    for number, word in enumerate(sentence, 1):
        if word.label == "det":
            noun = words[word.head - 1]
            words[number - 1] = replace(word, head=noun.head, label=noun.label)
            words[word.head - 1] = replace(noun, head=number, label="noun")
    return words


def test_any_second_scheme_is_learnt(treebank, tmp_path):
    second = [headed_by_determiners(sentence) for sentence in treebank]
    linearize.train(treebank, second_scheme=second, engine="tree", epochs=20).save(tmp_path / "model")
    model = pickle.loads(pickle.dumps(linearize.load(tmp_path / "model")))
    for gold in treebank, second:
        bare = [[replace(word, label=None) for word in words] for words in gold]
        found = list(model.order_many(linearize.scramble(bare, tags=1, heads=1)))
        assert [each.text for each in found] == [each.text for each in treebank]
        assert ("noun" in {word.label for each in found for word in each.words}) == (gold is second)


@pytest.mark.parametrize("options", [{"phrases": True}, {"engine": "best-first"}], ids=str)
def test_what_cannot_have_a_second_scheme(treebank, options):
    with pytest.raises(InputError, match="a second scheme needs"):
        linearize.train(treebank, second_scheme=treebank, **options)
