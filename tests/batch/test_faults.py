"""Limits, bad sentences, interruptions and pipes."""

import gc
import json
import os
import resource
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import linearize
from linearize import InputError, Word
from tests.conftest import COMMAND, heed_ctrl_c, row, run

GOOD = row(1, "dog", 0) + row(2, "The", 1) + "\n"
BAD = [row(1, "a", 1) + "\n", "1\tshort\t_\n\n", row(1, "a") + row(1, "b") + "\n", row(1, "caf\udce9") + "\n"]
sanitized = pytest.mark.skipif(
    "asan" in os.environ.get("LD_PRELOAD", ""), reason="the sanitizer takes memory of its own"
)


@pytest.mark.parametrize("heads", [[None] * 1024, list(range(1024)), [0] + [1] * 299], ids=["bag", "chain", "star"])
def test_the_longest_sentences_are_ordered(english, heads):
    best = english.order([Word(f"w{index % 90}", head=head) for index, head in enumerate(heads)], beam=2)
    assert len(best.text.split()) == len(heads)


@pytest.mark.parametrize(
    ("format", "unit"), [("text", "word "), ("conllu", "# comment\n"), ("penn", "(S\n"), ("jsonl", "[")]
)
def test_endless_input_is_refused(format, unit):
    writer = f"import sys\nwhile True: sys.stdout.write({unit * 1000!r})"
    with subprocess.Popen([sys.executable, "-c", writer], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as source:
        assert "limit" in run("order", "--from", format, input=None, stdin=source.stdout, status=1).stderr
        source.kill()


@pytest.mark.parametrize("jobs", [1, 2])
def test_skipping_keeps_the_lines_aligned_and_reports_each(tmp_path, jobs):
    path = tmp_path / "input.conllu"
    path.write_bytes(GOOD.join(["", *BAD, ""]).encode(errors="surrogateescape"))
    done = run("order", path, "--on-error", "skip", "--jobs", jobs)
    assert done.stdout == "The dog\n\n" * 4 + "The dog\n"
    assert [line.split(":")[1] for line in done.stderr.splitlines()[:4]] == ["4", "9", "15", "20"]
    assert done.stderr.endswith("skipped: 4\n")
    records = map(json.loads, run("order", path, "--on-error", "skip", "--to", "jsonl").stdout.splitlines())
    assert ["error" in record for record in records] == [False, True] * 4 + [False]
    assert run("order", path, "--on-error", "skip", "--to", "conllu").stdout.count("# text") == 5


def test_skipping_covers_engines_and_writers_but_not_a_lost_file(tiny, tmp_path):
    orderings = list(tiny.order_many(["a b", [5], [Word("a", head=0)]], engine="tree", on_error="skip"))
    assert [(each.text, bool(each.error)) for each in orderings] == [("", True), ("", True), ("a", False)]
    assert run("order", "--on-error", "skip", input='{"words": ["a\\nb"]}\n{"words": ["c"]}').stdout == "\nc\n"
    run("order", tmp_path / "absent", "--on-error", "skip", status=1)


def test_a_batch_resumes_after_its_bad_line_is_mended(tiny, tmp_path):
    source, target = tmp_path / "input.conllu", tmp_path / "out.gz"
    source.write_text(GOOD * 5 + BAD[0] + GOOD)
    with pytest.raises(InputError):
        linearize.order_file(source, target, model=tiny)
    with pytest.raises(InputError, match="other options"):
        linearize.order_file(source, target, model=tiny, beam=3, resume=True)
    with pytest.raises(InputError, match="other input"):
        linearize.order_file(os.devnull, target, model=tiny, resume=True)
    with pytest.raises(InputError, match="cannot be read"):
        linearize.order_file(tmp_path / "absent", target, model=tiny)
    source.write_text(GOOD * 3 + row(1, "Thanks", 0) + "\n" + GOOD * 3)
    summary = linearize.order_file(source, target, model=tiny, resume=True)
    assert (summary.sentences, summary.resumed) == (7, 3)
    assert [each.text for each in linearize.read(target)] == ["The dog"] * 3 + ["Thanks"] + ["The dog"] * 3
    assert {path.name for path in tmp_path.iterdir()} == {source.name, target.name}


def interrupt(model, folder, content):
    """Leave the journal of a run that stopped after this text, and the input without its bad line."""
    (folder / "input").write_bytes(content.encode() + b"\xff\n")
    with pytest.raises(InputError):
        linearize.order_file(folder / "input", folder / "out", model=model)
    (folder / "input").write_text(content)
    return folder / ".out.resume"


def resume(model, folder):
    return linearize.order_file(folder / "input", folder / "out", model=model, resume=True).resumed


def test_a_damaged_journal_gives_the_whole_output_or_an_error(tiny, tmp_path):
    content = "".join(f"w{index}\n" for index in range(9))
    journal = interrupt(tiny, tmp_path, content)
    whole = journal.read_bytes()
    cut = [whole[:size] for size in range(0, len(whole), 7)]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole)) if whole[at]]
    for damaged in cut + flipped:
        journal.write_bytes(damaged)
        try:
            resume(tiny, tmp_path)
        except InputError as error:
            assert "without --resume" in str(error)  # noqa: PT017
            linearize.order_file(tmp_path / "input", tmp_path / "out", model=tiny)
        assert (tmp_path / "out").read_text() == content
        (tmp_path / "out").unlink()
        assert not journal.exists()


