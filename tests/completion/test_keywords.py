from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linearize
from linearize import Word
from linearize.completion.keywords.inventory import Inventory
from linearize.model.parts import INFLECTOR, INSERTER

FORMS = ["children", "walked", "parks", "yesterday", "slowly", "green", "Paris", "she", "bought", "12", "often"]
MEANINGFUL = ["not", "n't", "no", "nor", "without", "can", "ca", "could", "must", "should", "would", "all", "some"]


def complete(model, words, **options):
    return model.order(words.split() if isinstance(words, str) else words, complete=True, **options)


def added(ordering):
    return [word.form.lower() for word in ordering.words if word.input_id is None]


def given_forms(ordering):
    return {word.input_id: word.form for word in ordering.words if word.input_id}


@pytest.mark.parametrize("network", [None, False])
def test_keywords_become_a_sentence(english, network):
    ordering = complete(english, "home go want I", network=network)
    assert ordering.text == "I want to go home ."
    assert added(ordering) == ["to", "."]
    to = ordering.words[2]
    assert (to.upos, to.head, to.label, to.misc) == ("PART", 4, "mark", "Added=Yes")


def test_a_bag_without_a_verb_gets_one(english):
    assert complete(english, "happy I").text == "I am happy ."


@pytest.mark.parametrize("make", [Word, lambda lemma: Word(lemma=lemma)], ids=["plain", "lemma"])
def test_lemmas_are_inflected(english, make):
    text = complete(english, [make(lemma) for lemma in ("teacher", "be", "he")]).text
    assert text in ("He is a teacher .", "He was a teacher .", "He has been a teacher .")


def test_one_inflected_word_shows_that_all_are_forms(english):
    ordering = complete(english, "he be teacher walked")
    assert [form.lower() for _, form in sorted(given_forms(ordering).items())] == ["he", "be", "teacher", "walked"]


def test_a_form_that_comes_with_its_lemma_stays(english):
    words = [Word("I"), Word("mice", lemma="mouse"), Word("saw", lemma="see")]
    assert given_forms(complete(english, words)) == {1: "I", 2: "mice", 3: "saw"}


def test_features_make_the_form(english):
    words = [Word("I"), Word(lemma="mouse", upos="NOUN", feats="Number=Plur"), Word("saw")]
    assert given_forms(complete(english, words))[2] == "mice"


def test_other_forms_keep_the_meaning_and_exist(english):
    model = english.model
    lemmas = model[INSERTER].lemmas[model[INFLECTOR], model.language]
    assert set(lemmas.forms("eat", None)) == {"eats", "ate", "eaten", "eating"}
    assert lemmas.forms("owl", None) == ["owls"]
    assert lemmas.forms("big", None) == lemmas.forms("zorb", None) == lemmas.forms("who", None) == []
    assert "as" not in lemmas.forms("a", None)
    assert set(lemmas.forms("zorb", "VERB")) == {"zorbs", "zorbed", "zorbing"}


@pytest.mark.parametrize(
    ("words", "never"),
    [
        ("the dogs chased cats", {"the"}),
        ("a man bought apple", {"a", "an"}),
        ("is she running", {"is", "are", "was", "be"}),
        ("you liked it ?", {"?", ".", "!"}),
        ("to wanted go I", {"to"}),
    ],
)
def test_given_function_words_are_not_doubled(english, words, never):
    assert not [each.text for each in english.nbest(words.split(), 10, complete=True) if never & set(added(each))]


def test_the_inventory_has_nothing_that_changes_the_meaning(english):
    forms = english.model[INSERTER].inventory.forms
    assert {"the", "a", "of", "is", "does", ".", "?"} <= set(forms)
    assert not {*MEANINGFUL, '"', "(", "'m", "up"} & set(forms)


def test_an_inventory_leaves_out_negation_however_it_is_marked():
    tree = [
        Word("nicht", upos="PART", feats="Polarity=Neg"),
        Word("kein", upos="DET", feats="PronType=Neg"),
        Word("ない", upos="AUX", label="neg"),
        Word("muss", lemma="müssen", upos="AUX"),
        Word("Der", upos="DET"),
        Word("der", upos="DET"),
        Word("Hund", upos="NOUN"),
        Word("«", upos="PUNCT"),
    ]
    assert Inventory.learn([tree]).forms == ["der", "der"]


@pytest.mark.parametrize(("noun", "article"), [("ocarina", "an"), ("ukulele", "a")])
def test_an_added_article_suits_the_next_sound(english, noun, article):
    texts = [each.text.lower() for each in english.nbest(["she", "bought", noun], 20, complete=True)]
    assert {form for form in ("a", "an") for text in texts if f" {form} {noun}" in text} == {article}


def test_a_question_gets_its_mark(english):
    assert complete(english, "live you where").text.endswith("you live ?")
    assert complete(english, "live you where .").text.endswith(".")


def test_an_opening_decides_the_mark_only_if_it_mostly_has_it():
    def trees(first, mark, count):
        return [[Word(first), Word("now"), Word(mark, upos="PUNCT")]] * count

    inventory = Inventory.learn(
        [*trees("Why", "?", 3), *trees("Go", "!", 3), *trees("Go", ".", 9), *trees("Who", "?", 2)]
    )
    assert [inventory.last_word([first, "so", "."]) for first in ("why", "go", "who")] == ["?", ".", "."]
    assert inventory.last_word(["why", "so"]) == "so"


@settings(max_examples=15)
@given(st.lists(st.sampled_from(FORMS), min_size=1, max_size=9), st.booleans(), st.randoms(use_true_random=False))
def test_promises(english, forms, network, random):
    forms = [*forms, "went"]
    ordering = complete(english, forms, network=network)
    assert {number: form.lower() for number, form in given_forms(ordering).items()} == {
        number: form.lower() for number, form in enumerate(forms, 1)
    }
    assert len(ordering.words) == len(forms) + len(added(ordering))
    assert all(word.upos and word.head is not None for word in ordering.words)
    first, *rest = [word.form for word in ordering.words if word.form.isalnum()]
    assert not first.islower()
    assert all(form.islower() or form in forms for form in rest)
    assert complete(english, random.sample(forms, len(forms)), network=network).text == ordering.text


def test_arcs_and_constraints_are_kept(english):
    words = [Word("cats", head=3), Word("dogs", before=[1]), Word("chased"), Word("yesterday", position=1)]
    ordering = complete(english, words)
    place = {word.input_id: number for number, word in enumerate(ordering.words, 1)}
    assert place[4] == 1
    assert place[2] < place[1]
    assert ordering.words[place[1] - 1].head == place[3]
    assert added(ordering)


def test_a_list_has_other_words_and_is_sorted(english):
    found = english.nbest(["keys", "left", "table"], 8, complete=True)
    assert len({each.text for each in found}) == 8
    assert len({tuple(sorted(added(each))) for each in found}) > 1
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


@pytest.mark.parametrize("size", [5, 1024])
def test_without_time_every_word_still_comes(english, size):
    ordering = complete(english, [*Random(0).choices(FORMS, k=size - 1), "went"], timeout=0)
    assert ordering.fallback
    assert not added(ordering)
    assert sorted(given_forms(ordering)) == list(range(1, size + 1))


def test_a_trained_model_without_a_network_learns_it(treebank, tmp_path):
    linearize.train(treebank * 4, engine="beam").save(tmp_path / "model")
    assert complete(linearize.load(tmp_path / "model"), "river walked we").text == "We walked to the river ."
