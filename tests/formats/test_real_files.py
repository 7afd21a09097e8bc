"""Each kind of untidy file, in every reader."""

import bz2
import gzip
import lzma
import re
import subprocess
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linearize
from linearize import InputError, Sentence, Word
from linearize.core.sentence import NO_BREAKS
from tests.conftest import row

# Each has two sentences, of the words FIRST and "café", with the second as the head.
SAMPLES = {
    "text": "FIRST café\n",
    "conllu": row(1, "FIRST", 2) + row(2, "café", 0) + "\n",
    "sr": row(1, "FIRST", 2, feats="lin=-1") + row(2, "café", 0) + "\n",
    "jsonl": '{"words": [{"form": "FIRST", "head": 2}, {"form": "café", "head": 0}]}\n',
    "conllx": "1\tFIRST\t_\tD\tDT\t_\t2\tNMOD\t2\tNMOD\n2\tcafé\t_\tN\tNN\t_\t0\tROOT\t0\tROOT\n\n",
    "conll2009": "1\tFIRST\t_\t_\t_\tDT\t_\t_\t_\t2\t_\tNMOD\t_\t_\n2\tcafé\t_\t_\tNN\tX\t_\t_\t0\t1\tR\tX\t_\t_\n\n",
    "penn": "( (NP\n  (DT FIRST)\n  (NN café) ))\n\n",
    "zgen": "FIRST DT 1 NMOD\ncafé NN -1 ROOT\n\n",
}
CHANGES = {
    "gz": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "two bz2 streams": lambda text: bz2.compress(text[:5].encode()) + bz2.compress(text[5:].encode()),
    "padded xz": lambda text: lzma.compress(text[:5].encode()) + bytes(4) + lzma.compress(text[5:].encode()),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 BE, gz": lambda text: gzip.compress(("\ufeff" + text).encode("utf-16-be")),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "stray tabs": lambda text: "\t" + text.replace("\n", "\t\n\t").removesuffix("\t"),
    "stray no-break spaces": lambda text: "\xa0" + text.replace("\n", "\xa0\n\xa0").removesuffix("\xa0"),
    "more separators": lambda text: text.replace("\n\n", "\n \t\n\n\n"),
}
COLUMN_FORMATS = ["conllu", "conllx", "conll2009", "sr"]


def sample(format, first="the"):
    return SAMPLES[format].replace("FIRST", first) * 2


def needed(format):
    """ZGen's rows look like text, so they are never guessed."""
    return {"format": format} if format == "zgen" else {}


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_and_read(read, format):
    sentences = read(sample(format), **needed(format))
    assert sentences == read(sample(format), format=format)
    heads = [None, None] if format == "text" else [2, 0]
    assert [[(word.form, word.head) for word in each] for each in sentences] == [
        [("the", heads[0]), ("café", heads[1])]
    ] * 2
    assert read("", format=format) == []


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("format", SAMPLES)
def test_an_untidy_file_reads_as_the_clean_one(read, format, change):
    assert read(CHANGES[change](sample(format)), **needed(format)) == read(sample(format), format=format)


@pytest.mark.parametrize("format", SAMPLES)
def test_an_encoding_that_does_not_announce_itself(read, format):
    with pytest.raises(InputError, match=r"input:\d: .*--encoding"):
        read(sample(format).encode("latin-1"), format=format)
    assert read(sample(format).encode("latin-1"), format=format, encoding="latin-1")[1].text == "the café"


@pytest.mark.parametrize("form", ["_", "#", "#tag", "1\xa0000", "a\u2028b", "a\x85b", "a\u2029"])
@pytest.mark.parametrize("format", SAMPLES)
def test_odd_words_are_words(read, format, form):
    assert [[word.form for word in each] for each in read(sample(format, form), format=format)] == [[form, "café"]] * 2


