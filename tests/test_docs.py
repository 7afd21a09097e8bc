"""The manual's examples give what it shows: its `pycon` and `console` blocks, and its tables of examples."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import linearize
from linearize import phrases
from .conftest import COMMAND

DOCS = Path(__file__).parent.parent / "docs"
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*<<END\n(?s:.*?)\nEND|.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGES[page], re.MULTILINE | re.DOTALL)


def rows(page):
    """Of the tables with an example and its result: the code that opens each of their three cells."""
    return re.findall(r"^\| `([^`]+)`[^|\n]* \| `([^`]+)` \| `([^`]+)` \|$", PAGES[page], re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    results = doctest.DocTestRunner(verbose=False).run(examples)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_shell_examples(page, tmp_path):
    examples = COMMAND_AND_OUTPUT.findall("".join(blocks(page, "console")))
    assert examples
    for command, output in examples:
        script = f'linearize() {{ {shlex.join(COMMAND)} "$@"; }}\n{command}\n'
        done = subprocess.run(["sh", "-c", script], capture_output=True, text=True, timeout=120, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, output), done.stderr


def test_the_table_of_builders():
    table = rows("phrases.md")
    assert {signature.partition("(")[0] for signature, _, _ in table} == set(phrases.__all__) - {"Phrase", "clause"}
    assert [eval(example, dict(vars(phrases))).text for _, example, _ in table] == [text for _, _, text in table]


def test_the_table_of_changes():
    table = rows("rewriting.md")
    assert table
    for option, given, changed in table:
        name, _, value = option.removeprefix("--").partition(" ")
        assert linearize.rewrite(given, **{name: value or True}).text == changed
