"""`correct` and `rewrite` on plain text and Markdown as people save them."""

import json
import subprocess
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linearize
from linearize.formats.documents.blocks import split_blocks
from tests.conftest import COMMAND, run

UNTOUCHED = """---
title: The dog barks.
---
# The dog barks.

The dog barks.
==============

```python
The dog barks.

The dog barks.
```

    The dog barks.

| name | The dog barks. |
| --- | --- |
| Rex | The dog barks. |

<div>
The dog barks.
</div>

[rex]: https://example.com/the/dog "The dog barks."

1. ```
   The dog barks.
   ```
"""


@pytest.fixture
def edit(tmp_path):
    def edit(content, name="notes.md", command=linearize.rewrite_file, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        command(tmp_path / name, tmp_path / "out", **options)
        result = (tmp_path / "out").read_bytes()
        return result if isinstance(content, bytes) else result.decode()

    return edit


def test_only_prose_is_touched(edit):
    assert edit(UNTOUCHED + "\nThe dog barks.\n", tense="past") == UNTOUCHED + "\nThe dog barked.\n"


@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
@pytest.mark.parametrize(
    "template",
    [
        "- The dog {}.\n  * The cat {}.\n",
        "12) The dog {}.  \r\n\r\n> > The cat {}.",
        "- [x] The dog {}.\n\n• The cat {}.\n(a) It {}.\n",
        "> The old dog in the garden of our\n> neighbour {}. The cat\n> {} too.\n",
        "The dog **{}** at `the cat`, and [the *fox*](https://example.com/a_b) {}.\n",
        "The [old dog][rex] {} at ![a cat](cat.png) <b>now</b>.\r",
        "It {}. <!-- a\nnote --> It {}.[^1] It <i>{}</i>. <!-- end -->\n",
        "It {}.\\\nIt {}.<br>\nIt {}.[12]\n",
        "`dog.run(\n  now)` {} at <https://example.com>.\n",
    ],
)
def test_markup_and_line_ends_stay(edit, template, name):
    before, after = (template.format(*[verb] * 3) for verb in ("barks", "barked"))
    assert edit(before, name, tense="past") == after


def test_words_move_with_their_marks_and_the_lines_keep_their_breaks(edit):
    before = "- The **big dog** chases\n  [the cat](cat.md) in `park`.\n"
    assert edit(before, negate=True) == "- The **big dog** does not chase\n  [the cat](cat.md) in `park`.\n"
    before = "> I do not know what to\n> *with* do it.\n"
    assert edit(before, command=linearize.correct_file) == "> I do not know what to do\n> *with* it.\n"


@pytest.mark.parametrize("text", ["The dog [barks](dog.md).\n", "[The dog barks.](dog.md)\n"])
def test_a_change_to_a_link_is_not_made(edit, text, caplog):
    assert edit(text, tense="past") == text
    assert "markup would have changed" in caplog.text


def test_a_sentence_a_line_stays_so(edit):
    lines = "Dogs bark\nThe cat sleeps\nBirds sing.\n---\n"
    assert edit(lines, "lines.txt", tense="past") == "Dogs barked\nThe cat slept\nBirds sang.\n---\n"
    assert edit("\tThe dog barks.\n", "indented.txt", tense="past") == "\tThe dog barked.\n"


@pytest.mark.parametrize(
    ("encoding", "mark", "named"),
    [("utf-8", "\ufeff", None), ("utf-16-be", "\ufeff", None), ("cp1252", "", "cp1252"), ("utf-8", "", "utf-8-sig")],
)
def test_the_encoding_stays(edit, encoding, mark, named):
    before, after = (f"{mark}Zoë {verb}.\r\n\r\nWe like “tea”.".encode(encoding) for verb in ("walks", "walked"))
    assert edit(before, tense="past", encoding=named) == after.replace(*(s.encode(encoding) for s in ("like", "liked")))


PIECES = [*"\n\n\r #>-*_`[]()<|!\t\\", "\r\n", "  ", "1. ", "```", "The dog ", "barks.", "Xq0", "](a)", "\ufeff", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_document_comes_back_whole(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("any") / "notes.md"
    path.write_bytes(text.encode())
    linearize.rewrite_file(path, path)
    assert path.read_bytes().decode() == text
    linearize.rewrite_file(path, path, tense="past")
    assert path.read_bytes().decode().replace("barked", "barks") == text


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_how_the_lines_arrive_changes_nothing(size):
    lines = (UNTOUCHED + "\n- A long\n  item.\n\n      code\n\n  More of\n  it.\n" * 2).splitlines(keepends=True)
    batches = [lines[start : start + size] for start in range(0, len(lines), size)]
    found, whole = ([*chain(*split_blocks(each, False, True))] for each in (batches, [lines]))
    assert found == whole


def test_a_pipe_is_answered_line_by_line():
    with subprocess.Popen([*COMMAND, "correct"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line in b"The dog barks\n", b"```\n", b"dog The barks .\n":
            process.stdin.write(line)
            assert process.stdout.readline() == line
        process.stdin.close()


def test_a_bad_line_is_named_and_may_be_kept(edit):
    content = b"# Title\r\n\r\nThe dog \xff barks.\r\n\r\nIt barks."
    with pytest.raises(linearize.InputError, match=r"notes\.md:3: .*encoding"):
        edit(content, tense="past")
    assert edit(content, tense="past", on_error="skip") == content[:-2] + b"ed."


def test_json_lines_show_the_text_as_written():
    (line,) = run("correct", "--to", "jsonl", input="- I do not know what to with do `it`.\n").stdout.splitlines()
    found = json.loads(line)
    assert found["text"] == "- I do not know what to do with `it`."
    assert found["words"][-2]["form"] == "`it`"
    assert 0.5 < found["moves"][0]["confidence"] <= 1


def test_diff_and_check(tmp_path):
    (path := tmp_path / "notes.md").write_text(text := "# Notes\n\nI do not know what to with do it.")
    assert run("correct", path, "--check", status=1).stdout == ""
    diff = run("correct", path, "--diff").stdout
    assert "\n # Notes\n \n-I do not know what to with do it.\n\\ No newline at end of file\n+I do" in diff
    assert run("correct", path, "--diff", "--check", status=1).stdout == diff
    assert run("rewrite", path, "--diff", "--check").stdout == ""
    assert "must not replace" in run("correct", path, "--diff", "-o", path, status=2).stderr
    assert path.read_text() == text
