"""Raw text: a sentence a line, as people type it. The reader splits off punctuation, and a model may split better."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from linearize.core._word import MAX_WORDS
from linearize.core.sentence import Markup, Piece, Sentence, Span, Word, located_sentence
from linearize.core.writing import CLOSERS, DASHES, EMOJI, EMOJI_MODIFIERS, OPENERS, QUOTES, SINGLE_QUOTES, STOPS
from .base import Reader, single_lines
from .text import without_score

MARKS = re.escape(STOPS + OPENERS + CLOSERS + QUOTES + SINGLE_QUOTES + DASHES)
LETTERS = rf"(?:[^\s{MARKS}{EMOJI}-]++|-(?!-))++"  # with digits, symbols and single hyphens
HOST = r"(?: [\w.+-]{1,64}+@ )? (?: localhost | (?: [\w-]{1,63}+\. ){1,8}[a-z]{2,24}+ | (?: \d{1,3}\. ){3}\d{1,3} )"
LINK_START = rf"""(?aix:
    [a-z][a-z0-9+.-]{{0,30}}+:// | www\. | (?:mailto|tel|doi|urn|file):(?=\S)           # a scheme
    | {HOST} (?= / | :\d | :[\w-]++/ | [?\#][\w-]++= )                                  # a host with more after it
    | [a-z]:[\\/] | \\\\ | (?<!\w) (?: ~ | \.\.? )? [\\/](?=[\w.]) | [\w-]{{1,63}}+[\\/](?=\.[\w.])  # a file's path
)"""
LINK = re.compile(LINK_START)
TOKEN = re.compile(
    rf"""
    (?P<link> {LINK_START} (?: [{re.escape(STOPS + SINGLE_QUOTES)}\]]*+
        (?: [^\s{MARKS}<>] | \[ | \([^\s()]*+\) ) )++ )
    | (?<!\S) [:;]-?[()DPp] (?![^\s.,!?])                           # an emoticon
    | (?P<word> (?: (?<!\S) \.(?=\w) )? {LETTERS}
        (?: (?: [.'’`] | (?<=\d)[,:\xa0\u202f](?=\d) ) {LETTERS} )*+  # don't, example.com, 1,000, 9:30
        (?: (?<=[^\W\d]) \(s\) )? )
    | [{EMOJI}] [{EMOJI}{EMOJI_MODIFIERS}]*+
    | \.++ | [!?]++ | --++ | `` | '' | \S
    """,
    re.VERBOSE,
)
INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-Z][a-z]\.[A-Z]")  # U.S, e.g, Ph.D
MAX_PIECES = 4 * MAX_WORDS  # a word, its full stop and two apostrophes are one token


def find_pieces(line: str) -> list[Piece]:
    return [(*match.span(), bool(match["word"])) for match in islice(TOKEN.finditer(line), MAX_PIECES + 1)]


def find_tokens(line: str, pieces: Sequence[Piece], is_abbreviation: Callable[[str], bool]) -> list[Span]:
    """Where the words and marks start and end. The order of what spaces part has no say in how it is split.

    A single quote at the edge of a word is its apostrophe, as in `dogs'` and `'90s`, unless the line has a pair.
    """
    edges = {facing(line, start, end) for start, end, _ in pieces if line[start:end] in SINGLE_QUOTES}
    has_quotation = {"opens", "closes"} <= edges

    def belong_together(first: Piece, second: Piece) -> bool:
        left, right = line[first[0] : first[1]], line[second[0] : second[1]]
        if right == "." and first[2]:
            return bool(INITIALS.fullmatch(left)) or is_abbreviation(left)
        return ((first[2] and right in "'’") or (second[2] and left in "'’")) and not has_quotation

    spans: list[Span] = []
    for index, (start, end, _) in enumerate(pieces):
        continues = index and pieces[index - 1][1] == start and belong_together(pieces[index - 1], pieces[index])
        spans.append((spans.pop()[0] if continues else start, end))
    return spans


def facing(line: str, start: int, end: int) -> str | None:
    return "opens" if line[end : end + 1].isalnum() else "closes" if line[start - 1 : start].strip() else None


def parse(lines: list[str], source: str, number: int) -> Sentence:
    pieces = find_pieces(line := without_score(lines[0]))
    words = [Word(line[start:end]) for start, end in find_tokens(line, pieces, lambda _: False)]
    return located_sentence(words, None, source, (number,), Markup(line=line, is_typed=True, pieces=pieces))


READER = Reader(single_lines, parse)
