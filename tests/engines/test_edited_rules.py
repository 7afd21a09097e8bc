import logging
import pickle

import pytest

import linearize
from linearize import InputError, Word
from linearize.engines.grammar.edits import RuleLines, parse_rules
from linearize.jobs.ordering import OrderJob
from linearize.model.parts import GRAMMAR
from linearize.pipeline.run import run_one
from ..conftest import run
from .test_sampling import DOG

TREE = DOG[:3]
RULE = "det/DT [NN] amod/JJ"


@pytest.mark.parametrize(
    "line",
    [RULE, f"5\t1.000\t{RULE}", f" 0,5  {RULE} ", f'5\t"{RULE}"', "\ufeff# nouns\r\n\r\ndet/DET [NOUN] amod/ADJ\r"],
    ids=repr,
)
def test_a_rule_replaces_all_that_the_model_knows(english, tmp_path, line):
    (tmp_path / "rules").write_bytes(f"{line}\n".encode())
    (only,) = english.nbest(TREE, 10, rules=tmp_path / "rules")
    assert (only.text, only.engine) == ("the dog old", "grammar")
    assert [(rule.source, rule.probability) for rule in only.rules] == [("edited", 1)]
    assert english.order(TREE, engine="grammar").text == "the old dog"


def test_other_configurations_keep_their_rules(english):
    assert english.nbest(DOG, 5, rules=[RULE]) == english.nbest(DOG, 5, engine="grammar")


def test_xpos_comes_before_upos_and_labels_are_not_needed(english):
    bare = [Word(word.form, upos=word.upos, xpos=word.xpos, head=word.head) for word in TREE]
    for words in (TREE, bare):
        assert english.order(words, rules=["[NOUN] det/DET amod/ADJ", RULE]).text == "the dog old"


@pytest.mark.parametrize(
    ("first", "second", "warns"),
    [("3", "", False), ("0.75", "0.25", False), ("3 0.750", "1 0.250", False), ("3 0.1", "1 0.9", True)],
)
def test_the_first_number_is_the_weight(english, caplog, first, second, warns):
    rules = [f"{first} {RULE}", f"{second} [NN] det/DT amod/JJ", "0 amod/JJ det/DT [NN]"]
    with caplog.at_level(logging.WARNING):
        orders = english.nbest(TREE, 10, rules=rules, rerank=False)
    assert [each.rules[0].probability for each in orders] == pytest.approx([0.75, 0.25])
    assert ("rules:1: warning" in caplog.text) == warns


@pytest.mark.parametrize("coarse", [False, True])
def test_printed_rules_are_read_back(english, caplog, coarse):
    known, listed = english.model[GRAMMAR].rules, english.rules(coarse=coarse, label="acl")
    lines = tuple(f"{rule.count}\t{rule.probability:.3f}\t{rule.order}" for rule in listed)
    weights, _ = parse_rules(RuleLines(lines, "rules"), known)
    assert {known.describe(pattern) for pattern in weights} == {rule.order for rule in listed}
    assert sum(weights.values()) == sum(rule.count for rule in listed)
    assert not caplog.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("det/DT NN", "'NN' is neither"),
        ("det/DT amod/JJ", "needs one head"),
        ("[NN] [NN] det/DT", "needs one head"),
        ("3 0.5", "needs one head"),
        ("det/DT [NNN]", "never saw the tag 'NNN'"),
        ("article/DT [NN]", "never saw the label 'article'"),
        ("det/DET [NN]", "mixes XPOS and UPOS"),
        ("-1 det/DT [NN]", "out of range"),
        ("1e999 det/DT [NN]", "out of range"),
        ("0 det/DT [NN]", "have the weight 0"),
        ("det/DT#2 [NN]", "has no block 1"),
        ("det/DT#1 [NN]", "has no #2"),
        ("det/DT [NN] |", "no words on one side"),
    ],
)
def test_errors_name_the_file_and_line(english, tmp_path, line, cause):
    (tmp_path / "edited.txt").write_text(f"{RULE}\n\n{line}\n")
    with pytest.raises(InputError, match=rf"edited\.txt:3: .*{cause}"):
        english.order(TREE, rules=tmp_path / "edited.txt")


def test_rules_need_the_grammar_and_a_rule(english):
    with pytest.raises(ValueError, match="rules are for the grammar engine"):
        english.order(TREE, rules=[RULE], engine="tree")
    with pytest.raises(InputError, match="there are no rules"):
        english.order(TREE, rules=[])


def test_workers_need_no_file(tiny, tmp_path):
    (tmp_path / "rules").write_text("[NOUN] det/DET amod/ADJ")
    pickled = pickle.dumps(OrderJob(tiny.model, {"rules": tmp_path / "rules"}))
    (tmp_path / "rules").unlink()
    assert run_one(pickle.loads(pickled), TREE)[0].text == "dog the old"


def test_a_run_is_resumed_only_with_the_same_rules_and_seed(tiny, tmp_path):
    source, rules, output = (tmp_path / name for name in ("trees.jsonl", "rules", "output"))
    linearize.write([linearize.Sentence(TREE), linearize.Sentence("a bag")], source)
    options = {"model": tiny, "rules": rules, "sample": 3, "resume": True, "on_error": "skip"}
    rules.write_text("[NOUN] det/DET amod/ADJ")
    with pytest.raises(InputError, match="needs a full tree"):
        linearize.order_file(source, output, **options | {"on_error": "stop"})
    (tmp_path / "other").write_text("det/DET [NOUN] amod/ADJ")
    for change in ({"seed": 1}, {"sample": 2}, {"rules": tmp_path / "other"}):
        with pytest.raises(InputError, match="other options"):
            linearize.order_file(source, output, **options | change)
    assert linearize.order_file(source, output, **options).resumed == 1
    assert output.read_text().startswith("1\t0.0000\tdog the old\n" * 3)


def test_the_command_reads_rules_from_a_pipe(tmp_path):
    linearize.write([linearize.Sentence(TREE)], tmp_path / "tree.conllu")
    assert run("order", tmp_path / "tree.conllu", "--rules", "-", input=RULE).stdout == "the dog old\n"
