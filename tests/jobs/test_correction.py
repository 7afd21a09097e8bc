import json
import pickle
import subprocess
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import linearize
from linearize import InputError, Word
from linearize.core.budget import Budget
from linearize.core.steps import run_alone
from linearize.correction.window import TextWindow, swapped
from linearize.encoding.task import Result
from linearize.jobs.correcting import CorrectJob
from linearize.scoring.scorer import rescored
from ..conftest import COMMAND

RIGHT, WRONG = "I would like to thank you for your help .", "I would like thank you for to your help ."


def replayed(forms, moves):
    for move in moves:
        start, end = move.source - 1, move.source - 1 + len(move.words)
        assert tuple(forms[start:end]) == move.words
        rest = forms[:start] + forms[end:]
        forms = [*rest[: move.target - 1], *move.words, *rest[move.target - 1 :]]
    return forms


@pytest.mark.parametrize(
    ("wrong", "moved"),
    [
        (WRONG, [1]),
        ("I would thank you for your like to help .", [2]),
        ("would I like to thank you for help your .", [1, 1]),
    ],
    ids=["word", "run", "twice"],
)
def test_the_moves_lead_to_the_text(english, wrong, moved):
    found = english.correct(wrong)
    assert (found.text, [len(move.words) for move in found.moves]) == (RIGHT, moved)
    assert replayed(wrong.split(), found.moves) == RIGHT.split()
    assert [wrong.split()[word.input_id - 1] for word in found.words] == RIGHT.split()


def test_the_margin(english):
    gain = english.correct(WRONG).moves[0].gain
    assert [english.correct(WRONG, margin=margin).text for margin in (gain - 0.01, gain)] == [RIGHT, WRONG]
    for margin in (-1, float("nan"), "2"):
        with pytest.raises(ValueError, match="margin must be"):
            english.correct(WRONG, margin=margin)


@pytest.mark.parametrize("format", ["text", "raw"])
def test_right_lines_come_back_as_they_came(english, tmp_path, format):
    lines = "  Thank you   very much . \n\n \nyes\nThe dog\tis\there\t.\nThe cafe\u0301 is\xa0open .\n"
    (tmp_path / "in").write_bytes(b"\xef\xbb\xbf" + lines.replace("\n", "\r\n").encode())
    linearize.correct_file(tmp_path / "in", tmp_path / "out", model=english, format=format, jobs=2)
    assert (tmp_path / "out").read_bytes() == (tmp_path / "in").read_bytes()


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("I don’t know  what to with do it…", "I don’t know  what to do with it…"),
        (" Thank you for help (and time). your", " Thank you for your help (and time)."),
        ("Could you please tell? me the time", "Could you please tell me the time?"),
    ],
    ids=["spelling", "brackets", "mark"],
)
def test_raw_text_keeps_its_spelling_and_is_spaced(english, wrong, right):
    assert english.correct(english.tokenize(wrong)).text == right


def test_what_is_given_is_kept(english):
    words = [Word("Thank", head=0), Word("very", head=4, upos="ADV"), Word("you", head=1), Word("much", head=1), "."]
    found = english.correct(words)
    assert found.text == "Thank you very much ."
    assert [(word.head, word.upos) for word in found.words[:4]] == [(0, None), (1, None), (4, "ADV"), (1, None)]
    assert english.correct(["Thank", Word("very", position=2), "you", "much", "."]).words[1].form == "very"
    assert english.correct("Thank\tvery much\tyou\t.").text == "Thank\tyou\tvery much\t."


@pytest.mark.parametrize("place", [0, 3, 6])
def test_a_long_sentence_is_taken_in_windows(english, place):
    clauses = [RIGHT.replace(".", ", and")] * 7
    right = " ".join([*clauses, "goodbye ."])
    clauses[place] = WRONG.replace(".", ", and")
    wrong = " ".join([*clauses, "goodbye ."])
    found = english.correct(wrong)
    assert found.text.split() == replayed(wrong.split(), found.moves) == right.split()


