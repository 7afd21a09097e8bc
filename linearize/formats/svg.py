"""SVG: each sentence with its tree, one under the other in a single picture."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile

from linearize.core.drawing import CLOSING, NOT_XML, draw, opening
from linearize.core.sentence import Ordering, Sentence
from .base import Writer, unwritable

SIZE = re.compile(r'width="(\d+)" height="(\d+)"')
CHUNK = 1 << 16  # characters


def render(sentence: Sentence | Ordering, number: int) -> str:
    if not sentence.words:
        return ""
    if any(NOT_XML.search(f"{word.form}{word.upos}{word.xpos}{word.label}") for word in sentence.words):
        raise unwritable(sentence, number, "has a control character inside a value, which SVG cannot hold")
    return draw(sentence.words, sentence.given_arcs if isinstance(sentence, Ordering) else None)


def assemble(pictures: Iterable[str]) -> Iterator[str]:
    """The size comes first in the file, so the pictures wait in a temporary file until the last has come."""
    width, height = 1, 0
    with TemporaryFile("w+", encoding="utf-8", newline="") as placed:
        for picture in pictures:
            if size := SIZE.search(picture):
                placed.write(f'<g transform="translate(0 {height})">\n{picture}</g>\n')
                width, height = max(width, int(size[1])), height + int(size[2])
        if height:
            placed.seek(0)
            yield opening(width, height)
            yield from iter(partial(placed.read, CHUNK), "")
            yield CLOSING


WRITER = Writer(render, assemble=assemble)
