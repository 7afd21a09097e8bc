"""A passage of prose as one plain line, and an edit of that line carried back to the passage as it was written.

passage = Passage(block)             # "- It *barks*\\n  at `x`.\\n"
passage.line                         # "It barks at Xq0."
passage.edited("It barked at Xq0.")  # "- It *barked*\\n  at `x`.\\n"
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches
from itertools import count, pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline

from .blocks import Block

MARKDOWN = MarkdownIt("commonmark").enable("strikethrough")
INLINE_MARK = re.compile(r"[`*_~\[<\\]")
EMPHASIS = re.compile(r"(?P<opens>(?<![\w*_~])[*_~]++(?=\S))|(?<=\S)[*_~]++(?!\w)")
# These are no part of the sentence: a footnote's or a citation's mark, a hard break, and a tag or a comment of HTML.
ASIDE = re.compile(
    r"(?<=\S)\[(?:\^[^\]\s]+|\d+)\](?![(\[])|\\(?=\n|$)|<(?:!--.*?--|/?[a-zA-Z][\w-]*+(?:\s[^<>]*+)?/?)>", re.DOTALL
)
MAX_MARKED = 100_000  # characters; a longer passage is past the limit of words, and parsing it would delay its refusal
TOKEN = re.compile(r"(\s*)(\w+(?:['’]\w+)*|\S)")


class AnyReference(dict[str, Any]):
    """A link's definition may come later in the document, so every label is taken to have one."""

    def get(self, label: str, default: Any = None) -> Any:
        return {"href": label, "title": ""}


def environment() -> dict[str, Any]:
    return {"references": AnyReference()}