@pytest.mark.parametrize("format", COLUMN_FORMATS)
def test_spaces_in_a_form_between_columns_and_header_rows(read, format):
    assert read(sample(format, "100 000"))[0].words[0].phrase_head == 0
    clean = read(sample(format), format=format)
    assert read(sample(format).replace("\t", "  "), format=format) == clean
    names = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
    if format == "conll2009":
        names = "ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED"
    assert read(names.replace(" ", "\t") + "\n" + sample(format), format=format) == clean


@pytest.mark.parametrize(
    "content", ["1 Hund Hund N NN nom|sg 0 ROOT", "1\tHund\tHund\tN\tNN\tnom", "<S ID=1>\n( (NP (NN\nHund)))\n</S>"]
)
def test_less_usual_layouts_are_recognised(read, content):
    assert [(word.form, word.xpos) for each in read(content) for word in each] == [("Hund", "NN")]


@pytest.mark.parametrize(
    "content",
    [
        *(sample("conllu").replace("\t", separator) for separator in ",;"),
        re.sub(r"[^\t\n]+", r'"\g<0>"', sample("conllu")),
        "My trees\n\n" + sample("conllu"),
        "My trees\n# sent_id = 1\n" + sample("conllu"),
        "```json\n" + sample("jsonl") + "```\n",
    ],
)
def test_a_table_that_cannot_be_read_is_not_taken_for_text(read, content):
    with pytest.raises(InputError, match=r":1: (the row has|the ID is|this is not JSON)"):
        read(content)


@pytest.mark.parametrize("module", [bz2, lzma])
def test_a_long_archive_is_read_whole(read, module):
    lines = [f"{index * 7919 % 100_003} {'a' * (index % 200)}".strip() for index in range(40_000)]
    assert [each.text for each in read(module.compress("\n".join(lines).encode()))] == lines


def test_zgen_phrases_and_unknown_heads(read):
    (sentence,) = read("__Ms._Lee__ NP 1 SUB\nplays _ -1 _\n__it__ _ -1 _\n", format="zgen")
    assert sentence.words == (Word("Ms. Lee", xpos="NP", head=2, label="SUB"), Word("plays"), Word("it"))


def test_zgen_s_extra_columns_are_not_used(read):
    assert read("a DT 1 N extra\nb\tNN\t-1\tN\t7\t8\n", format="zgen") == read("a DT 1 N\nb NN -1 N\n", format="zgen")
    with pytest.raises(InputError, match=":1: the head is '_'"):
        read("New York _ -1 _\n", format="zgen")


@pytest.mark.parametrize("header", ["# global.columns = ", "#global.columns=", ""])
def test_other_columns_end_the_file_even_when_skipping(tiny, tmp_path, header):
    names, found = "ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC", []
    (tmp_path / "input").write_text(f"{row(1, 'Hi')}\n{header}{names}\n" + f"{row(1, 'go', lemma='went')}\n" * 2)
    with pytest.raises(InputError, match=r":3: .*other columns"):
        found.extend(tiny.order_many(linearize.read(tmp_path / "input"), on_error="skip"))
    assert [each.text for each in found] == ["Hi"]


def test_unknown_heads_and_several_roots(read, english):
    (sentence,) = read(row(1, "Yes", 0) + row(2, "no", 0) + row(3, "."))
    assert [word.head for word in sentence] == [0, 0, None]
    assert {word.form for word in english.order(sentence).words if word.head == 0} == {"Yes", "no"}


@pytest.mark.parametrize("engine", ["beam", "tree", "best-first", "grammar"])
def test_decomposed_words_are_ordered_as_composed_ones(engine):
    words = [Word("él", head=2, lemma="él"), Word("llegó", head=0), Word("allí", head=2)]
    decomposed = [replace(word, form=unicodedata.normalize("NFD", word.form)) for word in words]
    model = linearize.train([decomposed] * 3, engine=engine, epochs=5)
    composed, found = model.order(words), model.order(decomposed)
    assert (found.text, found.score) == (unicodedata.normalize("NFD", composed.text), composed.score)


