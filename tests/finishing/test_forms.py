"""Agreement, lexicons, sounds and stacks of suffixes."""

from itertools import product
from random import Random

import pytest

import linearize
from linearize import InputError, Word
from linearize.finishing.forms.backoff import answers, learn_rules
from linearize.finishing.forms.lexicon import parse_tags, read_lexicon
from linearize.finishing.inflector import Inflector
from linearize.storage.model_file import ModelFile
from tests.conftest import run

SHORT = {"sg": "Number=Sing", "pl": "Number=Plur", "pres": "Tense=Pres", "past": "Tense=Past"}


def tree(text):
    """Words are written lemma/UPOS/features/head/label/XPOS/form, and may stop early."""
    words = []
    for word in text.split():
        lemma, upos, feats, head, label, xpos, form = [each or None for each in (word + "/" * 6).split("/")[:7]]
        head, feats = head and int(head), SHORT.get(feats, feats)
        words.append(Word(form or lemma, lemma=lemma, upos=upos, xpos=xpos, feats=feats, head=head, label=label))
    return words


def trained(trees, lexicon=None):
    """An inflector that has been through a model file."""
    part = Inflector.train([tuple(tree(each)) for each in trees], lexicon).pack()
    return ModelFile.assemble({"inflector": part}).unpack("inflector", Inflector.unpack)


def text(inflector, words):
    return " ".join(word.form for word in inflector.inflect(tree(words), lambda _: 0))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("I/PRON//3/nsubj be/AUX/pres/3/cop late/ADJ//0/root", "I am late"),
        ("we/PRON//3/nsubj be/AUX//3/cop/VBD late/ADJ//0/root", "We were late"),
        ("she/PRON//2/nsubj try/VERB//0/root", "She tries"),
        ("cat/NOUN/sg/4/nsubj and/CCONJ//3/cc dog/NOUN/sg/1/conj sleep/VERB/pres/0/root", "Cat and dog sleep"),
        ("cat/NOUN/sg/4/nsubj or/CCONJ//3/cc dog/NOUN/sg/1/conj sleep/VERB/pres/0/root", "Cat or dog sleeps"),
        ("cat/NOUN/sg/4/nsubj and/CCONJ//1/cc dog/NOUN/sg/1/conj be/AUX/pres/0/ROOT", "Cat and dog are"),
        ("there/PRON//2/expl be/VERB/past/0/ROOT owl/NOUN/pl/2/attr", "There were owls"),
        ("dog/NOUN/sg/2/nsubj bark/VERB/pres/0/root and/CCONJ//4/cc bite/VERB/pres/2/conj", "Dog barks and bites"),
        ("dog/NOUN/pl/0/root that/PRON/PronType=Rel/3/nsubj bark/VERB/pres/1/acl:relcl", "Dogs that bark"),
        ("she/PRON//3/nsubj have/AUX/pres/3/aux sing/VERB/past/0/root", "She has sung"),
        ("she/PRON//4/nsubj will/AUX//4/aux be/AUX//4/cop late/ADJ//0/root", "She will be late"),
        ("this/DET//2/det dog/NOUN/pl/0/root", "These dogs"),
        ("they/PRON//2/nsubj walk/VERB/Number=Sing|Person=3|Tense=Pres/0/root", "They walks"),
        ("they/PRON//2/nsubj walk/VERB//0/root/VBZ", "They walks"),
        ("she/PRON//2/nsubj walk/VERB/pres/0/root/VBP", "She walks"),
        ("dog/NOUN/pl/3/nsubj/NN be/AUX/pres/3/cop/VBZ wet/ADJ//0/root", "Dogs are wet"),
        ("clothes/NOUN/Number=Ptan/3/nsubj be/AUX/pres/3/cop wet/ADJ//0/root", "Clothes are wet"),
        ("aim/NOUN/sg/4/nsubj:outer be/AUX/pres/4/cop we/PRON//4/nsubj win/VERB//0/root/VBP", "Aim is we win"),
        ("video/NOUN/pl of/ADP video/NOUN/sg by/ADP video/NOUN/pl", "Videos of video by videos"),
        ("jeans/NOUN/pl Alps/PROPN/pl lens/NOUN/pl over-ride/VERB////VBN", "Jeans Alps lenses over-ridden"),
        ("he/PRON//2/nsubj swim/VERB/past/0/root/VB", "He swam"),
        ("he/PRON//2/nsubj walk/VERB/Number=Sing|Person=3|Tense=Pres/0/root/VBP", "He walks"),
        ("mouse/NOUN/pl///NN mouse/NOUN/sg///NNS louse/////NNS", "Mice mouse lice"),
        ("slit/////VBG slay/////VBN sad/////JJS zep/////VBD", "Slitting slain saddest zepped"),
    ],
)
def test_english_features(english, words, expected):
    assert english.inflect(tree(words)).text == expected


@pytest.mark.parametrize(
    "expected",
    ["An hourly", "A eulogy", "An MBA", "An LGBT", "A UFO", "A NATO", "An 11th", "A 110", "An 18,000", "An $ 80"],
)
def test_the_article_goes_by_sound(english, expected):
    assert english.inflect([Word(lemma="a", xpos="DT"), *expected.split()[1:]]).text == expected


