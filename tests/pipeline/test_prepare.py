"""What the pipeline finds out about a sentence before it orders it: whether it was typed, and its language."""

import select
import subprocess
from itertools import count, permutations

import pytest

import linearize
from linearize import InputError, Word
from linearize.formats.typed import is_typed
from tests.conftest import COMMAND, row, run

TYPED = ["you? Can help me", "“I loved the colours,” he says.", "know don't I", "(really) It works", "left. We , then,"]
TOKENISED = ["Mr. Lee left the U.S.", "I do n't know", "at 3:30 p.m. :)", "Acme Intl. left .", "New York?\tis\tbig", ""]


@pytest.mark.parametrize("name", ["order", "score", "correct"])
def test_typed_and_tokenised_lines_need_no_option(name):
    def output(lines, *options):
        return run(name, *options, input="\n".join([*lines, ""])).stdout

    assert output(TYPED + TOKENISED) == output(TYPED, "--from", "raw") + output(TOKENISED, "--from", "text")


def test_so_it_is_with_strings(english):
    assert english.order("you? Can help me").text == "Can you help me?"
    assert english.correct(TYPED[1]).text == TYPED[1]
    assert "you?" in [word.form for word in english.order(["you?", "Can", "help", "me"]).words]
    assert '"you?"' in run("order", "--from", "text", "--to", "jsonl", input="you? Can help me").stdout


def test_a_treebank_s_sentences_count_as_tokenised(english, shared_data):
    lines = [each.text for each in linearize.read(shared_data / "en_pud" / "dev.conllu.gz")]
    assert not [line for line in lines if is_typed(line, english.model.language.count)]


@pytest.mark.parametrize(
    "link",
    [
        "example.com/path?q=1",
        "ftp://host/a",
        "HTTPS://EXAMPLE.COM/A?B=1",
        r"C:\Users\me",
        r"\\server\share\a.txt",
        "~/.config/a,b",
        "../a/b.c",
        "localhost:8080/x?y=(1)",
        "git@example.org:a/b.git",
        "mailto:a@example.org?subject=Hi",
        "https://example.org/東京",
    ],
)
def test_links_and_paths_stay_whole(english, link):
    assert english.tokenize(f"Open ({link}), then {link}.").text == f"Open ( {link} ) , then {link} ."


@pytest.mark.parametrize("options", [{}, {"complete": True}])
@pytest.mark.parametrize("line", ["It rained all day. We stayed at home.", "really? yes!", 'He said "Stop." I left.'])
def test_several_typed_sentences_are_not_blended(english, line, options):
    with pytest.raises(InputError, match="one sentence a line"):
        english.order(line, **options)
    assert english.correct(line).text == line


@pytest.mark.parametrize("line", ['"Really?" he asked.', "Mr. Lee got to No. 1 at last.", "Well... it works!"])
def test_one_sentence_may_have_several_stops(english, line):
    assert sorted(english.order(line).text.replace(" ", "")) == sorted(line.replace(" ", ""))


def test_marks_are_never_fused(english):
    forms = ["Wait", "...", ".", "?", "!", "-", "--", "etc.", "."]
    tokens = english.model.splitter.space_out(forms)
    assert english.tokenize("".join(each.form + " " * each.space_after for each in tokens)).text == " ".join(forms)


@pytest.mark.parametrize("line", ['said “yes” and "no"', "don't and don’t", "café, or cafe\u0301", "«a» “b” … ..."])
def test_tokens_that_look_alike_to_the_model_do_not_let_the_order_in(english, line):
    assert len({english.order(english.tokenize(" ".join(each))).text for each in permutations(line.split())}) == 1


def test_splitting_stops_when_the_time_is_up(english, monkeypatch):
    looks = count()
    monkeypatch.setattr("linearize.finishing.splitter.clock", lambda: next(looks))
    split = english.model.splitter.split(" ".join(["up/down"] * 5) + " " + "狗" * 3000, deadline=-1)
    assert split.seen == split.forms == ["up/down"] * 5 + ["狗" * 3000]