def test_two_runs_do_not_write_one_file(tiny, tmp_path):
    def second_run(items, _):
        with pytest.raises(InputError, match="another run"):
            resume(tiny, tmp_path)
        return items

    (tmp_path / "input").write_text("dog The\n")
    linearize.order_file(tmp_path / "input", tmp_path / "out", model=tiny, progress=second_run)
    assert (tmp_path / "out").read_text() == "The dog\n"


def stop_once(ready, arguments, how):
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c
    ) as process:
        while not ready():
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(how)
        assert process.wait() in (128 + how, -how)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_harms_nothing_and_resumes(treebank, tmp_path, how):
    path, journal = tmp_path / "both.conllu", tmp_path / ".both.conllu.resume"
    linearize.write(linearize.scramble(treebank * 150), path)
    before, arguments = path.read_bytes(), ["order", path, "--to", "conllu", "--beam", 200]
    unbroken = run(*arguments).stdout
    stop_once(lambda: journal.exists() and journal.stat().st_size > 2000, [*arguments, "-o", path], how)
    assert path.read_bytes() == before
    assert "resumed: " in run(*arguments, "-o", path, "--resume").stderr
    assert path.read_text() == unbroken


@pytest.mark.parametrize("title", ["parser epoch 2/4", "tree epoch 2/4", "tree epoch 4/4", "beam epoch 1/4"])
def test_an_interrupted_training_gives_the_same_model(treebank, tmp_path, title):
    (tmp_path / "text").write_text("The old cat saw a bird .\n" * 3)
    options, titles = {"dev": treebank[:3], "epochs": 4, "text": tmp_path / "text"}, []

    def interrupting(items, description):
        titles.append(description)
        if titles.count(description) == 1 and description == title:
            raise KeyboardInterrupt
        return items

    with pytest.raises(KeyboardInterrupt):
        linearize.train(treebank, checkpoint=tmp_path / "state", progress=interrupting, **options)
    with pytest.raises(InputError, match="other data or options"):
        linearize.train(treebank[1:], checkpoint=tmp_path / "state", resume=True, **options)
    resumed = linearize.train(treebank, checkpoint=tmp_path / "state", resume=True, progress=interrupting, **options)
    assert titles.count("parser epoch 1/4") == 1
    assert resumed.model.file.content == linearize.train(treebank, **options).model.file.content


def test_a_killed_training_resumes_from_the_command_line(tiny_path, tmp_path):
    arguments = ["train", tiny_path, "--epochs", 40, "--engine", "tree", "-o"]
    stop_once((tmp_path / ".a.checkpoint").exists, [*arguments, tmp_path / "a"], signal.SIGKILL)
    assert "parser epoch 1/" not in run(*arguments, tmp_path / "a", "--resume").stderr
    run(*arguments, tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert not list(tmp_path.glob(".*.checkpoint"))


def test_a_full_disk_leaves_the_old_file_and_the_finished_work(tmp_path):
    path, text = tmp_path / "out", "dog The\n" * 3000
    path.write_text("precious")
    done = run(
        "order",
        "-o",
        path,
        input=text,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.stderr.startswith(f"{path}: cannot be written")
    assert path.read_text() == "precious"
    assert "resumed: " in run("order", "-o", path, "--resume", input=text).stderr
    assert path.read_text() == "The dog\n" * 3000


def test_a_name_for_standard_output_replaces_no_file(tmp_path):
    (tmp_path / "log").write_text("precious\n")
    with (tmp_path / "log").open("a") as log:
        subprocess.run([*COMMAND, "order", "-o", "/dev/stdout"], input=b"dog The", stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "precious\nThe dog\n"


def test_head_ends_quietly(tmp_path):
    (tmp_path / "input").write_text("dog The\n" * 50_000)
    with subprocess.Popen(
        [*COMMAND, "order", tmp_path / "input"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline() == b"The dog\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("question", ["dog The\n", GOOD, '{"words": ["dog", "The"]}\n', "(NP\n (NN dog)\n (DT The))\n"])
def test_a_conversation_over_a_pipe(question, jobs):
    with subprocess.Popen(
        [*COMMAND, "order", "--jobs", jobs], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for _ in range(12):
            process.stdin.write(question.encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline() == b"The dog\n"


@sanitized
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_stays_flat_over_100_000_calls(tiny):
    def resident_megabytes_after(calls):
        for index in range(calls):
            words = [Word(f"w{index}", head=0), Word("the dog", head=1)]
            assert tiny.order(words, engine=("tree", "beam", "tree", "best-first", "grammar")[index % 5], beam=2).words
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20

    before = resident_megabytes_after(2000)
    assert resident_megabytes_after(100_000) < before + 3


@sanitized
@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore the limit")
@pytest.mark.parametrize("options", ["beam=100_000", "engine='best-first', timeout=100"])
def test_running_out_of_memory_is_a_memory_error(options):
    program = f"""
import linearize, resource
linearize.order("a b", engine="beam"), linearize.order("a b", engine="best-first")
limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 2**23
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    linearize.order([f"w{{index}}" for index in range(100)], {options})
except MemoryError:
    print(linearize.order("dog The").text)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "The dog\n"
