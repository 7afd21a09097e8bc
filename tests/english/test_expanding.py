"""Telegraphic lines to sentences."""

import json
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linearize
from linearize import InputError, ModelError
from tests.conftest import COMMAND, run


@pytest.mark.parametrize(
    ("line", "pattern"),
    [
        ("me thirsty", r"I am thirsty\."),
        ("him live paris", r"He (lives|is living) in Paris\."),
        ("she no want soup", r"She does not want (the |a )?soup\."),
        ("me no can swim", r"I can not swim\."),
        ("we buy car yesterday", r"We bought (a|the) car yesterday\."),
        ("they not went", r"They did not go\."),
        ("where toilet", r"Where is the toilet\?"),
        ("you can help me?", r"Can you help me\?"),
        ("take 2 tablet morning", r"Take 2 tablets in the morning\."),
        ("we need 5 kg rice", r"We need 5 kg of rice\."),
        ("i dont want egg", r"I don't want (an egg|the egg|eggs)\."),
        ("im tired", r"I'm tired\."),
        ("me cold. close window", r"I am cold\. Close the window\."),
    ],
)
def test_lines_become_sentences(line, pattern):
    assert re.fullmatch(pattern, linearize.expand(line).text)


@pytest.mark.parametrize(
    "line", ["The cat eats fish.", "  Don’t  go!", "Did you see Dr. Lee (my dentist)?", "It rained. We left.", "", "?!"]
)
def test_a_sentence_stays_as_it_is(line):
    assert linearize.expand(line).text == line


@pytest.mark.parametrize("line", ["dog chase cat", "cat chase dog", "nurse give boy pill"])
def test_no_reading_changes_the_roles_the_mood_or_the_tense(english, line):
    for reading in english.expansions(line, 3):
        assert [word.input_id for word in reading.words if word.input_id] == [1, 2, 3, 4][: len(line.split())]
        assert not re.search(r"\b(by|was|were|did|will|can|not)\b|\?", reading.text)


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "me",
                    "no",
                    "not",
                    "go",
                    "shop",
                    "3",
                    "km",
                    "$5",
                    "Zoë",
                    "tea",
                    "?",
                    ".",
                    ",",
                    "(",
                    "é",
                    "🙂",
                    "don't",
                ],
                "a.b/c",
            ]
        ),
        max_size=9,
    )
)
def test_every_word_comes_out_once(english, words):
    found = english.expand(line := " ".join(words))
    kept = [word for word in found.words if word.input_id]
    assert sorted(word.input_id for word in kept) == [*range(1, len(english.tokenize(line)) + 1)]
    assert all(word in found.text for word in words if word in ("3", "$5", "Zoë", "🙂"))
    assert found.text.replace(" ", "") == "".join(word.form for word in found.words)


def test_readings_differ_in_more_than_articles_and_have_a_confidence():
    (line,) = run("expand", "--nbest", 3, "--to", "jsonl", input="man walk park\n").stdout.splitlines()
    readings = json.loads(line)["orderings"]
    assert len({re.sub(r"\b(the|an?) ", "", each["text"].lower()) for each in readings}) == 3
    assert 0 < sum(each["confidence"] for each in readings) <= 1


def test_a_pipe_is_answered_line_by_line():
    with subprocess.Popen([*COMMAND, "expand"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line, sentence in (b"me thirsty\n", b"I am thirsty.\n"), (b"\n", b"\n"):
            process.stdin.write(line)
            assert process.stdout.readline() == sentence
        process.stdin.close()


def test_what_cannot_work_is_refused(tiny):
    with pytest.raises(InputError, match="limit of 60 words"):
        linearize.expand("go shop " * 40)
    with pytest.raises(ModelError, match="network"):
        tiny.expand("dog bark")
