import gzip
import json
import subprocess
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner

import linearize
from benchmarks import download, paper, report, timeouts, tradeoff
from benchmarks.data import Treebank
from linearize.model.parts import BEST_FIRST

ROOT = Path(__file__).parents[1]


def test_the_penn_treebank_gets_the_paper_s_split(tmp_path):
    for section in (0, 1, 2, 21, 22, 23, 24):
        folder = tmp_path / "wsj" / f"{section:02}"
        folder.mkdir(parents=True)
        (folder / f"wsj_{section:02}01.mrg").write_text(f"( (NP (CD {section})))")
    treebank = Treebank.find(tmp_path)
    assert [[each.text for each in treebank.gold(split)] for split in ("train", "dev", "test")] == [
        ["2", "21"],
        ["22"],
        ["23"],
    ]


def test_reading_an_anytime_search_leaves_it_as_it_is(english):
    sentence = linearize.Sentence("the of a dog cat ran and quickly house in over , . big was")
    engine = english.model[BEST_FIRST]
    watched, alone = (
        engine.start(timeouts.task_for(english, sentence, timeouts.Budget(steps=10**9)), 1) for _ in range(2)
    )
    for _ in range(40):
        watched.advance(20_000), alone.advance(20_000)
        engine.results(watched)
    assert engine.results(watched) == engine.results(alone)


def test_the_harness_makes_every_table_and_resumes(tiny_path, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setattr(timeouts, "TIMEOUTS", (0.001, 0.01))
    arguments = [*map(str, ["--train", tiny_path, "--dev", tiny_path, "--quick", "--results", tmp_path])]
    assert CliRunner().invoke(paper.main, arguments, catch_exceptions=False).exit_code == 0
    stored = (tmp_path / "tiny-quick.json").read_text()
    assert json.loads(stored)["table 3"]["0% tags"].keys() == {"values", "commit", "machine", "seed", "signature"}
    page = (tmp_path / "tiny-quick.md").read_text()
    assert all(name in page for name in ("table 4", "table 5", "findings", "n-grams", "timeouts.svg", "epochs.svg"))
    assert CliRunner().invoke(paper.main, arguments, catch_exceptions=False).exit_code == 0
    assert (tmp_path / "tiny-quick.json").read_text() == stored


def test_a_peer_is_scored_on_the_same_sentences_as_we_are(tiny_path, monkeypatch):
    monkeypatch.setattr(tradeoff, "MIN_SECONDS", 0)
    gold, inputs = tradeoff.sample(Treebank("tiny", {"train": [tiny_path], "dev": [tiny_path]}), "bag", 5)
    assert [sorted(each.text.split()) for each in inputs] == [sorted(each.text.split()) for each in gold]
    copying = r"""awk -F '\t' 'NF == 10 {printf "%s ", $2} NF == 0 {print ""}' # {width}"""
    for sentences, is_right in ((gold, True), (inputs, False)):
        curve = tradeoff.curve(gold, partial(tradeoff.theirs, copying, sentences), [4])
        assert (curve["BLEU"] == [pytest.approx(100)]) == is_right


@pytest.mark.parametrize(
    "document", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda path: path.name
)
def test_the_docs_show_the_stored_results(document):
    text = document.read_text(encoding="utf-8")
    assert report.fill(text, ROOT / "benchmarks" / "results") == text


def test_treebanks_are_fetched_at_their_tags_and_joined(tmp_path):
    for repository, tag in {
        part[:2] for splits in download.TREEBANKS.values() for parts in splits.values() for part in parts
    }:
        (folder := tmp_path / "source" / repository).mkdir(parents=True)
        git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run([*git, "init", "-q"], check=True)
        for version in (tag, "later"):
            for split in ("train", "dev", "test"):
                (folder / f"xx-ud-{split}.conllu").write_text(f"# {repository} {version} {split}\n")
            for command in (["add", "."], ["commit", "-qm", version], ["tag", version]):
                subprocess.run([*git, *command], check=True)
    done = CliRunner().invoke(download.main, [str(tmp_path / "data"), "--source", str(tmp_path / "source")])
    assert done.exit_code == 0
    joined = gzip.decompress((tmp_path / "data/de_mixed/train.conllu.gz").read_bytes())
    assert joined == b"# UD_German-GSD r2.16 test\n\n# UD_German-PUD r2.16 test\n\n"
