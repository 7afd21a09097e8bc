"""Word choice in best-first."""

import pytest

import linearize
from benchmarks import choice
from linearize import Word
from linearize.treebank.alternatives import Alternatives


@pytest.mark.parametrize(("subject", "verb"), [("They", "are"), ("She", "is"), ("I", "am")])
def test_the_default_output_has_the_form_that_suits_the_bag(english, subject, verb):
    best = english.order([subject, Word(choices=["is", "are", "am"]), "happy", "."], engine="best-first", steps=1)
    assert best.fallback
    assert verb in best.text.split()


def test_the_default_output_has_the_likely_optional_words(english):
    words = [*["I", "want", "go", "home", "."], *(Word(form, optional=True) for form in ("to", "of", "an"))]
    assert {"to", "of", "an"} & set(english.order(words, engine="best-first", steps=1).text.split()) == {"to"}


def test_an_unlikely_form_stays_in_the_list_and_on_the_scale(english):
    words = [Word("They", head=2), Word(choices=["are", "is"], head=0), Word("here", head=2)]
    orders = english.nbest(words, 20, engine="best-first")
    assert orders[0].text == "They are here"
    assert "They is here" in [each.text for each in orders]
    assert english.score(words, engine="best-first") == pytest.approx(orders[0].score, abs=1e-4)


def test_it_is_trained_with_best_first_on_the_usual_mix(treebank):
    def parts(**options):
        return linearize.train(treebank, epochs=1, **options).info["training"]

    assert "chooser" in parts(engine="best-first")
    assert "chooser" not in parts(engine="best-first", tags=1) | parts(engine="tree")


def test_it_does_better_than_guessing(english, shared_data):
    gold = list(linearize.read(shared_data / "en_ewt" / "dev.conllu.gz"))
    short, alternatives = [each for each in gold if len(each) < 15][::10], Alternatives([each.words for each in gold])
    assert choice.optional(english, short, alternatives, "best-first", "bag")["F1"] > 68
