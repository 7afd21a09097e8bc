import json

import pytest

import linearize
from linearize import InputError, Word
from ..conftest import run

SENTENCES = {
    "bag": "The dog barks .",
    "tree": [Word("The", head=2), Word("dog", head=3), Word("barks", head=0)],
    "partial": [Word("The", head=2), "dog", "barks"],
    "flexible": [Word("The", optional=True), "old dog", Word(choices=["bark", "barks"])],
}


@pytest.mark.parametrize("name", SENTENCES)
@pytest.mark.parametrize("model", ["english", "tiny"])
def test_the_shares_sum_to_the_score(request, model, name):
    model = request.getfixturevalue(model)
    found = model.appraise(SENTENCES[name])
    assert found.score == model.score(SENTENCES[name]) == pytest.approx(sum(found.shares))
    assert len(set(found.shares)) == len(found.words)


def test_the_lowest_share_is_at_the_fault(english):
    found = english.appraise(english.tokenize("I don’t know what you are about talking, my friend."))
    assert found.words[1].form == "don’t"
    assert found.words[found.shares.index(min(found.shares))].form in ("about", "talking", ",")


def test_the_command(english):
    lines = ["It isn't here.", "here isn't. It", ""]
    output = run("score", "--from", "raw", input="\n".join(lines) + "\n").stdout
    scores = [english.score(english.tokenize(line)) for line in lines]
    assert output.splitlines() == [f"{score:.4f}\t{line}" for score, line in zip(scores, lines, strict=True)]
    assert scores[0] > scores[1]


def test_impossible_and_bad_sentences(tiny, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out"
    lists = [["dog", {"form": "The", "position": 1}], [{"form": "a", "head": 9}], ["a\nb"]]
    source.write_text("".join(json.dumps({"words": words}) + "\n" for words in lists))
    with pytest.raises(InputError, match=r"in\.jsonl:2: "):
        linearize.score_file(source, output, model=tiny)
    done = linearize.score_file(source, output, model=tiny, on_error="skip", resume=True)
    assert (output.read_text(), done.resumed, done.skipped) == ("-inf\tdog The\n\n\n", 1, 2)
    linearize.score_file(source, output, model=tiny, on_error="skip", to="jsonl")
    impossible, bad, broken = map(json.loads, output.read_text().splitlines())
    assert (impossible["score"], impossible["shares"], list(bad)) == (None, [], ["id", "error"])
    assert broken["shares"] == pytest.approx([broken["score"]])
