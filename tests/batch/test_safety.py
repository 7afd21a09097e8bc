"""No command destroys what it reads, loses a line or saved work, or shows a private file's text to others."""

import os
import shutil
import stat
import subprocess
import tracemalloc

import pytest
from click.testing import CliRunner

import linearize
from linearize import InputError
from linearize.cli import linearize as command
from linearize.core.errors import OptionError
from linearize.storage.files import replacing
from tests.conftest import COMMAND, row, run


@pytest.fixture
def folder(tmp_path, tiny_path, tiny, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny_path, "t.conllu")
    tiny.save("my.model")
    (tmp_path / "lines").write_text("The dog arrived .\n")
    (tmp_path / "rules").write_text("[NOUN] det/DET\n")
    (tmp_path / "tree.mrg").write_text("(S (NP (NN dog)) (VP (VB ran)))\n")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refuses(folder, arguments):
    before, done = contents(folder), CliRunner().invoke(command, arguments.split(), catch_exceptions=False)
    return done.exit_code == 2 and contents(folder) == before


def test_an_output_s_format_follows_its_name(folder, treebank):
    run("order", "t.conllu", "-m", "my.model", "-o", "t.conllu")
    assert [len(each) for each in linearize.read("t.conllu", format="conllu")] == [len(each) for each in treebank]
    linearize.score_file("lines", "scores.jsonl.gz")
    assert next(linearize.read("scores.jsonl.gz")).text == "The dog arrived ."
    run("scramble", "t.conllu", "-o", "bags.jsonl")
    assert (folder / "bags.jsonl").read_text().startswith("{")


@pytest.mark.parametrize(
    "arguments",
    [
        "correct t.conllu -o t.conllu",
        "correct t.conllu --to text -o t.conllu",
        "score t.conllu --to jsonl -o t.conllu",
        "order t.conllu --to text -o t.conllu",
        "order tree.mrg --to conllu -o tree.mrg",
        "order lines --to svg -o lines",
        "order lines --to conllu --on-error skip -o lines",
        "order lines -o new.mrg",
        "scramble t.conllu -o t.conllu",
        "train t.conllu -o other.conllu",
    ],
)
def test_a_poorer_kind_of_file_replaces_nothing(folder, arguments):
    assert refuses(folder, arguments)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("arguments", "read"),
    [
        *((f"{name} lines -m my.model", "my.model") for name in ("order", "score", "correct")),
        ("order t.conllu --rules rules", "rules"),
        ("order . --to text", "t.conllu"),
        ("train lines", "lines"),
        ("train t.conllu --network --network-from my.model", "my.model"),
        *(
            (f"train t.conllu --{option} lines", "lines")
            for option in ("dev", "second-scheme", "deep", "text", "raw-text", "extra-text", "arpa", "lexicon")
        ),
    ],
)
def test_no_file_that_is_read_is_written(folder, arguments, read, link):
    if link:
        link(read, read := "link")
    assert refuses(folder, f"{arguments} -o {read}")


def test_nor_is_the_bundled_model(english):
    with pytest.raises(OptionError, match="would destroy"):
        linearize.order_file("absent", os.path.join(english.model.file.path, "tree.part"))


def test_redirections_count_too(folder):
    before = contents(folder)
    with open("t.conllu") as source, open("lines", "a") as appended:
        run("order", "--to", "text", "-o", "t.conllu", input=None, stdin=source, status=2)
        assert subprocess.run([*COMMAND, "order", "lines"], stdout=appended, timeout=60).returncode == 2
    assert contents(folder) == before


def test_the_output_is_no_part_of_its_folder(folder, tiny):
    counts = [linearize.order_file(".", "out.conllu", model=tiny).sentences for _ in range(3)]
    assert counts == [len(list(linearize.read("t.conllu"))) + 1] * 3


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("format", [None, "text", "raw"])
def test_a_skipped_line_comes_out_as_it_came(tmp_path, tiny, format, jobs):
    lines = [b"Hello", b"caf\xe9 is \xfe\xff good.", b" many  words " * 600, b"a\0b", b"Bye", b""]
    (path := tmp_path / "lines").write_bytes(content := b"\n".join(lines))
    options = {"model": tiny, "format": format, "jobs": jobs, "on_error": "skip"}
    assert linearize.correct_file(path, tmp_path / "other", **options).skipped == 3
    assert linearize.order_file(path, path, **options).skipped == 3
    assert path.read_bytes() == (tmp_path / "other").read_bytes() == content


