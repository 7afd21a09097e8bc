"""The finishers work on a reader's rows as they do on words."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linearize import Sentence, Word
from linearize.core._table import Table, forms_of, is_inflected, with_forms
from linearize.finishing._gaps import Gaps
from linearize.finishing.forms import _words
from linearize.finishing.forms._words import FULL_FORM, WordCache
from linearize.formats import from_conllu, render
from linearize.model.model import Model
from linearize.scoring._classifier import hash_features

ODD_FORMS = ["'", '"', "``", "-LRB-", "-", "Élan", "İ", "5", "$", "n't", "大", "be", "a", "I"]


@settings(max_examples=150)
@given(data=st.data())
@pytest.mark.parametrize("options", [{"inflect": True}, {"detokenize": True}, {"inflect": True, "detokenize": True}])
def test_a_table_is_finished_as_its_words_are(english, treebank, options, data):
    words = []
    for word in data.draw(st.sampled_from(treebank)):
        form = data.draw(st.sampled_from([word.form, word.lemma or word.form]) | st.sampled_from(ODD_FORMS))
        words.append(replace(word, form=form, xpos=data.draw(st.sampled_from([word.xpos, None]))))
    sentence = from_conllu(render("conllu", Sentence(words), 1, False)[0])
    assert isinstance(sentence.rows, Table)
    read, listed = (english.order(each, network=False, **options) for each in (sentence, words))
    assert (read.text, read.words, read.spacing) == (listed.text, listed.words, listed.spacing)


def test_a_table_keeps_its_new_forms_alive(treebank):
    table = with_forms(treebank[0].rows, [f"form {index}" for index in range(len(treebank[0]))])
    assert isinstance(table, Table)
    assert forms_of(table) == [word.form for word in table] == [f"form {index}" for index in range(len(table))]


@pytest.mark.parametrize("lemma", ["", " ", "\xa0", "\u3000", " \t", "a", "für", "a\U0001f600", " a", "a "])
def test_a_word_is_inflected_unless_its_lemma_is_blank(lemma):
    assert is_inflected(Word("a", lemma=lemma)) == bool(lemma.strip())


def test_subclasses_of_str_are_finished_as_strings_are(english):
    words = [Word(form, lemma=form) for form in np.array(["the", "dog", "barked", "."])]
    assert english.order(words, inflect=True, detokenize=True).text == "The dog barked."


def test_a_cache_tells_apart_all_that_its_function_may_read(monkeypatch):
    word = Word("a b", lemma="a", upos="X", xpos="Y", feats="Z=1")
    values = {"form": "b a", "lemma": "b", "upos": "Y", "xpos": "X", "feats": None, "misc": FULL_FORM, "phrase_head": 0}
    words, asked = [word, *(replace(word, **{name: value}) for name, value in values.items())], []
    cache = WordCache(lambda each: asked.append(each) or len(asked))
    assert cache.map([*words, replace(word, head=0, label="root", misc="Other=1")]) == [*range(1, len(words) + 1), 1]
    assert asked == words
    monkeypatch.setattr(_words, "CACHED", 2)
    assert WordCache(lambda each: [each.form]).map(words * 2) == [[each.form] for each in words * 2]


def test_the_features_of_a_gap_hash_as_tuples_do():
    features = Gaps([Word("New York"), Word("'S")], 1).describe(0, None)
    assert features.startswith(hash_features([("york", "'s"), ("york", False), ("'s", False), ("Xx X", "'X")]))
    assert features.endswith(hash_features([()] * 16 + [("k", "'")])[-8:])


def test_only_the_detokenizer_needs_the_tree_at_once(english, monkeypatch):
    monkeypatch.setattr(Model, "tree_of", lambda *_: pytest.fail("it was parsed"))
    assert english.order([Word(lemma="dog", xpos="NNS"), Word(lemma="bark", xpos="VBP")], inflect=True).text