MARKED_UP = (
    "# newdoc id = d\n# sent_id = s\n# text = .won't Sue\n# note = kept\n"
    + row(1, ".", 4, "SpaceAfter=No", lemma=".", upos="PUNCT", label="punct", deps="4:punct")
    + row("2-3", "won't", misc="Gloss=x")
    + row(2, "wo", 4, lemma="will", upos="AUX", label="aux", deps="4:aux")
    + row(3, "n't", 4, lemma="not", upos="PART", label="advmod", deps="4:advmod")
    + row(4, "go", 0, lemma="go", upos="VERB", label="root", deps="0:root")
    + row("4.1", "go", misc="CopyOf=4", lemma="go", upos="VERB", deps="4:conj")
    + row(5, "Sue", 4, "Gloss=y", lemma="Sue", upos="PROPN", label="nsubj", deps="4:nsubj|4.1:nsubj")
    + "\n"
)


def written(tmp_path, sentences):
    linearize.write(sentences, tmp_path / "out.conllu")
    return (tmp_path / "out.conllu").read_text()


def test_a_sentence_is_written_as_it_was_read(read, tmp_path):
    assert written(tmp_path, read(MARKED_UP)) == MARKED_UP


def test_markup_follows_the_words(read, english, tmp_path):
    turned = MARKED_UP.replace("\tgo\tgo\tVERB\t_\t_\t0", "\tgo\tgo\tVERB\tVB\t_\t0")
    (sentence,) = read(turned)
    lines = written(tmp_path, [english.order(sentence)]).splitlines()
    assert lines[:4] == ["# newdoc id = d", "# sent_id = s", "# note = kept", "# text = Sue won't go ."]
    assert [tuple(line.split("\t")[index] for index in (0, 1, 8, 9)) for line in lines[4:-1]] == [
        ("1", "Sue", "4:nsubj|4.1:nsubj", "Gloss=y|InputId=5"),
        ("2-3", "won't", "_", "Gloss=x"),
        ("2", "wo", "4:aux", "InputId=2"),
        ("3", "n't", "4:advmod", "InputId=3"),
        ("4", "go", "0:root", "InputId=4"),
        ("4.1", "go", "4:conj", "CopyOf=4"),
        ("5", ".", "4:punct", "InputId=1"),
    ]
    for ordering in english.nbest(sentence, 30):
        text, go = written(tmp_path, [ordering]), ordering.text.split().index("go") + 1
        assert ("won't" in text) == ("wo n't" in ordering.text)
        assert f"{go}.1\tgo\tgo\tVERB\t_\t_\t_\t_\t{go}:conj\tCopyOf={go}\n" in text
        assert f"\t{go}:nsubj|{go}.1:nsubj\t" in text


def validate(path):
    pytest.importorskip("udtools")
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout


DECLARATION = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"


@pytest.mark.parametrize("detokenize", [False, True])
def test_lists_pass_the_official_validator(read, english, tmp_path, detokenize):
    first = DECLARATION + MARKED_UP.replace("sent_id = s", "parallel_id = pud/one")
    sentences = read(first + MARKED_UP.replace("sent_id = s", "sent_id = 1-2"))
    text = written(tmp_path, english.nbest_many(sentences, 30, detokenize=detokenize))
    assert text.startswith(DECLARATION + "# newdoc id = d\n# sent_id = 1-1\n")
    assert (text.count("global.columns"), text.count("newdoc")) == (1, 2)
    validate(tmp_path / "out.conllu")


def test_misc_that_describes_the_old_order_is_removed(read, english, tmp_path):
    stale = "NewPar=Yes|start_char=0|end_char=4|Entity=(e1)|Bridge=e2<e1|SplitAnte=e2<e1,e3<e1"
    (sentence,) = read(row(1, "left", 0, f"{stale}|Lang=en") + row(2, "We", 1, "start_char=5"))
    assert [word.misc for word in read(written(tmp_path, [english.order(sentence)]))[0]] == [
        "InputId=2",
        "Lang=en|InputId=1",
    ]


