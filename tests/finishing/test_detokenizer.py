"""Joining words into text, in English and in languages that small treebanks teach."""

from pathlib import Path

import pytest

import linearize
from linearize import Sentence, Word
from linearize.core.sentence import spaced_text
from linearize.finishing.detokenizer import Detokenizer
from tests.conftest import row


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("We shouldn't go , and they mustn't either .", "We shouldn't go, and they mustn't either."),
        ("You’re sure he’s Zorblat’s friend ?", "You’re sure he’s Zorblat’s friend?"),
        ("He said `` it 's -LRB- mostly -RRB- fine , '' and left .", 'He said "it\'s (mostly) fine," and left.'),
        ("-LCB- a -RCB- or -LSB- b -RSB- is 3\\/4", "{a} or [b] is 3/4"),
        ("He called it ` odd ' today", "He called it 'odd' today"),
        ("Run ` ls ` now", "Run `ls` now"),
        ('" Stop , " she said . " Now . "', '"Stop," she said. "Now."'),
        ("The dogs ' bowls are in the boys ' room .", "The dogs' bowls are in the boys' room."),
        ("It costs € 3 or 4 € today", "It costs €3 or 4 € today"),
        ("I saw 北京 today .", "I saw 北京 today."),
        ("私 は Python が 好き です 。", "私はPythonが好きです。"),
    ],
)
def test_the_bundled_model(english, words, text):
    assert english.detokenize(words) == text


@pytest.mark.parametrize("inflect", [False, True])
def test_penn_s_brackets_are_ordered_as_brackets(english, inflect):
    forms = ["-RRB-", "PDF", "-LRB-", "file"]
    words = [Word(form, lemma=form, head=head) for form, head in zip(forms, [2, 4, 2, 0], strict=True)]
    assert "(PDF)" in english.order(words, inflect=inflect, detokenize=True).text


def as_words(line):
    """`form/UPOS`, or `form/UPOS/lemma`."""
    parts = (each.split("/") for each in line.split())
    return [Word(form, upos=upos, lemma=lemma[0] if lemma else form.lower()) for form, upos, *lemma in parts]


def as_conllu(line):
    """`range=word+word` is a contraction, and no space follows an apostrophe."""
    rows, count = "", 0
    for token in line.split():
        whole, _, parts = token.rpartition("=")
        words = as_words(parts.replace("+", " "))
        rows += row(f"{count + 1}-{count + len(words)}", whole) if whole else ""
        for word in words:
            misc = "SpaceAfter=No" if word.form.endswith("'") else "_"
            rows += row(count := count + 1, word.form, min(count - 1, 1), misc, lemma=word.lemma, upos=word.upos)
    return rows + "\n"


FRENCH = [
    *(f"il/PRON voit/VERB le/DET {noun}/NOUN" for noun in ("mur", "pont", "bus", "toit")),
    *(f"il/PRON voit/VERB l'/DET/le {noun}/NOUN" for noun in ("ours", "ami", "or", "avion")),
    *(f"il/PRON va/VERB au=à/ADP+le/DET {noun}/NOUN" for noun in ("port", "parc", "lac")),
    *(f"s'/SCONJ/si il/PRON {verb}/VERB" for verb in ("va", "voit", "dort", "rit", "lit")),
    "si/SCONJ tu/PRON pars/VERB",
    "il/PRON pense/VERB à/ADP partir/VERB",
]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("il/PRON voit/VERB le/DET étang/NOUN", "il voit l'étang"),
        ("Le/DET ours/NOUN voit/VERB le/DET chat/NOUN", "L'ours voit le chat"),
        ("il/PRON va/VERB à/ADP le/DET zoo/NOUN", "il va au zoo"),
        ("À/ADP le/DET zoo/NOUN", "Au zoo"),
        ("À/ADP LE/DET ZOO/NOUN", "AU ZOO"),
        ("il/PRON pense/VERB à/ADP le/PRON vendre/VERB", "il pense à le vendre"),
        ("il/PRON va/VERB à/ADP le/DET étang/NOUN", "il va à l'étang"),
        ("il/PRON va/VERB à/ADP la/DET gare/NOUN", "il va à la gare"),
        ("il/PRON va/VERB par/ADP le/DET pont/NOUN", "il va par le pont"),
        ("si/SCONJ il/PRON part/VERB", "s'il part"),
        ("si/SCONJ on/PRON part/VERB", "si on part"),
    ],
)
def test_elision_and_fusion(read, words, text):
    detokenizer = Detokenizer.train(read("".join(map(as_conllu, FRENCH))))
    assert spaced_text(detokenizer.space_out(as_words(words))) == text


