import os
import subprocess
import sys
import unicodedata
from itertools import permutations

import pytest

import linearize
from linearize import Word
from linearize.core.sentence import reordered
from linearize.engines.parser.parser import Parser

ENGINES = ["tree", "beam", "best-first", "grammar"]
COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))


@pytest.mark.parametrize("finish", [False, True])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_word_with_one_choice_comes_out_as_that_choice(english, engine, finish):
    verb = Word("be", lemma="be", head=0, choices=[Word("is", xpos="VBZ")])
    best = english.order([Word("It", head=2), verb], engine=engine, inflect=finish, detokenize=finish)
    assert (best.text, best.words[1].form, best.words[1].xpos) == ("It is", "is", "VBZ")


def test_so_it_does_among_words_that_are_in_order(english):
    words = [Word("It", head=2), Word("be", head=0, choices=["is"])]
    assert english.inflect(words).text == english.detokenize(words) == "It is"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "words",
    [
        [Word(COMPOSED, head=0), Word(DECOMPOSED, head=0)],
        [Word("a", head=0), Word(COMPOSED, head=1), Word("a", head=0), Word(DECOMPOSED, head=3)],
        [
            *(Word("a", head=0), Word(COMPOSED, head=1, label="det"), Word(DECOMPOSED, head=1, label="obj")),
            *(Word("a", head=0), Word(DECOMPOSED, head=4, label="det"), Word(COMPOSED, head=4, label="obj")),
        ],
    ],
)
def test_normalisation_does_not_let_the_input_s_order_in(tiny, engine, words):
    orders = list(permutations(range(len(words))))
    assert (
        len({tiny.order(reordered(words, order), engine=engine).text for order in orders[:: 1 + len(orders) // 40]})
        == 1
    )


@pytest.mark.parametrize("name", ["jobs", "n"])
def test_none_is_no_count(tiny, name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        tiny.nbest_many(["a"], **{"n": 1, name: None})


def test_detokenizing_leaves_an_untrained_parser_alone(treebank, monkeypatch):
    model = linearize.train(treebank, engine="tree", epochs=1)
    monkeypatch.setattr(Parser, "annotate", None)
    assert model.detokenize("The dog arrived") == "The dog arrived"
    tagged = model.model.parse([Word("The"), Word("dog")])
    assert [(word.upos, word.head) for word in tagged] == [("DET", None), ("NOUN", None)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_fork_during_loading_does_not_hang_the_child():
    program = """
import os, signal, threading, time
from linearize.core.lazy import Lazy
begun = threading.Event()
slow = Lazy(lambda key: (begun.set(), time.sleep(0.3), key)[-1])
threading.Thread(target=slow.__getitem__, args=[1]).start()
begun.wait()
if os.fork():
    print(os.wait()[1])
else:
    signal.alarm(10)
    os._exit(slow[1] + slow[2] - 3)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60) == "0\n"