@pytest.mark.parametrize("name", ["en_ewt", "es_ancora"])
def test_a_reordered_treebank_is_valid(shared_data, english, tmp_path, name):
    written(tmp_path, english.order_many(list(linearize.read(shared_data / name / "dev.conllu.gz"))[:300]))
    validate(tmp_path / "out.conllu")


# The validator's invalid cases whose meaning is plain: those that come out valid, and those that keep their fault.
TIDIED = """columns-format-minimal empty-sentence extra-empty-line id-with-extra-0 invalid-word-id misplaced-comment
misplaced-comment-end misplaced-comment-mid missing-final-line mwt-nonempty-field non-unix-newline pseudo-empty-line
seemingly-empty-line trailing-tab"""
CARRIED = "misplaced-empty-node-2 multiple-roots nonsequential-empty-node-id space-in-field unicode-normalization"


def test_the_validator_s_own_cases(shared_data, english, tmp_path):
    paths, orderings = sorted((shared_data / "conllu_cases").glob("*valid/*.conllu")), []
    assert len(paths) > 50
    for path in paths:
        if path.parent.name == "invalid" and path.stem not in (TIDIED + " " + CARRIED).split():
            with pytest.raises(InputError, match=rf"{path.name}:\d+: "):
                list(linearize.read(path))
            continue
        found = list(english.order_many(linearize.read(path)))
        forms = re.findall(r"^\d+\t([^\t]+)", path.read_text(), re.MULTILINE)
        assert sorted(word.form for each in found for word in each.words) == sorted(forms), path
        orderings += [] if path.stem in CARRIED.split() else found
    # The validator wants enhanced graphs in all sentences of a run, or in none.
    for enhanced in (False, True):
        written(tmp_path, [replace(each, id=None) for each in orderings if bool(each.given.markup.deps) == enhanced])
        validate(tmp_path / "out.conllu")


VALUES = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\t\n\r\0|"), min_size=1).filter(
    lambda text: text == text.strip(" " + NO_BREAKS) != "_" and "lin=" not in text
)


@st.composite
def sentences(draw):
    words = []
    for index in range(draw(st.integers(1, 6))):
        form = draw(VALUES)
        fields = {name: draw(st.none() | VALUES) for name in ("upos", "xpos", "label", "lemma", "feats", "misc")}
        head, phrase_head = draw(st.none() | st.integers(0, index)), draw(st.integers(0, 1)) if " " in form else None
        words.append(Word(form, head=head, phrase_head=phrase_head, **fields))
    return Sentence(words, id=draw(st.from_regex(r"[a-z0-9]+", fullmatch=True)))


@pytest.mark.parametrize("name", ["out.conllu", "out.jsonl"])
@given(items=st.lists(sentences(), max_size=3))
def test_any_sentence_survives_writing_and_reading(tmp_path_factory, name, items):
    path = tmp_path_factory.getbasetemp() / name
    linearize.write(items, path)
    assert list(linearize.read(path)) == items


@pytest.mark.parametrize("format", SAMPLES)
@given(data=st.data())
def test_a_damaged_file_gives_sentences_or_a_located_error(tmp_path_factory, format, data):
    content, path = bytearray(sample(format).encode()), tmp_path_factory.getbasetemp() / "damaged"
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 3))] = data.draw(
            st.sampled_from([b"", *(bytes([each]) for each in b'\t\n 09_#()-."\xff')])
        )
    path.write_bytes(content)
    try:
        assert all(
            isinstance(each, Sentence)
            for each in linearize.read(path, format=data.draw(st.sampled_from([None, format])))
        )
    except InputError as error:
        assert str(error).startswith(f"{path}:")  # noqa: PT017
        assert "\n" not in str(error)  # noqa: PT017
