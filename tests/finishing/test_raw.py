"""Text as people type it: as input, and for training."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import linearize
from linearize import InputError
from linearize.training.raw_text import tokenized
from tests.conftest import row, run


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("I don't know (yet).", "I don't know ( yet ) ."),
        ("Mr. Lee left the U.S. at 9:30, with $1,000.50!", "Mr. Lee left the U.S. at 9:30 , with $1,000.50 !"),
        ("“See http://a.example/x?y=1.”", "“ See http://a.example/x?y=1 . ”"),
        ("The dogs' well-worn bowls…", "The dogs' well-worn bowls …"),
        ("She said 'no' :)", "She said ' no ' :)"),
    ],
)
def test_marks_are_split_off_and_words_stay_whole(english, line, tokens):
    assert english.tokenize(line).text == tokens


def test_the_command_gives_text_as_it_was_typed():
    lines = "you? Can help me\n\ndon’t I know.\r\nJohn's isn't here. car"
    assert (
        run("order", "--from", "raw", input=lines).stdout
        == "Can you help me?\n\nI don’t know.\nJohn's car isn't here.\n"
    )


@settings(max_examples=60)
@given(st.text("ab I'’\"“”.,!?()-$5_北。😀\u0301\xa0\t", max_size=25))
def test_no_character_is_lost_or_added(english, line):
    assume(sum(map(line.count, ".!?。")) < 2)  # Several sentences are refused.
    text = english.order(english.tokenize(line), network=False).text
    assert sorted("".join(text.split())) == sorted("".join(line.split()))


def test_the_order_of_the_typed_words_is_irrelevant(english):
    pieces = ["\"It's", 'late,"', "Dr.", "Ng", "said."]
    assert len({english.order(english.tokenize(" ".join(pieces[at:] + pieces[:at]))).text for at in range(5)}) == 1


def test_a_line_of_too_many_tokens_is_refused(read):
    with pytest.raises(InputError, match=r":1: .*words"):
        read("a, " * 100_000, format="raw")


def test_training_text_is_cut_as_the_treebank_is(read):
    rows = row(1, "I", 2) + row("2-3", "don't") + row(2, "do", 0) + row(3, "n't", 2) + "\n"
    rows += row(1, "東京", 0) + row(2, "へ", 1) + row(3, "行く", 1) + "\n"
    assert list(tokenized(["We don’t, (ever).", "京都へ行く。"], read(rows), [])) == [
        "We do n't , ( ever ) .",
        "京都 へ 行く 。",
    ]


def test_without_a_treebank_the_tokenised_text_teaches_or_nothing_does():
    lines = ["We don't.", "東京へ"]
    assert list(tokenized(lines, [], ["I do n't", "東京 へ"])) == ["We do n't .", "東京 へ"]
    assert list(tokenized(lines, [], [])) == ["We don't .", "東 京 へ"]


def test_raw_text_trains_the_model_that_its_tokens_do(treebank, tmp_path):
    (tmp_path / "typed").write_bytes("\ufeffThe dog, alas, left.\r\n\r\nIt (the cat) stayed!".encode())
    (tmp_path / "tokens").write_text("The dog , alas , left .\nIt ( the cat ) stayed !\n")
    raw, text, neither = (
        linearize.train(treebank, engine="beam", epochs=1, **source).score("The dog , alas , left .")
        for source in ({"raw_text": tmp_path / "typed"}, {"text": tmp_path / "tokens"}, {})
    )
    assert raw == text != neither


def test_raw_text_alone_trains_a_model_for_raw_text(tmp_path):
    (tmp_path / "typed").write_text("Well, we don't sing.\nWell, they don't dance.\n" * 5)
    run("train", "--raw-text", tmp_path / "typed", "-o", tmp_path / "model")
    model = linearize.load(tmp_path / "model")
    assert model.order(model.tokenize("dance. don't we Well,")).text == "Well, we don't dance."


@pytest.mark.parametrize("unit", ["dog , ", "狗"])
def test_a_long_line_of_raw_text_loses_nothing(unit):
    (line,) = tokenized([unit * 5000], [], [])
    assert line.split() == unit.split() * 5000
