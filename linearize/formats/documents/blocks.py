"""Cutting a document into passages of prose and lines of anything else, as its lines arrive."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from linearize.core.sentence import Span

BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
MARKER = re.compile(
    r"(?:\[[ xX]\]|\[\^[^\]]+\]:|[•◦▪‣·–—]|\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.)[ \t]+"
)  # Markdown lacks these.
NOT_PROSE = re.compile(r"\||\$\$|:::|\[![A-Z]+\]$")  # rows, and the fences and alerts of common extensions
ENDED = re.compile(r"""[.!?…。！？][)\]"'”’*_]*$""")
INDENTED_PROSE = re.compile(r"""["“‘']?[^\W\d_a-z](?:[^\W_]|[\s,;:.!?'"‘’“”—–()-])*[.!?]["”’']?\s*""")
FRONT_MATTER, FENCE = "---", "~" * 80
MAX_HELD = 200  # lines of a paragraph that wait for its end
MAX_JOINED = 600  # words; a passage ends at the next line's end, so that it stays within a sentence's limit
MIN_WIDTH, FULL = 30, 0.85  # A line is full if the next word would have taken it past this share of the longest.


class Block(NamedTuple):
    number: int  # of its first line
    lines: list[str]  # with their ends
    spans: Sequence[Span] = ()  # of the prose in each line; none if it has no prose
    has_markup: bool = True


def split_blocks(batches: Iterable[list[str]], is_live: bool, is_markdown: bool) -> Iterator[list[Block]]:
    """A batch that ends in an empty string was cut off inside a line. Only then does a pipe's last paragraph wait."""
    splitting = Splitting(is_markdown)
    for batch in batches:
        yield splitting.take([*filter(None, batch)], is_last=is_live and all(batch))
    yield splitting.take([], is_last=True)


class Splitting:
    def __init__(self, is_markdown: bool) -> None:
        self.is_markdown, self.number, self.in_front_matter = is_markdown, 1, False
        self.held = list[str]()
        self.seen = list[str]()  # what the parser reads: the lines that opened the blocks still open, then the held

    def take(self, lines: list[str], is_last: bool) -> list[Block]:
        for line in lines:
            self.seen.append(self.as_seen(line))
            self.held.append(line)
        tokens, start = BLOCKS.parse("\n".join([*self.seen, ""])), len(self.seen) - len(self.held)
        paragraphs, end = [*self.paragraphs(tokens)], len(self.seen)
        if not is_last and paragraphs and (last := paragraphs[-1])[0] + len(last[1]) == end:
            end = max(start, last[0] if end - last[0] < MAX_HELD else end - 1)
        blocks = {index: Block(self.number + index - start, [self.held[index - start]]) for index in range(start, end)}
        for first, texts in paragraphs:
            indices = range(max(first, start), min(first + len(texts), end))
            for passage in self.passages(
                [texts[index - first] for index in indices], [blocks.pop(at) for at in indices]
            ):
                blocks[passage.number - self.number + start] = passage
        self.seen = [self.seen[index] for index in open_lines(tokens, end)] + self.seen[end:]
        self.held, self.number = self.held[end - start :], self.number + end - start
        return sorted(blocks.values())

    def as_seen(self, line: str) -> str:
        """Front matter is shown to the parser as code."""
        text, is_first = line.removeprefix("\ufeff").rstrip("\r\n"), self.number == 1 and not self.held
        if text.rstrip() == FRONT_MATTER and (is_first or self.in_front_matter):
            self.in_front_matter = is_first
            return FENCE
        return text

    def paragraphs(self, tokens: Sequence[Token]) -> Iterator[tuple[int, list[str]]]:
        """The index of each one's first line, and its lines without the marks of the blocks around it."""
        for before, token in pairwise([Token("", "", 0), *tokens]):
            texts = [text.strip() for text in token.content.rstrip("\n").split("\n")]
            # In plain text, a rule under several lines makes no heading of them, and an indent no code of prose.
            is_ruled = before.type == "heading_open" and len(texts) > 1
            is_indented = token.type == "code_block" and INDENTED_PROSE.fullmatch(token.content)
            if token.map and (before.type == "paragraph_open" or (not self.is_markdown and (is_ruled or is_indented))):
                yield token.map[0], texts

    def passages(self, texts: list[str], lines: list[Block]) -> Iterator[Block]:
        """Each line is one, unless the paragraph is wrapped. Then a passage goes on until a line ends a sentence."""
        is_joined, passage, words = self.is_markdown or is_wrapped(texts), None, 0
        for text, line in zip(texts, lines, strict=True):
            start, marker = line.lines[0].rfind(text), MARKER.match(text)
            is_prose = bool(text) and start >= 0 and not NOT_PROSE.match(text)
            if passage and (marker or not is_prose):
                yield passage
                passage = None
            if not is_prose:
                yield line
                continue
            span = start + (marker.end() if marker else 0), start + len(text)
            words = len(text.split()) + (words if passage else 0)
            passage = (
                Block(passage.number, passage.lines + line.lines, [*passage.spans, span])
                if passage
                else line._replace(spans=[span])
            )
            if not is_joined or ENDED.search(text) or words > MAX_JOINED:
                yield passage
                passage = None
        yield from filter(None, [passage])


def is_wrapped(texts: Sequence[str]) -> bool:
    """Whether half of the lines stop inside a sentence. Otherwise the text has a sentence a line."""
    if len(texts) < 2 or texts[0][:1].islower() or any(text.endswith((" .", " ?", " !")) for text in texts):
        return False
    width = max(map(len, texts))

    def goes_on(text: str, following: str) -> bool:
        is_full = width >= MIN_WIDTH and len(text) + len(following.partition(" ")[0]) >= FULL * width
        return not ENDED.search(text) and (following[:1].islower() or (is_full and bool(ENDED.search(texts[-1]))))

    return 2 * sum(goes_on(*pair) for pair in pairwise(texts)) >= len(texts) - 1


def open_lines(tokens: Sequence[Token], end: int) -> list[int]:
    """Those before `end` that the parser needs to go on from there: the last, and the first of each block around it."""
    starts = {end - 1} if end else set()
    for token in tokens:
        if token.map and token.map[0] < end <= token.map[1]:
            starts |= {token.map[0], token.map[0] + (token.type == "table_open")}
    return sorted(start for start in starts if start < end)
