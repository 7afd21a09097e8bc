"""The shared cases of English grammar, `rewrite`, `expand` and `correct`, through the command line."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from linearize.cli import linearize as command

CASES = Path(__file__).parents[3] / "shared" / "cases" / "english.jsonl"
KINDS = ["degree", "numerals", "pronouns", "paired-commas", "lists", "spurious-words", "questions", "non-finite"]
KINDS += ["inflection", "spacing", "spacy-complete", "rewrite", "telegraphic", "learner-error", "right-sentence"]
KINDS += ["choice-agreement", "order"]
# The weights decide these.
KNOWN_FAILURES = {"telegraphic": 1, "learner-error": 1, "right-sentence": 1, "order": 1}


@pytest.mark.skipif(not CASES.is_file(), reason="needs the cases in ../shared/cases")
@pytest.mark.parametrize("kind", KINDS)
def test_each_case_gives_an_expected_text(kind, english, monkeypatch, tmp_path):
    monkeypatch.setattr("linearize.cli.batches.load", lambda *_, **__: english)
    cases = [case for case in map(json.loads, CASES.read_text(encoding="utf-8").splitlines()) if case["kind"] == kind]
    failures = []
    for case in cases:
        (tmp_path / "input").write_bytes(case["input"].encode())
        done = CliRunner().invoke(command, [*case["args"], str(tmp_path / "input")], catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        if (text := done.stdout.removesuffix("\n")) not in case["expect"]:
            failures.append((text, case["expect"]))
    assert cases
    assert len(failures) <= KNOWN_FAILURES.get(kind, 0), failures
