"""Telling a line as people type it from a line of tokens. The order of its words has no say.

is_typed("you? Can help me", language.count)   # True
is_typed("Mr. Lee left .", language.count)     # False
"""

import re
from collections.abc import Callable

from linearize.core._word import MAX_WORDS
from linearize.core.writing import CLOSERS, OPENERS, QUOTES, STOPS
from .raw import find_pieces, find_tokens

LONE_MARK = re.compile(rf"[{re.escape(STOPS + OPENERS + CLOSERS + QUOTES)}]|``|''|-[LR][RSC]B-")
# A token seldom has one of these at its edge, but it may have a full stop, a colon or an apostrophe.
STRONG_MARK = re.compile(f"[{re.escape(re.sub('[.:]', '', STOPS) + OPENERS + CLOSERS + QUOTES)}]")
CONTRACTION = re.compile(r"([^\W\d]++)(['’])([^\W\d]++)")
CLITIC = re.compile(r"\w?'\w{1,2}")
MAX_EXAMINED = 200  # characters of a word


def is_typed(line: str, count: Callable[[str], int]) -> bool:
    """Whether more of its marks cling to words than stand alone. `count` says how often a treebank has a token."""
    if "\t" in line.strip():
        return False
    return sum(evidence(chunk, count) for chunk in line.split(None, MAX_WORDS) if not chunk.isalnum()) > 0


def evidence(chunk: str, count: Callable[[str], int]) -> int:
    """What the text between two spaces says: above 0 that the line was typed, and below that it was tokenised."""
    if LONE_MARK.fullmatch(chunk):
        return -2 if chunk == "." else -1  # French is typed with a space before some marks.
    chunk = chunk[-MAX_EXAMINED:]
    seen = count(small := chunk.lower().replace("’", "'")) + count(chunk.lower())
    if not any(map(str.isalnum, chunk)):
        return 0
    if CLITIC.fullmatch(small) and seen > count(small[1:]) * small[0].isalpha():  # So is n't, and i'm is not.
        return -1
    if parts := CONTRACTION.fullmatch(small):
        left, mark, right = parts.groups()
        clitics = mark + right, left[-1] + mark + right, left + mark
        return int(max(map(count, clitics)) > seen)
    spans = find_tokens(chunk, find_pieces(chunk), lambda word: len(word) == 1 and word.isalpha())
    if len(spans) == 1 or seen > count(small.strip(".")):
        return 0
    return 2 if any(STRONG_MARK.match(chunk, start) for start, _ in spans) else 1