def test_a_long_run_of_accents_is_composed_in_pieces(english, monkeypatch):
    sizes, normalize = [], linearize.core.writing.normalize
    monkeypatch.setattr(
        "linearize.core.writing.normalize", lambda *each: sizes.append(len(each[1])) or normalize(*each)
    )
    form = "e" + "\u0301\u0323" * 50_000
    assert form in english.order([Word(form, lemma=form, xpos="NN"), "dog"], inflect=True).text
    assert 0 < max(sizes) <= 128


@pytest.mark.parametrize(
    "line", ["Hund schlafen Garten", "le chat dort dans la maison", "я тебя люблю", "perro el come"]
)
def test_another_language_is_named_and_nothing_is_added(english, caplog, line):
    assert sorted(english.order(line, complete=True).text.split()) == sorted(line.split())
    assert english.correct(line).text == line
    assert len(caplog.messages) == 2
    assert all("not English" in each and "linearize train" in each for each in caplog.messages)


@pytest.mark.parametrize(
    "line",
    ["Wolfgang Schäuble , Xi Jinping", "3.5 % 12:30 x86_64", "sushi schadenfreude café", "axolotl regenerates limbs"],
)
def test_names_numbers_loan_words_and_rare_words_are_english(english, caplog, line):
    english.order(line)
    assert not caplog.messages


def test_so_is_nearly_all_of_two_treebanks(english, shared_data):
    job = linearize.jobs.ordering.OrderJob(english.model, {})
    for name in "en_ewt", "en_pud":
        flags = [job.prepare(each).is_foreign for each in linearize.read(shared_data / name / "dev.conllu.gz")]
        assert sum(flags) <= len(flags) / 1000


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_run_has_its_own_warnings_with_counts(english, caplog, jobs):
    def tree(label):
        return [Word("dog", head=0), Word("The", head=1, label=label)]

    for _ in range(2):
        caplog.clear()
        list(english.order_many([tree("odd")] * 3 + [tree("other")], jobs=jobs))
        assert [each.partition(";")[0] for each in caplog.messages] == [
            "warning: the model never saw the label 'odd'",
            "warning: the model never saw the label 'other'",
            "warning: the model never saw the label 'odd': 3 times in all",
        ]
    caplog.clear()
    list(english.order_many(tree(f"odd{number}") for number in range(50)))
    assert (len(caplog.messages), caplog.messages[-1][-15:]) == (11, "40 times in all")


@pytest.mark.parametrize("format", [[], ["--from", "text"], ["--from", "raw"]])
def test_a_list_s_numbers_and_scores_are_no_words(format):
    listed = run("order", "--nbest", 2, input="dog The\n").stdout
    again = run("score", *format, input=run("score", *format, input=listed).stdout).stdout
    assert [line.split("\t")[1] for line in again.splitlines()] == ["The dog", "dog The"]


@pytest.mark.parametrize("line", [b"#1 is it\n", b"# of dogs is 3\n", b"#blessed\n"])
def test_a_line_that_starts_with_a_hash_is_answered_at_once(line):
    with subprocess.Popen([*COMMAND, "score"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(line)
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline().endswith(line)


def test_rows_after_text_are_not_ordered_as_words(read):
    with pytest.raises(InputError, match=":9: this line is CoNLL-U"):
        read("a b\n" * 8 + row(1, "dog", 0))


def test_inflect_leaves_another_language_alone(english, caplog):
    lemmas = ["Hund", "schlafen", "nicht", "Garten", "gestern"]
    assert english.inflect([Word(each, lemma=each, xpos="NNS") for each in lemmas]).text == " ".join(lemmas)
    assert "not English" in caplog.text


def test_words_that_are_tagged_as_names_are_of_any_language(english, caplog):
    lemmas = ["schlafen", "nicht", "gestern", "zwischen"]
    english.order([Word(each, upos="PROPN") for each in lemmas])
    assert "not English" not in caplog.text
    english.order([Word(each, upos="NOUN") for each in lemmas])
    assert "not English" in caplog.text


def test_colour_codes_are_not_split_into_words(english):
    with pytest.raises(InputError, match="colour codes"):
        english.order("\x1b[32mCan\x1b[0m you help me?")
