"""A sentence and its tree as SVG.

Given arcs are solid and dark; those that the model chose are dashed and blue. Added words are grey and in italics.
"""

import re
from collections.abc import Sequence
from html import escape
from itertools import accumulate
from unicodedata import east_asian_width

from ._word import Word

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
WORD_SIZE, SMALL_SIZE = 16, 11  # of the type, in pixels
MARGIN, GAP, LEVEL = 12, 22, 24
STYLES = {True: ("given", "#222222", "none"), False: ("chosen", "#1b6ac9", "5 3")}
CLOSING = "</svg>\n"


def draw(words: Sequence[Word], given: Sequence[bool] | None) -> str:
    """`given` says for each word whether its arc was; None for a sentence that was not ordered."""
    tags = [word.upos or word.xpos or "" for word in words]
    widths = [
        GAP
        + max(text_width(word.form, WORD_SIZE), text_width(tag, SMALL_SIZE), text_width(word.label, SMALL_SIZE) + 12)
        for word, tag in zip(words, tags, strict=True)
    ]
    centres = [MARGIN + end - width // 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    levels = arc_levels(words)
    top = 1 + max(levels.values(), default=0)
    base = MARGIN + LEVEL * top + SMALL_SIZE
    shapes = []
    for index, word in enumerate(words):
        form = text(centres[index], base + 20, word.form, WORD_SIZE, "#000000")
        is_added = given is not None and word.input_id is None
        shapes.append(f'<g class="added" font-style="italic" opacity="0.6">{form}</g>\n' if is_added else form)
        shapes.append(text(centres[index], base + 36, tags[index], SMALL_SIZE, "#666666"))
        if word.head is not None:
            source = centres[word.head - 1] if word.head else centres[index]
            crest = base - LEVEL * levels.get(index, top)
            shapes.append(arc(source, centres[index], base, crest, word.label, given is None or given[index]))
    width, height = 2 * MARGIN + sum(widths), base + 36 + MARGIN
    if given is not None:
        shapes += [legend(MARGIN + 100 * place, height + 4, solid) for place, solid in enumerate(STYLES)]
        width, height = max(width, 2 * MARGIN + 200), height + 20
    return "".join([opening(width, height), *shapes, CLOSING])


def opening(width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif">\n<rect width="{width}" height="{height}" fill="#ffffff"/>\n'
    )


def arc_levels(words: Sequence[Word]) -> dict[int, int]:
    """By dependent: one more than the highest shorter arc that it overlaps."""
    spans = {index: sorted((index, word.head - 1)) for index, word in enumerate(words) if word.head}
    heights, levels = [0] * len(words), {}
    for index, (start, end) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        levels[index] = 1 + max(heights[start:end])
        heights[start:end] = [levels[index]] * (end - start)
    return levels


def arc(source: int, target: int, base: int, crest: int, label: str | None, solid: bool) -> str:
    name, colour, dashes = STYLES[solid]
    way = (target > source) - (target < source)
    start, bend = source + 6 * way, 8 * way
    rise = (
        f"M{start} {base}V{crest + 8}q0 -8 {bend} -8H{target - bend}q{bend} 0 {bend} 8" if way else f"M{target} {crest}"
    )
    return (
        f'<g class="{name}"><path d="{rise}V{base - 6}" fill="none" stroke="{colour}" stroke-dasharray="{dashes}"/>'
        f'<path d="M{target} {base}l-4 -8h8z" fill="{colour}"/>'
        f"{text((start + target) // 2, crest - 4, label or '', SMALL_SIZE, colour)}</g>\n"
    )


def legend(x: int, y: int, solid: bool) -> str:
    name, colour, dashes = STYLES[solid]
    line = f'<path d="M{x} {y}h24" stroke="{colour}" stroke-dasharray="{dashes}"/>'
    return line + text(x + 58, y + 4, f"{name} arc", SMALL_SIZE, colour)


def text(x: int, y: int, content: str, size: int, colour: str) -> str:
    content = escape(NOT_XML.sub("\ufffd", content))
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="middle">{content}</text>\n'


def text_width(content: str | None, size: int) -> int:
    """An estimate, as the font is the viewer's."""
    return round(size * sum(1 if east_asian_width(character) in "WF" else 0.64 for character in content or ""))