def test_conllu_has_the_elided_form_that_its_text_has(read, tmp_path):
    model = linearize.train(read("".join(map(as_conllu, FRENCH))), engine="tree", epochs=1)
    words = [Word("le", upos="DET", head=2, position=1), Word("ours", upos="NOUN", head=0)]
    linearize.write([model.order(words, detokenize=True)], tmp_path / "out.conllu")
    assert "# text = l'ours\n1\tl'\t" in (tmp_path / "out.conllu").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("seen", "words", "text"),
    [
        (["tomándolo=tomando/VERB+lo/PRON", "mirándolo=mirando/VERB+lo/PRON"], "hablando/VERB lo/PRON", "hablándolo"),
        ([f"{stem}ו={stem}_/NOUN+_של_/ADP+_הוא/PRON" for stem in ("בית", "קול")], "שם_/NOUN _של_/ADP _הוא/PRON", "שמו"),
        (["ביתו=בית_/NOUN+_של_/ADP+_הוא/PRON"], "ספר_/NOUN", "ספר"),
        (["iyidir=iyi/ADJ+dir/AUX", "Serindir=Serin/ADJ+dir/AUX"], "İnce/ADJ dir/AUX", "İncedir"),
    ],
    ids=["an accent", "marks of cuts and a final letter", "a lone mark", "a dotted capital"],
)
def test_an_unseen_stem_takes_seen_affixes(read, seen, words, text):
    detokenizer = Detokenizer.train(read("".join(map(as_conllu, seen * 3))))
    assert spaced_text(detokenizer.space_out(as_words(words))) == text


def test_a_treebank_without_marked_spaces_teaches_by_its_text_or_by_convention(read):
    rows = row(1, "oui", 0) + row(2, "!", 1) + "\n"
    words = Sentence(["non", "!"]).words
    assert spaced_text(Detokenizer.train(read(f"# text = oui !\n{rows}" * 3)).space_out(words)) == "non !"
    assert spaced_text(Detokenizer.train(read(rows * 3)).space_out(words)) == "non!"


def test_a_script_without_spaces_has_one_only_between_foreign_words(read):
    def unmarked(line):
        return "".join(row(at + 1, form, min(at, 1)) for at, form in enumerate(line.split())) + "\n"

    detokenizer = Detokenizer.train(read(unmarked("然後 , 1950 年 的 San Jose 很 小") * 3))
    words = Sentence(["首先", ",", "1960", "年", "的", "New", "York", "很", "大"]).words
    assert spaced_text(detokenizer.space_out(words)) == "首先,1960年的New York很大"


def test_a_model_of_the_first_release_keeps_its_spellings():
    model = linearize.load(Path(__file__).parents[1] / "data" / "format-1.model")
    assert model.detokenize("The dog saw a -LRB- cat -RRB- .") == "The dog saw a -LRB- cat -RRB- ."


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ('The shelf is 30 " wide .', 'The shelf is 30" wide.'),
        ('Order 8 " and 12 " tiles .', 'Order 8" and 12" tiles.'),
        ("The shed is 10 ' by 12 ' .", "The shed is 10' by 12'."),
        ('She said " take 5 " and left .', 'She said "take 5" and left.'),
        ("It is 5 % more .", "It is 5% more."),
        ("It weighs 12 kg .", "It weighs 12 kg."),
        ("We drove 80 km at 60 mph .", "We drove 80 km at 60 mph."),
        ("the fee -lrb- in euros -rrb- is due", "the fee (in euros) is due"),
        ("Use -lcb- x -rcb- or -lsb- y -RSB- .", "Use {x} or [y]."),
        ("-Lrb- so -Rrb-", "(so)"),
    ],
)
def test_units_inch_marks_and_penn_s_brackets_in_any_case(english, words, text):
    assert english.detokenize(words) == text


@pytest.mark.parametrize("forms", ["long - term plans", "sugar - free gum", "Zorb - like shapes"])
def test_a_hyphen_that_joins_a_modifier_to_its_head_has_no_spaces(english, forms):
    columns = zip(forms.split(), [None, "HYPH", None, None], [3, 3, 4, 0], strict=True)
    words = [Word(form, xpos=xpos, head=head) for form, xpos, head in columns]
    assert english.detokenize(words) == forms.replace(" - ", "-")
