import pytest

from linearize import Word
from linearize.encoding._bag import Bag

PLAIN = [Word("The", head=2, label="nonsense"), Word("DOG", lemma="dog", upos="NOUN", head=3), Word("ran", xpos="??")]
OTHERS = [
    Word("Über"),
    Word("big house"),
    Word(choices=["a", "an"]),
    Word("not", head=3, lin=1),
    Word("so", position=1),
]


def facts(bag):
    return bag.outline(), bag.sources, bag.forms(), bag.unseen, bag.ngram_shares()


def test_plain_words_wait_for_the_kernel_and_are_encoded_alike(english):
    bag = Bag(PLAIN, english.model.language, later=True)
    assert bag.length == 0
    assert bag.advance(1)
    assert facts(bag) == facts(Bag(PLAIN, english.model.language))
    assert bag.unseen == [(0, "label", "nonsense"), (2, "XPOS", "??")]


@pytest.mark.parametrize("word", OTHERS)
def test_a_word_that_needs_python_has_its_bag_encoded_at_once(english, word):
    words = [*PLAIN, word]
    assert facts(Bag(words, english.model.language, later=True)) == facts(Bag(words, english.model.language))
