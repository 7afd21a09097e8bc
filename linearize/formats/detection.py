"""Telling a file's format from its name and its first sentence. What does not clearly say otherwise is text."""

import re
from collections.abc import Iterator

from linearize.core.errors import input_error
from linearize.core.sentence import Sentence
from linearize.storage.files import FilePath
from linearize.storage.lines import MAX_LINES
from . import text
from ._columns import COLUMNS, DECLARED_COLUMNS, NOT_A_WORD, SENT_ID
from .conllu import TASK_FEATURE
from .registry import format_by_name
from .sr import TEXT

# An object, perhaps in an array; or an array of strings.
JSON = re.compile(r'[\s\[]*\{\s*"[^"]*"\s*:|\s*\[[\s\[]*"[^"]*",\s*"')
# After any markup or failed parses: brackets in brackets, the innermost with a tag in capitals and a word.
BRACKETS = re.compile(r"(\s*(<[^<>]*>|\(\(\)\)))*\s*\(([^\s()]*\s*\()+[^\s()a-z]+\s+[^\s()]+\s*\)")
OPEN_BRACKETS = re.compile(r"\s*(\(\s*)?(\([A-Z][^\s()]*\s*)+")
# These get an error instead of being ordered as words: a row saved as CSV, and rows or objects under a title.
CSV_ROW = re.compile(r'"?1"?([,;\t]).*\1"?_"?\1')
UNDER_TITLE = re.compile(r'1(\t[^\t]*){2,}\t_\t|\{\s*"(id|words)"\s*:|#\s*sent_id\s*=')
TITLE_LINES = 5
COMMENT = re.compile(r"#\s*(?:(?:[\w.\[\]-]++ ?){1,3}=|new(?:doc|par)\b)")  # unlike a line of text such as "#1 is it"
PROJECTIVE_HEAD = re.compile(r"([^\t]+\t){8}\d+\t")  # where CoNLL-U has DEPS


def detect(path: FilePath, batches: Iterator[list[str]], live: bool) -> tuple[str, list[str]]:
    """The format, and the lines that were read to tell it. On a pipe, only an unfinished start waits for more."""
    named = format_by_name(path)
    if named not in (None, "conllu", "conllx", "svg"):
        return named, []
    seen: list[str] = []
    found = None
    for batch in batches:
        seen += batch
        found = format_by_content(seen[:MAX_LINES], live and named is None)
        if found or len(seen) > MAX_LINES or sum(map(len, seen)) > 1 << 20:
            break
    else:
        found = format_by_content([*seen, ""]) or format_by_content([*seen, "", "."])
    # Files named for one of the column formats often hold another.
    if named in ("conllu", "conllx") and found not in ("conllu", "conllx", "conll2009", "sr"):
        found = named
    if named == "conllu" and found == "conllx" and not any(map(PROJECTIVE_HEAD.match, seen[:99])):
        found = named  # with a short row
    if found == "conllu" and any(map(TASK_FEATURE.search, seen)):
        found = "sr"
    return found or "text", seen


def parse_guessed(lines: list[str], source: str, number: int) -> Sentence:
    """A line that only seems to be text. The model tells whether it is tokenised or typed."""
    if UNDER_TITLE.match(lines[0]):
        cause = "this line is CoNLL-U or JSON, but the lines before it are text"
        raise input_error(source, number, f"{cause}; remove those, or name the format with --from")
    return text.parse(lines, source, number, None)


GUESSED_TEXT = text.READER._replace(parse=parse_guessed)


def format_by_content(lines: list[str], is_awaited: bool = False) -> str | None:
    """None if the next line is needed. If an answer `is_awaited`, only what is plainly a comment waits for that."""
    start = next((index for index, line in enumerate(lines) if line.strip() and line[0] != "#"), len(lines))
    named = any(map(SENT_ID.match, lines[:start]))
    if any(map(DECLARED_COLUMNS.match, lines[:start])):
        return "conllu"
    if start == len(lines) and is_submission(lines):
        return "sr"
    if start == len(lines):
        may_go_on = any(map(COMMENT.match, lines)) if is_awaited else "".join(lines[-1:]).startswith("#")
        return None if not lines or named or may_go_on else "text"
    if columns := format_by_row(lines[start]):
        return columns
    if named or CSV_ROW.match(lines[start]):
        return "conllu"
    opening = "\n".join(lines[start : start + 50])
    if BRACKETS.match(opening) or opening.startswith("*x*x*"):
        return "penn"
    if OPEN_BRACKETS.fullmatch(opening):
        return None
    if JSON.match(opening):
        return "jsonl"
    below = next(filter(UNDER_TITLE.match, lines[start + 1 : start + 1 + TITLE_LINES]), None)
    return (format_by_content([below]) or "conllu") if below else "text"


def is_submission(lines: list[str]) -> bool:
    """Whether these comments, with no row after them, hold a whole sentence of the shared task's outputs."""
    texts = [index for index, line in enumerate(lines) if TEXT.match(line)]
    return len(texts) > 1 or (len(texts) == 1 and any(not line.strip() for line in lines[texts[0] :]))


def format_by_row(line: str) -> str | None:
    """A faulty row counts too, so that it gets an error instead of being ordered as words."""
    tabbed = "\t" in line.strip()
    first, *rest = line.strip().split("\t") if tabbed else line.split()
    if first.upper() == "ID" and len(rest) >= 5 and rest[0].upper() in ("FORM", "WORD", "TOKEN"):
        return "conll2009" if len(rest) > COLUMNS else "conllu"
    if not (first.isdecimal() or NOT_A_WORD.fullmatch(first)):
        return None
    opens, tagged = first == "1" or not first.isdecimal(), len(rest) >= 5 and rest[2 + (len(rest) > COLUMNS)].isupper()
    head, label = (7, 9) if len(rest) > COLUMNS else (5, 6)
    attached = len(rest) >= 7 and rest[head].isdecimal() and not rest[label].isdecimal()
    if "_" in rest[1:]:
        is_row = tabbed or (opens and len(rest) >= 7)
    else:
        is_row = opens and ((attached or tagged) if tabbed else (attached and tagged))
    if not is_row:
        return None
    if len(rest) > COLUMNS and (tabbed or "=" not in rest[-1]):
        return "conll2009"
    return "conllx" if len(rest) in (5, 6, 7) or (len(rest) == COLUMNS - 1 and rest[7].isdecimal()) else "conllu"
