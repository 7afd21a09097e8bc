"""The inflector leaves a form alone if it is right, and changes one that an edit has made wrong."""

from dataclasses import replace
from random import Random

import pytest

import linearize
from linearize import Word
from tools.english_lexicon import inflections

XPOS = {  # of the lexicon's forms, and of their lemmas
    "NOUN|Number=Plur": ("NNS", "NN"),
    "VERB|Tense=Past|VerbForm=Fin": ("VBD", "VB"),
    "VERB|Tense=Past|VerbForm=Part": ("VBN", "VB"),
    "VERB|VerbForm=Ger": ("VBG", "VB"),
    "ADJ|Degree=Cmp": ("JJR", "JJ"),
}


def inflected(model, form, lemma, xpos):
    """Inside a sentence, where it takes no capital."""
    return model.inflect([Word("It", lemma="it", xpos="PRP"), Word(form, lemma=lemma, xpos=xpos)]).words[1].form


@pytest.mark.parametrize(
    ("form", "lemma", "xpos", "expected"),
    [
        ("million", "million", "CD", None),
        ("tooth", "tooth", "NN", None),
        ("1000.00", "1000.00", "CD", None),
        ("1,000", "1000", "CD", None),
        ("1970s", "1970", "NNS", None),
        ("1970s", "1970s", "NNS", None),
        ("’m", "’m", "VBP", None),
        ("schoolchildren", "schoolchildren", "NNS", None),
        ("Zorbians", "Zorbians", "NNPS", None),
        ("learnt", "learn", "VBD", None),
        ("n't", "not", "RB", None),
        ("HUGE", "huge", "JJ", None),
        ("teeth", "tooth", "NN", "tooth"),
        ("sleeps", "sleep", "VBD", "slept"),
        ("learnt", "learn", "VBZ", "learns"),
        ("Dogs", "dog", "NN", "Dog"),
        ("dogs", "cat", "NNS", "cats"),
        ("walrus", "walrus", "NNS", "walruses"),
        ("wound", "wound", "VBD", "wounded"),
    ],
)
def test_a_form_stays_if_it_fits(english, form, lemma, xpos, expected):
    assert inflected(english, form, lemma, xpos) == (expected or form)


def test_the_lexicon_s_forms_stay_and_its_base_forms_are_their_lemmas(english, shared_data):
    rows = [row for row in inflections(shared_data / "en_lexicon" / "agid-infl.txt.gz") if row[2] in XPOS]
    for lemma, form, cell in Random(0).sample([row for row in rows if row[0].islower() and row[0] != row[1]], 3000):
        own, base = XPOS[cell]
        assert inflected(english, form, lemma, own) == form
        assert inflected(english, form, lemma, base) == inflected(english, lemma, lemma, base) == lemma


def test_the_treebank_s_forms_stay(english, shared_data):
    """The few that change are mistakes of the writers or of the annotation, such as `a hour`."""
    treebank = [each.words for each in linearize.read(shared_data / "en_ewt" / "train.conllu.gz")]
    pairs = [pair for words in treebank[::4] for pair in zip(words, english.inflect(words), strict=True)]
    assert sum(given.form.lower() != made.form.lower() for given, made in pairs) < len(pairs) / 3000
    bases = {(word.lemma, word.xpos) for words in treebank for word in words if word.form == word.lemma}
    for lemma, xpos in bases:
        if xpos in ("NN", "NNP", "JJ", "RB", "VB", "CD"):
            assert inflected(english, lemma, lemma, xpos) == lemma


def tree(*rows, start=0):
    return [
        Word(form, lemma=lemma, upos=upos, xpos=xpos, head=int(head) and int(head) + start, label=label)
        for form, lemma, upos, xpos, head, label in map(str.split, rows)
    ]


BARKED = "The the DET DT 2 det", "dog dog NOUN NN 3 nsubj", "barked bark VERB VBD 0 root", ". . PUNCT . 3 punct"
WENT = "We we PRON PRP 2 nsubj", "went go VERB VBD 0 root", "! ! PUNCT . 2 punct"


@pytest.mark.parametrize("from_lemmas", [False, True])
def test_each_sentence_keeps_its_capital_and_its_space(english, from_lemmas):
    words = [*tree(*BARKED), *tree(*WENT, start=4), *tree(*BARKED, start=7)]
    words = [replace(word, form=word.lemma) for word in words] if from_lemmas else words
    assert english.detokenize(english.inflect(words)) == "The dog barked. We went! The dog barked."


def test_a_capital_goes_when_its_word_no_longer_starts_the_sentence(english):
    words = [*tree("then then ADV RB 4 advmod"), *tree(*BARKED, start=1)]
    assert english.inflect(words).text == "Then the dog barked ."


def test_a_lemma_s_own_capital_is_not_taken_for_that_of_a_start(english):
    assert english.inflect(tree("the the DET DT 2 det", "spanish spanish ADJ JJ 0 root")).text == "The Spanish"


def test_nothing_is_contracted_unasked(english):
    rows = "I I PRON PRP 4 nsubj", "do do AUX VBP 4 aux", "not not PART RB 4 advmod", "know know VERB VB 0 root"
    words = tree(*rows)
    words[2] = replace(words[2], feats="Polarity=Neg")
    assert english.inflect(words).text == "I do not know"
