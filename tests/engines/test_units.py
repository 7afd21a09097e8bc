"""Phrases, choices, optional words, and labels in best-first."""

import math
from dataclasses import replace
from itertools import combinations, permutations

import pytest

import linearize
from linearize import InputError, Word
from linearize.core.steps import run_alone
from linearize.jobs.ordering import OrderJob
from linearize.treebank.phrases import with_phrases

CHOOSING = ["auto", "beam", "best-first"]


@pytest.mark.parametrize("engine", CHOOSING)
def test_the_right_form_is_chosen(english, engine):
    best = english.order(["They", Word(choices=["is", "are", "am"]), "happy", "."], engine=engine)
    assert best.text == "They are happy ."
    assert best.words[1].choices is None


@pytest.mark.parametrize("engine", CHOOSING)
def test_optional_words_come_out_where_they_help(english, engine):
    extras = [Word(form, optional=True) for form in ("to", "of", "an")]
    assert english.order(["go", "I", "want", ".", *extras], engine=engine).text == "I want to go ."


@pytest.mark.parametrize("engine", CHOOSING)
def test_a_head_keeps_its_optional_word(english, engine):
    words = ["Thanks", Word("of", optional=True), Word("an", optional=True, head=2)]
    assert all("of" in each.text.split() for each in english.nbest(words, 10, engine=engine))


def test_a_choice_brings_its_own_tags_and_takes_the_rest_from_its_word(english):
    verb = Word(choices=[Word("sleeps", xpos="VBZ"), Word("sleep", xpos="VBP")], lemma="sleep", head=0)
    best = english.order([verb, Word("He", head=1)])
    assert (best.engine, best.words[1].xpos, best.words[1].lemma) == ("tree", "VBZ", "sleep")
    with pytest.raises(InputError, match="word 1 is optional or has choices"):
        english.order([verb, Word("He", head=1)], engine="grammar")


def test_the_beam_lists_every_subset_and_order_once(english):
    words = [Word("dog", head=2), Word("ran"), Word("the", optional=True, head=1), Word("off", optional=True)]
    found = [each.text for each in english.nbest(words, 500)]
    expected = set()
    for extras in (each for size in range(3) for each in combinations([2, 3], size)):
        for order in permutations([0, 1, *extras]):
            place = {None: None} | {old + 1: new for new, old in enumerate(order, 1)}
            ordered = [replace(words[old], head=place[words[old].head]) for old in order]
            if english.score(ordered, engine="beam") > -math.inf:
                expected.add(" ".join(word.form for word in ordered))
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("engine", ["beam", "best-first"])
def test_training_teaches_choosing_and_dropping(treebank, engine):
    singular, plural = (
        [Word(subject, upos="PRON", head=2), Word(verb, upos="VERB", lemma="run", head=0)]
        for subject, verb in (("It", "runs"), ("They", "run"))
    )
    model = linearize.train([*treebank, *[singular, plural] * 5], engine=engine, epochs=40)
    for subject, verb in (("It", "runs"), ("They", "run")):
        assert model.order([subject, Word(choices=["run", "runs"])]).text == f"{subject} {verb}"
    extras = [Word(form, optional=True) for form in ("The", "under")]
    assert model.order(["arrived", "dog", ".", *extras]).text == "The dog arrived ."


@pytest.mark.parametrize("engine", ["beam", "best-first", "tree", "grammar"])
def test_a_phrase_is_scored_by_its_head_and_its_edges(english, engine):
    def score(form, phrase_head=None):
        words = [Word("We", head=2), Word("saw", head=0), Word(form, head=2, phrase_head=phrase_head)]
        return english.score(words, engine=engine)

    assert score("the old house") == score("the old house", 3)
    others = [score("the old house", 0), score("his old house"), score("the old quickly")]
    assert score("the old house") not in others
    assert engine == "grammar" or score("the old house", 2) != score("the old house")
    assert score("the house there", 2) != score("the house of", 2)


def test_phrases_stay_whole_through_files(english, tmp_path):
    best = english.order("the board\t.\tjoins\tAnn Lee")
    assert best.text == "Ann Lee joins the board ."
    linearize.write([best], tmp_path / "out.conllu")
    (sentence,) = linearize.read(tmp_path / "out.conllu")
    assert [(word.phrase_head, word.upos) for word in sentence][::2] == [(2, "PROPN"), (2, "NOUN")]


def test_base_noun_phrases_come_from_a_dependency_tree(treebank):
    assert [(word.form, word.head, word.phrase_head) for word in with_phrases(treebank[6])] == [
        ("He", 2, None),
        ("put", 0, None),
        ("the key", 2, 2),
        ("under", 5, None),
        ("the mat", 2, 2),
        (".", 2, None),
    ]


def test_training_and_scoring_with_phrases(treebank):
    model = linearize.train(treebank, dev=treebank, phrases=True, epochs=20)
    result = linearize.evaluate(treebank, model.order_many(linearize.scramble(treebank, phrases=True)))
    assert (result.exact, result.not_permutations) == (10, 0)


def test_given_labels_steer_best_first(english):
    def order(first, second):
        words = [Word("saw", head=0), Word("Ann", head=1, label=first), Word("Tom", head=1, label=second)]
        return english.order(words, engine="best-first").text

    assert (order("nsubj", "obj"), order("obj", "nsubj")) == ("Ann saw Tom", "Tom saw Ann")


def test_best_first_builds_labels_itself(english):
    sentence = linearize.Sentence("arrived dog The .")
    job = OrderJob(english.model, {"engine": "best-first"})
    engine, task = run_alone(job.begin(job.prepare(sentence)))
    (result,) = run_alone(engine.search(task, 1))
    assert result.labels == ["det", "nsubj", None, "punct"]


def test_the_ngram_option_lets_text_decide_for_best_first(tmp_path):
    pairs = [(f"a{index}", f"b{index}") for index in range(300)]
    (tmp_path / "text").write_text("".join(f"{a} {b}\n" for a, b in pairs) * 9)
    trees = [[Word(a, head=2 * (index % 2)), Word(b, head=1 - index % 2)] for index, (a, b) in enumerate(pairs[:200])]
    right = {}
    for ngram in (False, True):
        model = linearize.train(trees, engine="best-first", text=tmp_path / "text", ngram=ngram, epochs=2)
        right[ngram] = sum(model.order([b, a]).text == f"{a} {b}" for a, b in pairs[200:])
    assert right[False] < 80 < 95 < right[True]