def test_so_does_a_skipped_tree_in_its_own_file(tmp_path, tiny):
    bad = "# note\n" + row(1, "loop", 1) + "\n"
    (path := tmp_path / "t.conllu").write_text(bad + row(1, "dog", 0) + "\n")
    linearize.order_file(path, path, model=tiny, on_error="skip")
    assert path.read_text().startswith(f"{bad}# sent_id = 2")


def test_a_line_too_long_to_copy_stops_the_run(tmp_path, tiny, monkeypatch):
    monkeypatch.setattr("linearize.storage.lines.MAX_LINE", 1000)
    (path := tmp_path / "lines").write_text(content := "a\n" + "b" * 200_000 + "\n")
    with pytest.raises(InputError, match=r":2: .*limit"):
        linearize.correct_file(path, path, model=tiny, on_error="skip")
    assert path.read_text() == content


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_drafts_journals_and_checkpoints_are_private(tmp_path, tiny, treebank):
    umask, seen = os.umask(0o022), set()

    def watching(items, _):
        for item in items:
            seen.update((path.suffix, mode(path)) for path in tmp_path.glob(".*"))
            yield item

    try:
        (tmp_path / "lines").write_text("dog The\n" * 3)
        (tmp_path / ".out.resume").touch(0o666)
        linearize.order_file(tmp_path / "lines", tmp_path / "out", model=tiny, progress=watching)
        linearize.train(treebank, engine="beam", epochs=2, checkpoint=tmp_path / ".a.checkpoint", progress=watching)
        (tmp_path / "kept").touch(0o640)
        with replacing(tmp_path / "kept"):
            list(watching([0], ""))
    finally:
        os.umask(umask)
    assert seen == {(".resume", 0o600), (".checkpoint", 0o600), (".part", 0o600)}
    assert (mode(tmp_path / "out"), mode(tmp_path / "kept")) == (0o644, 0o640)


@pytest.fixture
def stopped(tmp_path, tiny):
    """A run that stopped after three sentences, in a folder whose path is longer than some libraries allow."""
    (folder := tmp_path.joinpath(*["d" * 200] * 3)).mkdir(parents=True)
    (folder / "lines").write_bytes(b"a\nb\nc\n\xff\n")
    with pytest.raises(InputError):
        linearize.order_file(folder / "lines", folder / "out", model=tiny)
    return folder


def test_the_same_work_goes_on_by_itself(stopped, tiny):
    assert linearize.order_file(stopped / "lines", stopped / "out", model=tiny, on_error="skip").resumed == 3
    assert {path.name for path in stopped.iterdir()} == {"lines", "out"}


@pytest.mark.parametrize(("lines", "options"), [("a\nb\nc\n", {"beam": 2}), ("x\ny\n", {})])
def test_other_work_is_kept_and_named(stopped, tiny, caplog, lines, options):
    saved = (stopped / ".out.resume").read_bytes()
    (stopped / "lines").write_text(lines)
    assert linearize.order_file(stopped / "lines", stopped / "out", model=tiny, **options).resumed == 0
    assert ((stopped / "out").read_text(), (stopped / ".out.resume.1").read_bytes()) == (lines, saved)
    assert "kept as" in caplog.text


def test_answers_for_input_that_changed_are_dropped_with_a_word(stopped, tiny, caplog):
    (stopped / "lines").write_text("a\nx\nc\n")
    assert linearize.order_file(stopped / "lines", stopped / "out", model=tiny).resumed == 1
    assert (stopped / "out").read_text() == "a\nx\nc\n"
    assert "last 2 saved answers" in caplog.text


def test_a_training_goes_on_by_itself_and_another_s_checkpoint_is_kept(treebank, tmp_path, caplog):
    titles, options = [], {"engine": "beam", "epochs": 1, "checkpoint": tmp_path / "state"}
    linearize.train(treebank, **options)
    linearize.train(treebank, progress=lambda items, title: titles.append(title) or items, **options)
    saved = (tmp_path / "state").read_bytes()
    linearize.train(treebank, seed=1, **options)
    assert (titles, (tmp_path / "state.1").read_bytes()) == ([], saved)
    assert "kept as" in caplog.text


def test_text_that_is_read_twice_cannot_be_a_pipe(treebank):
    with pytest.raises(InputError, match="not a pipe"):
        linearize.train(treebank, extra_text="-", network=True)


def test_svg_does_not_hold_the_pictures(treebank, tmp_path):
    tracemalloc.start()
    linearize.write((treebank[0] for _ in range(1500)), tmp_path / "trees.svg")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "trees.svg").stat().st_size / 4