def test_agreement_does_not_depend_on_the_order_and_keeps_the_given_tags(english):
    first = english.order(tree("owl/NOUN/pl/2/nsubj hoot/VERB/pres/0/root/VBD"), inflect=True)
    second = english.order(tree("hoot/VERB/pres/0/root/VBD owl/NOUN/pl/1/nsubj"), inflect=True)
    assert first.text == second.text == "Owls hoot"
    assert (first.words[1].xpos, first.words[1].feats) == ("VBD", "Tense=Pres")


def test_only_features_that_agree_in_the_treebank_are_passed_on():
    """Adjectives have their noun's gender, and a number of their own."""
    trees = [
        f"{noun}/NOUN/Gender={gender}|Number={number}/0/root "
        f"alt/ADJ/Gender={gender}|Number={own}/1/amod//alt{vowel}{'s' * (own == 'Plur')}"
        for (noun, gender, vowel), number, own in product(
            [("casa", "Fem", "a"), ("muro", "Masc", "o")], ["Sing", "Plur"], ["Sing", "Sing", "Plur"]
        )
    ]
    inflector = trained(trees)
    assert text(inflector, "torre/NOUN/Gender=Fem|Number=Plur/0/root alt/ADJ//1/amod") == "torre alta"
    assert text(inflector, "muro/NOUN/sg/0/root alt/ADJ/pl/1/amod") == "muro altos"
    assert text(inflector, "casa/NOUN/sg/0/root alt/ADJ/pl/1/amod") == "casa altas"


def test_suffixes_are_stacked_in_new_ways_and_keep_harmony():
    def word(stem, plural, ours, case):
        low, high = ("a", "u") if "u" in stem else ("e", "i")
        ending = {"Nom": "", "Loc": f"d{low}", "Abl": f"d{low}n"}[case]
        form = stem + f"l{low}r" * plural + f"{high}m{high}z" * ours + ending
        return f"{stem}/NOUN/Case={case}|Number={plural}|Ours={ours}/0/root//{form}"

    stems = ["".join(letters) for letters in product("bgkst", "ui", "lmnrz")]
    stacks = list(product([0, 1], [0, 1], ["Nom", "Loc", "Abl"]))
    for unseen in [(1, 1, "Nom"), (1, 1, "Loc"), (1, 1, "Abl"), (0, 1, "Abl"), (1, 0, "Loc")]:
        random, seen = Random(0), [each for each in stacks if each != unseen]
        inflector = trained([word(stem, *stack) for stem in stems for stack in random.sample(seen, 7)])
        for stem, stack in product(["pul", "dil"], stacks):
            given, form = word(stem, *stack).split("//")
            assert text(inflector, given) == form


def test_listed_morphemes_are_joined():
    pairs = {"가+ㄴ": "간", "오+ㄴ": "온", "집+에": "집에", "산+에": "산에", "물+이": "물이"}
    inflector = trained([f"{lemma}/X//0/root/X/{form}" for lemma, form in pairs.items()])
    assert text(inflector, "보+ㄴ/X////X 학교+에/X////X") == "본 학교에"


def test_turkish_capitals():
    dotless = "\N{LATIN SMALL LETTER DOTLESS I}"
    inflector = trained([f"k{dotless}z/NOUN/sg/0/root//K{dotless}z", "ip/NOUN/sg/0/root//İp"])
    assert [text(inflector, f"{lemma}/NOUN/sg") for lemma in ("ip", "inek", f"{dotless}rk")] == ["İp", "İnek", "Irk"]


def test_a_lexicon_adds_forms_and_spoils_no_others(tmp_path):
    treebank, lexicon, model = tmp_path / "train.jsonl", tmp_path / "forms.tsv", tmp_path / "model"
    linearize.write([linearize.Sentence(tree(f"{noun}/NOUN/pl/0/root//{noun}s")) for noun in "abcde"], treebank)
    lexicon.write_bytes("\ufeffcow\tkine\tN;PL \r\n\r\ncow\tcowen\tNOUN|Case=Gen|Number=Plur\r\n".encode())
    run("train", treebank, "--lexicon", lexicon, "--engine", "grammar", "-o", model)
    words = tree("cow/NOUN/pl cow/NOUN/Case=Gen|Number=Plur sow/NOUN/pl")
    assert linearize.load(model).inflect(words).text == "kine cowen sows"


@pytest.mark.parametrize(
    ("content", "error"),
    [("a\tb\tN;PL\na b N;PL\n", ":2: .*tabs"), ("a\tb\tNNS\n", ":1: 'NNS' has no known tag"), ("\n", "no forms")],
)
def test_a_bad_lexicon_is_refused(tmp_path, content, error):
    (tmp_path / "forms.tsv").write_text(content)
    with pytest.raises(InputError, match=error):
        read_lexicon([tmp_path / "forms.tsv"])


def test_unimorph_tags_become_features():
    assert parse_tags("V;PRS;3;SG") == ("VERB", None, "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin")
    assert parse_tags("V;V.PTCP;PST") == parse_tags("VERB|VerbForm=Part|Tense=Past")


def test_rules_keep_only_the_contexts_that_matter():
    rules = learn_rules([(["", "t"], "s"), (["", "y", "ay"], "s"), (["", "y", "ty"], "ies")])
    assert rules == {"": "s", "ty": "ies"}
    assert list(answers(rules, ["", "y", "ty"])) == ["ies", "s"]