class Passage:
    def __init__(self, block: Block, encoding: str) -> None:
        self.source, self.encoding = "".join(block.lines), encoding
        self.opening, self.closing = (
            dict[int, str](),
            dict[int, str](),
        )  # marks, by the place in the line where they are
        self.breaks = dict[int, str]()  # what stands for a space of the line, by the place after it
        self.hidden = dict[str, str]()  # code and the like, by the name that stands for it in the line
        pairs = list(zip(block.lines, block.spans, strict=False))
        if not pairs:
            self.before = self.source.rstrip("\r\n")
            self.line, self.after = "", self.source[len(self.before) :]
            return
        self.before, self.after = pairs[0][0][: pairs[0][1][0]], pairs[-1][0][pairs[-1][1][1] :]
        gaps = (first[end:] + second[:start] for (first, (_, end)), (second, (start, _)) in pairwise(pairs))
        self.line = self.plain("\n".join(line[start:end] for line, (start, end) in pairs), gaps, block.has_markup)

    def plain(self, text: str, gaps: Iterator[str], has_markup: bool) -> str:
        has_markup = has_markup and len(text) <= MAX_MARKED
        line, names = "", (name for number in count() if (name := f"Xq{number}") not in text)
        for kind, piece in pieces(text) if has_markup and INLINE_MARK.search(text) else [("text", text)]:
            written = re.sub("\n", lambda _: next(gaps), piece) if kind != "text" else piece
            if kind == "text":
                self.breaks |= {len(line) + found.end(): next(gaps) for found in re.finditer("\n", piece)}
                line += piece.replace("\n", " ")
            elif kind == "hidden":
                self.hidden[name := next(names)] = written
                line += name
            else:
                marks = self.opening if kind == "opens" else self.closing
                marks[len(line)] = marks.get(len(line), "") + written
        return line

    def revealed(self, text: str) -> str:
        return re.sub(r"Xq\d+", lambda name: self.hidden.get(name[0], name[0]), text) if self.hidden else text

    def edited(self, line: str) -> str | None:
        """None if the edit would change code, a link or any other markup."""
        if line == self.line:
            return self.source
        has_marks = self.opening or self.closing or self.breaks
        source = self.before + self.revealed(self.marked(line) if has_marks else line) + self.after
        if has_marks and self.revealed(self.marked(self.line)) != self.source[len(self.before) :].removesuffix(
            self.after
        ):
            return None  # A mark stands where no word can carry it.
        is_plain = not has_marks and not self.hidden and not self.before.strip("\ufeff \t")
        return source if is_plain or markup_of(source) == markup_of(self.source) else None

    def marked(self, line: str) -> str:
        """Marks stay with their words, and line breaks in their places."""
        old, new = (list(TOKEN.finditer(text)) for text in (self.line, line))
        sources, places = align([token[2] for token in old], [token[2] for token in new])
        gaps, free = [token[1] for token in new], [place for place, token in enumerate(new) if token[1]]
        for token, place in zip(old, places, strict=True):
            if free and (gap := self.breaks.get(token.start(2))):
                free.remove(nearest := min(free, key=lambda other: abs(other - place)))
                gaps[nearest] = gap
        spans = [(-1, -1) if source is None else old[source].span(2) for source in sources]
        marked = "".join(
            gap + self.opening.get(start, "") + token[2] + self.closing.get(end, "")
            for gap, token, (start, end) in zip(gaps, new, spans, strict=True)
        )
        return marked + line[len(line.rstrip()) :] + self.opening.get(len(self.line), "")

    def encoded(self, text: str) -> bytes:
        """In the document's own encoding, without the byte-order mark that some would put before every passage."""
        return text.encode(self.encoding, "surrogateescape").removeprefix("".encode(self.encoding))


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """The text in pieces that are `text`, `hidden`, or a mark that `opens` or `closes`."""
    kinds = {token.type for token in MARKDOWN.parseInline(text, environment())[0].children or ()}
    state, label_end, link_end = StateInline(text, MARKDOWN, environment(), []), -1, -1
    kind = "text"
    while (start := state.pos) < len(text):
        if start == label_end:
            kind, state.pos, state.posMax = "closes", link_end, len(text)
        elif aside := ASIDE.match(text, start, state.posMax):
            follows = start > 0 and not text[start - 1].isspace() and kind != "opens"
            state.pos = aside.end() if follows else len(text) - len(text[aside.end() :].lstrip())
            kind = "closes" if follows else "opens"
        elif kinds & {"em_open", "strong_open", "s_open"} and (mark := EMPHASIS.match(text, start, state.posMax)):
            kind, state.pos = "opens" if mark["opens"] else "closes", mark.end()
        else:
            MARKDOWN.inline.skipToken(state)
            is_span = text[start] in "`<![" and text[start : state.pos].strip("`<![")
            kind = "hidden" if is_span else "text"
            if is_span and text[start] == "[" and start > label_end:
                link_end, label_end = state.pos, parseLinkLabel(state, start)
                kind, state.pos, state.posMax = "opens", start + 1, label_end
        yield kind, text[start : state.pos]


def align(old: list[str], new: list[str]) -> tuple[list[int | None], list[int]]:
    """For each new token, the old one that it is, if moved or inflected; and for each old one, the place it had."""
    sources, places, left = list[int | None](), list[int](), dict[int, str]()
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        sources += range(a, b) if kind == "equal" else [None] * (d - c)
        places += range(c, d) if kind == "equal" else [c] * (b - a)
        left |= {} if kind == "equal" else {index: old[index].lower() for index in range(a, b)}
    for cutoff in 1, 0.5:
        for place, token in enumerate(new):
            if sources[place] is None and (close := get_close_matches(token.lower(), left.values(), 1, cutoff)):
                sources[place] = source = next(index for index, word in left.items() if word == close[0])
                del left[source]
    return sources, places


def markup_of(source: str) -> Counter[tuple[str, str]]:
    """All but the prose outside links."""
    found, depth = Counter[tuple[str, str]](), 0
    for block in MARKDOWN.parse(source.lstrip("\ufeff \t"), environment()):
        for token in block.children or [block]:
            depth += token.nesting * token.type.startswith("link")
            if depth or token.type != "text":
                found[token.type, token.content + str(token.attrs)] += 1
    return found