def test_a_model_without_a_network(tiny, treebank):
    forms = [word.form for word in max(treebank, key=len)]
    assert not tiny.correct(forms).moves
    assert tiny.correct([*forms[1:], forms[0]], margin=0).text == " ".join(forms)


def test_a_released_model(treebank):
    model, text = linearize.load(Path(__file__).parents[1] / "data" / "format-1.model"), max(treebank, key=len).text
    first, rest = text.split(" ", 1)
    assert [model.correct(each, margin=0).text for each in (text, f"{rest} {first}")] == [text, text]
    assert model.appraise(text).score > model.appraise(f"{rest} {first}").score


def test_a_model_without_the_beam(treebank):
    with pytest.raises(linearize.ModelError, match="no beam engine"):
        linearize.train(treebank, engine="grammar", epochs=1).correct("The dog")


def test_many(tiny):
    found = list(tiny.correct_many(["The dog", [Word("a", head=5)], ""], jobs=2, on_error="skip"))
    assert [(each.text, bool(each.error)) for each in found] == [("The dog", False), ("", True), ("", False)]
    assert pickle.loads(pickle.dumps(CorrectJob(tiny.model, 7))).margin == 7


def test_moves_are_scored_as_score_does(english):
    forms, order = ["you", "Thank", "all", "of", "!"], [1, 0, 2, 3, 4]
    window = TextWindow(english.model, [Word(form) for form in forms], Budget())
    window.neighbours.aim(order, 0, 5, 100)
    Budget().run(window.neighbours)
    found = window.neighbours.moves_found()
    assert sorted(swap for _, swap, _ in found) == list(combinations(range(6), 3))
    results = run_alone(rescored(window.task, [Result(score, swapped(order, swap)) for _, swap, score in found]))
    lead = np.array([english.score([forms[index] for index in each.order]) - each.score for each in results])
    assert np.median(abs(lead)) < 1e-3  # its narrower search may miss the best tags
    assert (lead > -1e-3).all()


def test_a_line_in_a_pipe_is_answered_at_once():
    command = [*COMMAND, "correct", "--from", "raw", "--to", "jsonl", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Thank you much very!", file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline())
    assert (answer["text"], len(answer["moves"]), process.returncode) == ("Thank you very much!", 1, 0)


@pytest.mark.parametrize("constraint", [{"position": 1}, {"position": -1}, {"before": [1]}, {"head": 2, "lin": -1}])
def test_an_order_that_breaks_its_constraints_is_refused(english, constraint):
    with pytest.raises(InputError, match="meets their constraints"):
        english.correct(["I", "went", "home", Word("yesterday", **constraint), "."])


def test_a_skipped_line_is_the_text_of_its_correction(tiny):
    (found,) = tiny.correct_many([line := "word " * 2000], on_error="skip")
    assert (found.text, bool(found.error)) == (line, True)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("She buys often flowers.", "She often buys flowers."),
        ("Tell me where is my coat.", "Tell me where my coat is."),
        ("What you are reading?", "What are you reading?"),
        ("Please turn off it.", "Please turn it off."),
        ("He drives a car red.", "He drives a red car."),
        ("Always we walk to school.", "We always walk to school."),
        ("It rained. I not can come.", "It rained. I can not come."),
    ],
)
def test_learners_mistakes_are_mended(english, wrong, right):
    found = english.correct(english.tokenize(wrong))
    assert found.text == right
    assert "".join(word.form for word in found.words) == right.replace(" ", "")
    assert all(0.3 < move.confidence <= 1 for move in found.moves)


@pytest.mark.parametrize(
    "line", ["Neither did we.", "Never have I felt so tired.", "There goes my train!", "Call exit() to leave it."]
)
def test_rare_orders_and_brackets_stay(english, line):
    assert english.correct(english.tokenize(line)).text == line
