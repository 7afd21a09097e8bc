"""Telling a file's format from its name and its first sentence. What does not clearly say otherwise is text."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePath

from .._columns import COLUMNS, NOT_A_WORD, SENT_ID
from ..files import COMPRESSORS, FilePath
from ..lines import MAX_LINES
from .conllu import TASK_FEATURE

SUFFIXES = {
    ".text": "text",
    ".conllu": "conllu",
    ".conll": "conllu",
    ".conllx": "conllx",
    ".conll09": "conll2009",
    ".conll2009": "conll2009",
    ".jsonl": "jsonl",
    ".mrg": "penn",
    ".zgen": "zgen",
    ".svg": "svg",
}
JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
# A tag follows its bracket at once, and some brackets hold a tag and a word.
BRACKETS = re.compile(r"\s*\(([^\s()]*\s*\()+[^\s()]+[ \t]+[^\s()]+\s*\)")
OPEN_BRACKETS = re.compile(r"\s*(\(\s*)?(\([A-Z][^\s()]*\s*)+")
SUBMITTED_TEXT = re.compile(r"#\s*text\s*=")


def format_by_name(path: FilePath) -> str | None:
    name = PurePath(os.fspath(path).lower())
    return SUFFIXES.get(PurePath(name.stem).suffix if name.suffix in COMPRESSORS else name.suffix)


def detect(path: FilePath, batches: Iterator[list[str]]) -> tuple[str, list[str]]:
    """The format, and the lines that were read to tell it. On a pipe, only an unfinished start waits for more."""
    named = format_by_name(path)
    if named not in (None, "conllu", "svg"):
        return named, []
    seen: list[str] = []
    found = None
    for batch in batches:
        seen += batch
        found = format_by_content(seen[:MAX_LINES])
        if found or len(seen) > MAX_LINES or sum(map(len, seen)) > 1 << 20:
            break
    else:
        found = format_by_content([*seen, "", "."])
    # Files named for CoNLL-U often hold one of its kin.
    if named == "conllu" and found not in ("conllx", "conll2009", "sr"):
        found = "conllu"
    if found == "conllu" and any(map(TASK_FEATURE.search, seen)):
        found = "sr"
    return found or "text", seen


def format_by_content(lines: list[str]) -> str | None:
    """None if the next line is needed."""
    start = next((index for index, line in enumerate(lines) if line.strip() and line[0] != "#"), len(lines))
    named = any(map(SENT_ID.match, lines[:start]))
    if start < len(lines) and (columns := format_by_row(lines[start])) and not is_submission(lines[: start + 1]):
        return columns
    if is_submission(lines[: start + 1]):
        return "sr"
    if start == len(lines):
        return None if not lines or named or lines[-1].startswith("#") else "text"
    if named:
        return "conllu"
    opening = "\n".join(lines[start : start + 50])
    if BRACKETS.match(opening) or opening.startswith("*x*x*"):
        return "penn"
    if OPEN_BRACKETS.fullmatch(opening):
        return None
    return "jsonl" if JSON_OBJECT.match(opening) else "text"


def is_submission(lines: list[str]) -> bool:
    """The shared task's submissions have a sentence's number and text, and no rows."""
    filled = next((index for index, line in enumerate(lines) if line.strip()), 0)
    first, second, third = [*lines[filled : filled + 3], "?", "?", "?"][:3]
    return bool(first.startswith("#sent_id") and SUBMITTED_TEXT.match(second) and not third.strip())


def format_by_row(line: str) -> str | None:
    """A faulty row counts too, so that it gets an error instead of being ordered as words."""
    tabbed = "\t" in line.strip()
    first, *rest = line.strip().split("\t") if tabbed else line.split()
    if [name.upper() for name in (first, *rest[:2])] in (["ID", "FORM", "LEMMA"], ["ID", "WORD", "LEMMA"]):
        return "conll2009" if len(rest) > COLUMNS else "conllu"
    if not (first.isdecimal() or NOT_A_WORD.fullmatch(first)):
        return None
    head = rest[7 if len(rest) > COLUMNS else 5 :][:2]
    filled = tabbed and len(rest) >= 7 and head[0].isdecimal() and not rest[9 if len(rest) > COLUMNS else 6].isdecimal()
    if not filled and not ("_" in rest[1:] and (tabbed or (first[0] in "01" and len(rest) >= 7))):
        return None
    if len(rest) > COLUMNS and (tabbed or not rest[-1].count("=")):
        return "conll2009"
    return "conllx" if len(rest) == 7 or (len(rest) == COLUMNS - 1 and rest[7].isdecimal()) else "conllu"
