"""A verb that is chosen from several forms agrees with its subject."""

import pytest

from linearize import Word


@pytest.mark.parametrize(
    "text",
    [
        "Tom and I were|was ready .",
        "My wife and I were|was here .",
        "She and he have|has left .",
        "The cat and the dog were|was ready .",
        "Where are|is Tom and Mary ?",
        "The key to the cabinets is|are lost .",
        "Tom or Mary is|are late .",
        "I went home and she was|were there .",
        "If I were|was you , I would go .",
    ],
)
def test_the_first_form_is_chosen(english, text):
    words = [Word(choices=sorted(each.split("|"))) if "|" in each else each for each in text.split()]
    assert sorted(english.order(words).text.split()) == sorted(each.partition("|")[0] for each in text.split())


def test_a_list_is_ranked_by_the_same_scores(english):
    words = ["Tom", "and", "I", Word(choices=["was", "were"]), "ready", "."]
    best, found = english.order(words), english.nbest(words, 5)
    assert (found[0].text, found[0].score) == (best.text, pytest.approx(best.score, abs=0.01))
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
