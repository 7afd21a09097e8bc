"""spaCy's and Stanza's objects, by stand-ins with the same attributes."""

from types import SimpleNamespace

import pytest

import linearize
from linearize import InputError, Sentence, Word
from linearize.pipeline.run import portable


class Doc(list):
    ents = ()


def doc(*rows):
    """From each token's text, its head's index and its label."""
    tokens = Doc(
        SimpleNamespace(i=i, text=text, dep_=label, lemma_="", pos_="", tag_="", morph="")
        for i, (text, _, label) in enumerate(rows)
    )
    for token, (_, head, _) in zip(tokens, rows, strict=True):
        token.head, token.doc = tokens[head], tokens
    return tokens


def stanza(*rows):
    tags = {"lemma": None, "upos": "X", "xpos": "_", "feats": None}
    words = [SimpleNamespace(id=i, text=t, head=h, deprel=label, **tags) for i, (t, h, label) in enumerate(rows, 1)]
    return SimpleNamespace(words=words, ents=[], tokens=[SimpleNamespace(id=(w.id,), words=[w]) for w in words])


def arcs(given):
    return [(word.form, word.head) for word in Sentence(given)]


BARNS = doc(("Cows", 1, "nsubj"), ("sleep", 1, "ROOT"), ("in", 1, "prep"), ("barns", 2, "pobj"))


def test_a_token_s_fields():
    (token,) = tokens = doc(("ran", 0, "ROOT"))
    token.lemma_, token.pos_, token.tag_, token.morph = "run", "VERB", "VBD", "Tense=Past"
    assert Sentence(tokens).words == (
        Word("ran", lemma="run", upos="VERB", xpos="VBD", feats="Tense=Past", head=0, label="ROOT"),
    )


def test_a_head_outside_a_span_is_not_given():
    assert arcs(BARNS[2:]) == [("in", None), ("barns", 1)]


def test_white_space_is_no_word():
    tokens = doc(("\n", 1, "dep"), ("Go", 1, "ROOT"), (" ", 1, "dep"), ("New\nYork", 2, "dobj"))
    assert arcs(tokens) == [("Go", 0), ("New York", 1)]


def test_an_unparsed_text_is_a_bag():
    assert Sentence(doc(("dog", 0, ""), ("The", 1, ""))) == Sentence("dog The")
    assert arcs(stanza(("dog", None, None), ("The", None, None))) == [("dog", None), ("The", None)]


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="own ancestor"):
        Sentence(doc(("a", 1, "dep"), ("b", 0, "dep")))


def test_sentences_stay_in_turn(english):
    tokens = doc(("thanks", 0, "ROOT"), (".", 0, "punct"), ("We", 3, "nsubj"), ("left", 3, "ROOT"), (".", 3, "punct"))
    first = stanza(("thanks", 0, "root"), (".", 1, "punct"))
    second = stanza(("We", 2, "nsubj"), ("left", 0, "root"), (".", 2, "punct"))
    for given in tokens, tokens[::-1], SimpleNamespace(sentences=[first, second]):
        assert english.order(given).text == "thanks . We left ."


def test_they_go_wherever_a_sentence_does(english, tmp_path):
    sentence = stanza(("Cows", 2, "nsubj"), ("sleep", 0, "root"))
    linearize.write([BARNS, sentence], tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "Cows sleep in barns\nCows sleep\n"
    assert linearize.evaluate([BARNS, sentence], english.order_many([BARNS, sentence])).exact == 2
    assert portable(BARNS) == Sentence(BARNS)
    with pytest.raises(InputError, match="give its `sents`"):
        english.order_many(BARNS)


def test_token_numbers_count_within_one_document(english):
    first = doc(("The", 1, "det"), ("dog", 2, "nsubj"), ("barked", 2, "ROOT"), (".", 2, "punct"))
    second = doc(("I", 1, "nsubj"), ("came", 1, "ROOT"), ("home", 1, "advmod"), (".", 1, "punct"))
    assert english.order([*first, *second]).text == "The dog barked . I came home ."
    assert english.order([*second, *first]).text == "I came home . The dog barked ."
    assert arcs([*second, *first[:2]])[-2:] == [("The", 6), ("dog", None)]  # A lone subtree is a phrase to place.


@pytest.mark.parametrize("gone", [1, 4, 7])
def test_a_sentence_without_its_root_keeps_to_itself(english, gone):
    names = ["Ann", "ran", "away", "Bob", "sang", "well", "Cy", "left", "early"]
    tokens = doc(*((name, at // 3 * 3 + 1, ("nsubj", "ROOT", "advmod")[at % 3]) for at, name in enumerate(names)))
    words = english.order([token for token in tokens if token.i != gone]).words
    sentences = [names.index(word.form) // 3 for word in words]
    assert sentences == sorted(sentences)
    assert all(not word.head or sentences[word.head - 1] == sentences[at] for at, word in enumerate(words))


@pytest.mark.parametrize("knows_sentence", [False, True])
def test_stanza_s_numbers_count_within_one_sentence(knows_sentence):
    sentences = [stanza(("We", 2, "nsubj"), ("left", 0, "root")), stanza(("Go", 0, "root"), ("home", 1, "advmod"))]
    for index, sentence in enumerate(sentences if knows_sentence else ()):
        sentence.index, sentence.doc = index, sentences
        for word in sentence.words:
            word.sent = sentence
    for field in "words", "tokens":
        given = (each for sentence in sentences for each in getattr(sentence, field))
        assert arcs(given) == [("We", 2), ("left", 0), ("Go", 0), ("home", 3)]


def test_tokens_mix_with_strings_and_anything_else_gets_one_line():
    assert arcs([*BARNS[:2], "soundly", Word("often", head=2)]) == [
        ("Cows", 2),
        ("sleep", 0),
        ("soundly", None),
        ("often", 2),
    ]
    with pytest.raises(InputError, match=r"^word 2 is [^\n]{1,120}$"):
        Sentence(["a", [BARNS] * 3])
